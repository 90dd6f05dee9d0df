import { TRAINING } from "../results.js";
import { f32, i32 } from "./input.js";
import { small } from "./programs.js";
import { idiomRowsOf } from "./row.js";

export const CLASSES = 10;
/** So large that a wrong gradient shows in the new weights. */
export const LEARNING_RATE = 2;

const batch = [f32([128, 784], [0, 1]), i32([128], [0, CLASSES])];
const weights = [small(784, 256), small(256), small(256, CLASSES), small(CLASSES)];

export const trainingRows = [
  idiomRowsOf(TRAINING)("training step, 784-256-10", [...batch, ...weights], "trainingStep"),
];
