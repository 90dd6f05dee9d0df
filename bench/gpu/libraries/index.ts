import type { Library } from "../../libraries/library.js";
import type { LibraryName } from "../run.js";
import { GpuRunner } from "../runner.js";

/** A library's code loads only when it is to run. */
const MODULES: Record<LibraryName, () => Promise<{ load(): Promise<unknown> }>> = {
  numlane: () => import("./numlane.js"),
  "jax-js": () => import("./jax-js.js"),
  tfjs: () => import("./tfjs.js"),
};

export async function startRunner(library: LibraryName, smoke: boolean): Promise<GpuRunner> {
  const { load } = await MODULES[library]();
  return new GpuRunner((await load()) as Library, smoke);
}
