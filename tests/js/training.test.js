// The training examples, in wasm.
import { testTraining } from "./support/training.js";

testTraining({ gpu: false });
