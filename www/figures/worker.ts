// Holds what the editor shows, apart from the code that made it, so that figures outlive a run that is stopped.

import { expose } from "comlink";
import * as np from "numlane";
import { Store } from "./store.js";

class Gallery extends Store {
  receive(array: np.TransferableArray): number {
    return this.hold(np.fromTransferable(array));
  }
}

export type { Gallery };

expose(new Gallery());
