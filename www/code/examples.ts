import backends from "./examples/backends.js?text" with { type: "text" };
import blobs from "./examples/blobs.js?text" with { type: "text" };
import colour from "./examples/colour.js?text" with { type: "text" };
import files from "./examples/files.js?text" with { type: "text" };
import fitting from "./examples/fitting.js?text" with { type: "text" };
import formulas from "./examples/formulas.js?text" with { type: "text" };
import fourier from "./examples/fourier.js?text" with { type: "text" };
import gradients from "./examples/gradients.js?text" with { type: "text" };
import indexing from "./examples/indexing.js?text" with { type: "text" };
import mandelbrot from "./examples/mandelbrot.js?text" with { type: "text" };
import ripples from "./examples/ripples.js?text" with { type: "text" };
import signal from "./examples/signal.js?text" with { type: "text" };
import svd from "./examples/svd.js?text" with { type: "text" };
import torch from "./examples/torch.js?text" with { type: "text" };
import walks from "./examples/walks.js?text" with { type: "text" };

/** The code of each example by its name, in the order of the menu. */
export const EXAMPLES: Record<string, string> = {
  Broadcasting: ripples,
  "Indexing and views": indexing,
  "NumPy formulas": formulas,
  "The Mandelbrot set": mandelbrot,
  "Colour images": colour,
  "Fourier transforms": fourier,
  "Filters and peaks": signal,
  "Counting blobs": blobs,
  "Least squares": fitting,
  "Low rank by SVD": svd,
  "Random walks": walks,
  Gradients: gradients,
  "PyTorch style": torch,
  "CSV and .npz": files,
  "Threads and the GPU": backends,
};
