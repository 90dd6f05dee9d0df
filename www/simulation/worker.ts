import { expose, transfer } from "comlink";
import * as np from "numlane";
import { colourize } from "../figures/colour.js";
import { createDish, type Dish, drip, type Rates, step } from "./model.js";

export type Backend = "wasm" | "threads" | "WebGPU";

export interface Order {
  backend: Backend;
  rates: Rates;
  steps: number;
  /** The height and width of a new dish to start on. */
  restart?: readonly [number, number];
  drops: [x: number, y: number][];
}

export interface Frame {
  image: ImageData;
  /** For the steps, the copy back from the GPU, and the colouring. */
  milliseconds: number;
  /** Where the steps ran, as numlane reports it. */
  ranOn: string;
}

/** About the most v that these patterns reach. */
const BRIGHTEST = 0.42;

let dish: Dish | undefined;
let current: Backend = "wasm";

function replaceDish(next: Dish): Dish {
  dish?.u.dispose();
  dish?.v.dispose();
  dish = next;
  return next;
}

async function start(backend: Backend): Promise<void> {
  if (backend === "WebGPU" && !(await np.gpu.init())) throw new Error("The browser refused a WebGPU device.");
  if (backend !== "threads") await np.enableThreads(1);
  else if ((await np.enableThreads()) < 2) throw new Error("The browser refused the shared memory or the workers.");
  current = backend;
}

async function placed({ u, v }: Dish): Promise<Dish> {
  return current === "WebGPU" ? { u: u.gpu(), v: v.gpu() } : { u: await u.cpu(), v: await v.cpu() };
}

async function advance({ backend, rates, steps, restart, drops }: Order): Promise<Frame> {
  if (backend !== current) await start(backend);
  let state = restart ? replaceDish(np.scope(() => createDish(...restart))) : dish;
  if (!state) throw new Error("The first frame must say how large the dish is.");
  if ((state.u.device === "gpu") !== (backend === "WebGPU")) state = replaceDish(await placed(state));

  const begun = performance.now();
  const change = (update: (before: Dish) => Dish): Dish => replaceDish(np.scope(() => update(dish as Dish)));
  for (const [x, y] of drops) state = change((before) => drip(before, x, y));
  for (let i = 0; i < steps; i++) state = change((before) => step(before, rates));
  const v = await state.v.cpu();
  const image = colourize(v, 0, BRIGHTEST, "magma");
  v.dispose();

  const { threads } = np.runtime();
  const ranOn = state.v.device === "gpu" ? "the GPU" : threads === 1 ? "1 thread" : `${threads} threads`;
  return transfer({ image, milliseconds: performance.now() - begun, ranOn }, [image.data.buffer]);
}

const api = { advance };
export type Simulator = typeof api;

expose(api);
