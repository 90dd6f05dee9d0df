import { download } from "../../examples/models/hub.js";
import { OURS } from "../results.js";
import { type Check, centredError, largestError } from "./checks.js";
import { checkpoint, type Narrow, narrowCheckpoint, writtenOnnx } from "./files.js";

export const LIBRARIES = [OURS, "onnxruntime-web", "tfjs", "jax-js"] as const;

/** A library's way to do a row. */
export interface Side {
  library: (typeof LIBRARIES)[number];
  /** Its column's heading, if that is not the library. */
  label?: string;
  /** Gives the path of the weights. */
  file?(): Promise<string>;
}

export interface Row {
  name: string;
  group: "inference" | "narrow weights" | "training";
  /** The folder with a module for each library. */
  folder: "inference" | "training";
  /** The function of that module, and what it takes after the URL of the weights. */
  call: [name: string, ...args: number[]];
  /** The first is numlane's, which the others are compared with. */
  sides: Side[];
  check: Check;
  note?: string;
  /** Runs only when `--filter` matches it, as a test of what was tuned on the other rows. */
  heldOut?: boolean;
}

function inference(name: string, call: Row["call"], model: string, onnx: () => Promise<string>): Row {
  const sides: Side[] = [
    { library: OURS, file: () => checkpoint(model) },
    { library: "onnxruntime-web", file: onnx },
  ];
  return {
    name,
    group: "inference",
    folder: "inference",
    call,
    sides,
    check: { error: largestError, tolerance: 2e-4 },
  };
}

const [GPT2, RESNET] = ["distilbert/distilgpt2", "timm/resnet18.a1_in1k"];

const miniLm = (tokens: number) =>
  inference(`MiniLM, ${tokens} tokens`, ["embedText", tokens], "sentence-transformers/all-MiniLM-L6-v2", () =>
    download("Xenova/all-MiniLM-L6-v2", "onnx/model.onnx"),
  );

const narrow = (dtype: Narrow, tolerance: number): Row => ({
  name: `distilgpt2 token, ${dtype}`,
  group: "narrow weights",
  folder: "inference",
  call: ["nextToken"],
  sides: [
    { library: OURS, file: () => narrowCheckpoint(GPT2, dtype) },
    { library: OURS, label: "float32", file: () => checkpoint(GPT2) },
  ],
  check: { error: centredError, tolerance },
});

const training = (name: string, call: string): Row => ({
  name,
  group: "training",
  folder: "training",
  call: [call],
  sides: [{ library: OURS }, { library: "tfjs" }, { library: "jax-js" }],
  // Rounding can tip a ReLU or a max pool the other way, and later steps magnify that.
  check: { error: largestError, tolerance: 5e-4 },
});

export const ROWS: Row[] = [
  miniLm(13),
  miniLm(131),
  inference("distilgpt2 token", ["nextToken"], GPT2, () => writtenOnnx(GPT2, "gpt2")),
  inference("ResNet-18", ["classifyImage"], RESNET, () => writtenOnnx(RESNET, "resnet")),
  {
    ...inference("Whisper-tiny encoder", ["encodeSpeech"], "openai/whisper-tiny", () =>
      download("Xenova/whisper-tiny", "onnx/encoder_model.onnx"),
    ),
    heldOut: true,
  },
  narrow("float16", 0.01),
  narrow("bfloat16", 0.05),
  narrow("int8", 0.2),
  {
    ...training("CNN training step", "trainCnn"),
    note: "TF.js's wasm back end has no Conv2DBackpropFilter, so it is given one made of its forward convolution.",
  },
  {
    ...training("GPT training step", "trainGpt"),
    note: "TF.js's wasm back end has no gradient for gather, so its embedding is a product with one-hot rows.",
  },
];
