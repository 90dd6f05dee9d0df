import { expose } from "comlink";
import { Store } from "../figures/store.js";
import type { Presentation } from "../figures/types.js";
import type { TextOptions } from "./options.js";
import { readArrays } from "./read.js";
import { sampleFile } from "./sample.js";

export interface Entry extends Presentation {
  id: number;
  title: string;
}

class Inspector extends Store {
  readonly sampleFile = sampleFile;

  async open(file: File, options: TextOptions): Promise<Entry[]> {
    return (await readArrays(file, options)).map(({ array, ...names }) => ({ id: this.hold(array), ...names }));
  }
}

export type { Inspector };

expose(new Inspector());
