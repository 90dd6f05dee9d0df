import * as np from "numlane";

/** Arrays of about `n` elements. Each is made when first asked for, and outlives any scope. */
export class Inputs {
  readonly #made = new Map<string, unknown>();

  constructor(readonly n: number) {}

  /** Keeps what `make` gives under a name, so that a job pays for it only on its first run. */
  once<T>(name: string, make: () => T): T {
    if (!this.#made.has(name)) {
      const value = np.scope(make);
      this.#made.set(name, value instanceof np.NdArray ? np.keep(value.compute()) : value);
    }
    return this.#made.get(name) as T;
  }

  /** Values from 0 to 1 in no order. */
  #scattered(seed: bigint): np.NdArray {
    // An integer hash, as it is quick and needs no wider array than its result.
    const spread = np
      .arange(this.n, { dtype: "uint32" })
      .add(seed * 123456789n)
      .mul(2654435761n);
    const mixed = spread.bitwiseXor(spread.rightShift(15n)).mul(2246822519n);
    return mixed
      .rightShift(8n)
      .astype("float32")
      .div(2 ** 24);
  }

  get x(): np.NdArray {
    return this.once("x", () => this.#scattered(1n));
  }

  get y(): np.NdArray {
    return this.once("y", () => this.#scattered(2n));
  }

  get ascending(): np.NdArray {
    return this.once("ascending", () => np.linspace(0, 1, this.n, { dtype: "float32" }));
  }

  /** Positions in `x`, with repeats. */
  get indices(): np.NdArray {
    return this.once("indices", () =>
      this.#scattered(3n)
        .mul(this.n - 1)
        .astype("int32"),
    );
  }

  get square(): np.NdArray {
    const side = Math.floor(Math.sqrt(this.n));
    return this.x.get(`:${side * side}`).reshape(side, side);
  }

  /** Rows of 20. */
  get table(): np.NdArray {
    return this.x.reshape(-1, 20);
  }

  /** Matrices of 10 by 10 that have inverses. */
  get matrices(): np.NdArray {
    return this.once("matrices", () => this.x.reshape(-1, 10, 10).add(np.eye(10, { dtype: "float32" }).mul(10)));
  }

  dispose(): void {
    for (const value of this.#made.values()) if (value instanceof np.NdArray) value.dispose();
  }
}
