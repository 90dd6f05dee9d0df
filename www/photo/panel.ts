import { Choice } from "../page/choice.js";
import { coalesce } from "../page/coalesce.js";
import { element, make, paint } from "../page/dom.js";
import { onFileChosen } from "../page/files.js";
import { formatTime } from "../page/format.js";
import { showListing } from "../page/listing.js";
import { Notice } from "../page/notice.js";
import type { Panel } from "../page/panel.js";
import { startWorker } from "../page/workers.js";
import source from "./filters.ts?text" with { type: "text" };
import type { Darkroom } from "./worker.js";

function download(picture: ImageData, name: string): void {
  const canvas = make("canvas");
  paint(canvas, picture);
  canvas.toBlob((blob) => {
    if (!blob) return;
    const href = URL.createObjectURL(blob);
    make("a", { href, download: name }).click();
    URL.revokeObjectURL(href);
  });
}

export async function mount(): Promise<Panel> {
  const frame = element("photo-frame", HTMLElement);
  const before = element("photo-before", HTMLCanvasElement);
  const after = element("photo-after", HTMLCanvasElement);
  const divider = element("photo-divider", HTMLInputElement);
  const strength = element("photo-strength", HTMLInputElement);
  const caption = element("photo-caption", HTMLOutputElement);
  const notice = new Notice(frame);
  const darkroom = startWorker<Darkroom>("photo", notice.show).api;
  showListing("photo-source", source);

  let photo = { pixels: await darkroom.samplePicture(), reduced: false };
  let newest: File | undefined;
  let opening: Promise<void> | undefined;

  const redraw = coalesce(async () => {
    const [{ pixels, reduced }, name, percent] = [photo, filter.value, strength.valueAsNumber];
    const { filtered, milliseconds } = await darkroom.filter(pixels, name, percent / 100);
    paint(before, pixels);
    paint(after, filtered);
    frame.style.setProperty("--aspect", String(pixels.width / pixels.height));
    const size = `${reduced ? "reduced to " : ""}${pixels.width} × ${pixels.height} pixels`;
    caption.value = `${name} at ${percent}%: ${size} in ${formatTime(milliseconds)}`;
  });
  const update = (): Promise<void> => notice.attempt(redraw);
  const filter = new Choice(element("photo-filter", HTMLElement), await darkroom.filterNames, "Comic", update);

  /** After an error the last picture stays. */
  function open(file: File): void {
    opening = notice.attempt(async () => {
      newest = file;
      const decoded = await darkroom.decodePhoto(file);
      if (file === newest) photo = decoded;
      await redraw();
    });
  }

  /** Filters the photo again, since the canvas can lag behind the controls. */
  async function save(): Promise<void> {
    const [name, percent] = [filter.value, strength.valueAsNumber];
    await opening;
    const { filtered } = await darkroom.filter(photo.pixels, name, percent / 100);
    download(filtered, `${name.toLowerCase()}.png`);
  }

  const divide = (): void => frame.style.setProperty("--divide", `${divider.value}%`);
  divider.addEventListener("input", divide);
  strength.addEventListener("input", update);
  onFileChosen(element("photo-file", HTMLInputElement), open);
  element("photo-save", HTMLButtonElement).addEventListener("click", () => save().catch(notice.show));
  divide();
  void update();
  return { open };
}
