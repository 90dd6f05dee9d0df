// Continues a text with GPT-2, keeping the keys and values of earlier tokens in a cache.
//
//   node examples/generate-text.js "The lighthouse keeper" [--tokens 40] [--temperature 0.7] [--seed 1] [--model NAME]
//
// The model is a name on the Hugging Face hub, or a folder with config.json, tokenizer.json and model.safetensors.
// A temperature of 0 always takes the likeliest token.
import { parseArgs } from "node:util";
import { Tokenizer } from "@huggingface/tokenizers";
import * as np from "numlane";
import { Gpt2 } from "./models/gpt2.js";
import { readJson, readWeights } from "./models/hub.js";

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    model: { type: "string", default: "distilbert/distilgpt2" },
    tokens: { type: "string", default: "40" },
    temperature: { type: "string", default: "0.7" },
    seed: { type: "string" },
  },
});
const prompt = positionals.join(" ");
if (!prompt) throw new Error("Give the text to continue");

const config = await readJson(flags.model, "config.json");
const tokenizer = new Tokenizer(await readJson(flags.model, "tokenizer.json"), {});
const model = new Gpt2(await readWeights(flags.model), config);
const rng = np.random.defaultRng(flags.seed === undefined ? undefined : Number(flags.seed));

/**
 * Adding Gumbel noise and taking the largest is the same as drawing from the softmax.
 * @param {np.NdArray} logits
 */
function sample(logits) {
  const noise = rng.random(logits.shape).log().neg().log().neg();
  return logits
    .add(noise.mul(Number(flags.temperature)))
    .argmax()
    .item();
}

const { ids } = tokenizer.encode(prompt);
const length = Math.min(ids.length + Number(flags.tokens), config.n_positions);
const tokens = model.generate(ids, sample);
while (ids.length < length) {
  const { value: token } = tokens.next();
  if (token === config.eos_token_id) break;
  ids.push(token);
}
console.log(tokenizer.decode(ids));
