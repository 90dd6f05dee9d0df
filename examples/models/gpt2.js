// GPT-2. Its matrices may be float32, float16, bfloat16, or int8 with a `.scales` entry beside each `.weight`.
import * as np from "numlane";
import { joinHeads, layerNorm, splitHeads } from "./layers.js";

/** @typedef {import("./layers.js").Weights} Weights */
/** @typedef {{ n_layer: number, n_head: number }} Config From the model's config.json. */
/** @typedef {{ keys: np.NdArray, values: np.NdArray }[]} Cache For each layer, `[..., heads, tokens, width / heads]`. */

export class Gpt2 {
  /**
   * @param {Weights} weights
   * @param {Config} config
   */
  constructor(weights, config) {
    // Only some checkpoints have this prefix.
    const entries = Object.entries(weights).map(([key, array]) => [key.replace(/^transformer\./, ""), array]);
    /** @type {Weights} */
    this.weights = Object.fromEntries(entries);
    this.config = config;
  }

  /**
   * Runs the tokens that follow those in `past`. Gives their hidden states, and a new cache that includes them.
   * @param {np.NdArray} ids `[..., tokens]`
   * @param {Cache} [past]
   */
  forward(ids, past = []) {
    const start = past[0]?.keys.shape.at(-2) ?? 0;
    const positions = np.arange(start, start + ids.shape[ids.ndim - 1], { dtype: "int32" });
    // `isCausal` would line the first query up with the first key, so it suits only an empty cache.
    const masking =
      start === 0
        ? { isCausal: true }
        : { mask: ids.shape.at(-1) === 1 ? undefined : np.tri(positions.size, start + positions.size, start, "bool") };
    /** @type {Cache} */
    const cache = [];
    let x = this.#embed("wte", ids).add(this.#embed("wpe", positions));
    for (let i = 0; i < this.config.n_layer; i++) {
      const packed = this.#dense(`h.${i}.attn.c_attn`, layerNorm(this.weights, `h.${i}.ln_1`, x));
      let [queries, keys, values] = np.split(packed, 3, -1).map((part) => splitHeads(part, this.config.n_head));
      if (start > 0) {
        keys = np.concatenate([past[i].keys, keys], -2);
        values = np.concatenate([past[i].values, values], -2);
      }
      cache.push({ keys, values });
      const attended = np.nn.scaledDotProductAttention(queries, keys, values, masking);
      x = x.add(this.#dense(`h.${i}.attn.c_proj`, joinHeads(attended)));
      const wide = this.#dense(`h.${i}.mlp.c_fc`, layerNorm(this.weights, `h.${i}.ln_2`, x));
      x = x.add(this.#dense(`h.${i}.mlp.c_proj`, np.nn.gelu(wide, { approximate: true })));
    }
    return { hidden: layerNorm(this.weights, "ln_f", x), cache };
  }

  /**
   * The scores of the next token. The output layer shares the matrix of the embedding.
   * @param {np.NdArray} hidden
   */
  logits(hidden) {
    return this.#scaled("wte", hidden.matmul(this.weights["wte.weight"].T));
  }

  /**
   * Yields one token after another, without end. After the prompt, each step runs only the newest token.
   * @param {number[]} prompt
   * @param {(logits: np.NdArray) => number} [choose] By default, the likeliest token.
   */
  *generate(prompt, choose = (logits) => logits.argmax().item()) {
    let state = this.forward(np.array(prompt, "int32"));
    while (true) {
      const token = choose(this.logits(state.hidden.get(-1)));
      yield token;
      state = this.forward(np.array([token], "int32"), state.cache);
    }
  }

  /**
   * @param {string} name
   * @param {np.NdArray} ids
   */
  #embed(name, ids) {
    const rows = this.weights[`${name}.weight`].get(ids).astype("float32");
    const scales = this.weights[`${name}.scales`];
    return scales ? rows.mul(scales.get(ids).expandDims(-1)) : rows;
  }

  /**
   * GPT-2 stores its matrices as `[inputs, outputs]`, unlike `torch.nn.Linear`.
   * @param {string} name
   * @param {np.NdArray} x
   */
  #dense(name, x) {
    return this.#scaled(name, x.matmul(this.weights[`${name}.weight`])).add(this.weights[`${name}.bias`]);
  }

  /**
   * @param {string} name
   * @param {np.NdArray} product
   */
  #scaled(name, product) {
    const scales = this.weights[`${name}.scales`];
    return scales ? product.mul(scales) : product;
  }
}
