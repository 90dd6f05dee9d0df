// One library in a worker of its own, for the playground.
import { expose } from "comlink";
import { startRunner } from "./libraries/index.js";
import type { RunnerCall } from "./run.js";

let runner: ReturnType<typeof startRunner> | undefined;

const call: RunnerCall = async (library, smoke, method, args) => {
  runner ??= startRunner(library, smoke);
  const started = await runner;
  return Reflect.apply(started[method], started, args);
};

expose(call);
