import { expose } from "comlink";
import * as np from "numlane";
import { CLASSES, createSamples, DATASET_NAMES, type DatasetName, type Samples } from "./datasets.js";
import { Network } from "./network.js";

export interface Point {
  x: number;
  y: number;
  label: number;
}

export interface Progress {
  step: number;
  trainingLoss: number;
  testLoss: number;
  testAccuracy: number;
  /** For the steps alone. */
  milliseconds: number;
  /** The classes' colours over the square, mixed by the network's answer at each place. */
  regions: ImageData;
}

const POINTS = 600;
const MAP_SIDE = 96;

/** Every place on the map, from the top left. */
const places = np.scope(() => {
  const ticks = np
    .arange(MAP_SIDE)
    .add(0.5)
    .div(MAP_SIDE / 2)
    .sub(1);
  return np.stack(np.meshgrid(ticks, ticks.neg()), -1).reshape(-1, 2).astype("float32");
});

let session: { network: Network; training: Samples; test: Samples } | undefined;

/** Starts on a new network, and gives the points that it learns from. */
function start(dataset: DatasetName, width: number): Point[] {
  const [training, test] = [createSamples(dataset, POINTS, 1), createSamples(dataset, POINTS, 2)];
  session = { network: new Network(width, CLASSES), training, test };
  const rows = np.columnStack([training.points, training.labels]).toArray() as [number, number, number][];
  return rows.map(([x, y, label]) => ({ x, y, label }));
}

/** `colours` has the red, green and blue of each class. */
function train(steps: number, rate: number, colours: number[][]): Progress {
  if (!session) throw new Error("Training has not been started.");
  const { network, training, test } = session;
  const begun = performance.now();
  for (let i = 0; i < steps; i++) network.train(training, rate);
  const milliseconds = performance.now() - begun;
  return np.scope(() => ({
    step: network.steps,
    trainingLoss: network.loss(training),
    testLoss: network.loss(test),
    testAccuracy: network.accuracy(test),
    milliseconds,
    regions: np.toImageData(network.predict(places).matmul(colours).reshape(MAP_SIDE, MAP_SIDE, 3)) as ImageData,
  }));
}

const api = { datasetNames: DATASET_NAMES, start, train };
export type Trainer = typeof api;

expose(api);
