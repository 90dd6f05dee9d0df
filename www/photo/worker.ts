import { expose, transfer } from "comlink";
import { decodePhoto } from "./decode.js";
import { applyFilter, FILTER_NAMES, type FilterName } from "./filters.js";
import { samplePicture } from "./sample.js";

const api = {
  filterNames: FILTER_NAMES,
  samplePicture,
  decodePhoto,
  filter(picture: ImageData, name: FilterName, strength: number): { filtered: ImageData; milliseconds: number } {
    const start = performance.now();
    const filtered = applyFilter(picture, name, strength);
    return transfer({ filtered, milliseconds: performance.now() - start }, [filtered.data.buffer]);
  },
};
export type Darkroom = typeof api;

expose(api);
