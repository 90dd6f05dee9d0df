import { onFileDrop } from "./drop.js";
import { applyFilter, filters } from "./filters.js";
import { readPhoto } from "./pixels.js";
import { samplePicture } from "./sample.js";

function element<T extends HTMLElement>(id: string, type: new () => T): T {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`The page has no ${type.name} #${id}`);
  return found;
}

const canvas = element("picture", HTMLCanvasElement);
const timing = element("timing", HTMLOutputElement);
const errorLine = element("error", HTMLParagraphElement);
const photoInput = element("photo", HTMLInputElement);
const filterInput = element("filter", HTMLSelectElement);
const strengthInput = element("strength", HTMLInputElement);

let photo: ImageData | undefined;
let sample: ImageData | undefined;

function draw(): void {
  sample ??= samplePicture();
  const filter = filters[filterInput.value];
  if (!filter) throw new Error(`There is no filter "${filterInput.value}".`);

  const start = performance.now();
  const filtered = applyFilter(photo ?? sample, filter, strengthInput.valueAsNumber / 100);
  const milliseconds = (performance.now() - start).toFixed(1);

  const { width, height } = filtered;
  Object.assign(canvas, { width, height });
  canvas.getContext("2d")?.putImageData(filtered, 0, 0);
  timing.value = `${filterInput.value} at ${strengthInput.value}%: ${width} × ${height} pixels in ${milliseconds} ms`;
}

/** Redraws, with a new photo if there is one. After an error the last picture stays. */
async function update(file?: File): Promise<void> {
  try {
    if (file) photo = await readPhoto(file);
    draw();
    errorLine.hidden = true;
  } catch (error) {
    errorLine.textContent = error instanceof Error ? error.message : String(error);
    errorLine.hidden = false;
  }
}

filterInput.append(...Object.keys(filters).map((name) => new Option(name)));
filterInput.addEventListener("input", () => update());
strengthInput.addEventListener("input", () => update());
photoInput.addEventListener("change", () => update(photoInput.files?.[0]));
onFileDrop(update);
await update();
