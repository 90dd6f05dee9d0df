// Prints the five likeliest classes of an image, by a ResNet-18 or ResNet-34 from timm.
//
//   node examples/classify-image.js photo.jpg [--model NAME]
//
// The model is a name on the Hugging Face hub, or a folder with config.json and model.safetensors.
import { existsSync } from "node:fs";
import { parseArgs } from "node:util";
import * as np from "numlane";
import sharp from "sharp";
import { readJson, readWeights } from "./models/hub.js";
import { resnet } from "./models/resnet.js";

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { model: { type: "string", default: "timm/resnet18.a1_in1k" } },
});
if (positionals.length !== 1) throw new Error("Give the path of one image");

const config = await readJson(flags.model, "config.json");
if (!/^resnet(18|34)$/.test(config.architecture)) throw new Error(`${config.architecture} is not resnet18 or resnet34`);

/**
 * Scales an image, crops its middle and normalizes it, as the checkpoint asks. Gives `[1, 3, size, size]`.
 * @param {string} path
 */
async function readImage(path) {
  const { input_size, crop_pct, mean, std } = config.pretrained_cfg;
  const size = input_size[1];
  const scaled = Math.floor(size / crop_pct);
  const margin = Math.round((scaled - size) / 2);
  const bytes = await sharp(path, { autoOrient: true })
    .resize(scaled, scaled, { kernel: "cubic" })
    .extract({ left: margin, top: margin, width: size, height: size })
    .removeAlpha()
    .raw()
    .toBuffer();
  const pixels = np.array(bytes).reshape([1, size, size, 3]).astype("float32").div(255);
  return pixels.sub(np.array(mean, "float32")).div(np.array(std, "float32")).transpose([0, 3, 1, 2]);
}

/** timm's checkpoints leave out the names of ImageNet's classes, so those come from another model on the hub. */
async function classNames() {
  if (config.label_names || config.num_classes !== 1000 || existsSync(flags.model)) return config.label_names ?? [];
  return (await readJson("microsoft/resnet-50", "config.json")).id2label;
}

const image = await readImage(positionals[0]);
const chances = np.nn.softmax(resnet(await readWeights(flags.model), image).get(0));
const names = await classNames();
for (const best of /** @type {Int32Array} */ (np.argsort(chances.neg()).get(":5").toTypedArray()))
  console.log(`${(100 * chances.item(best)).toFixed(1).padStart(5)}%  ${names[best] ?? `class ${best}`}`);
