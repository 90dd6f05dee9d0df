/** Calls `receive` with a file that is dropped anywhere on the page, and marks the page while one hovers. */
export function onFileDrop(receive: (file: File) => void): void {
  const mark = (dragging: boolean): boolean => document.body.classList.toggle("dragging", dragging);

  /** Handles the event first. Otherwise the browser would open the file, or the editor would paste it. */
  const listen = (type: "dragover" | "drop", handle: (files: FileList) => void): void =>
    document.addEventListener(
      type,
      (event) => {
        if (!event.dataTransfer?.types.includes("Files")) return;
        event.preventDefault();
        event.stopPropagation();
        handle(event.dataTransfer.files);
      },
      { capture: true },
    );

  listen("dragover", () => mark(true));
  document.addEventListener("dragleave", () => mark(false));
  listen("drop", (files) => {
    mark(false);
    if (files[0]) receive(files[0]);
  });
}

/** Calls `receive` with each file that is chosen through `input`, the same one again too. */
export function onFileChosen(input: HTMLInputElement, receive: (file: File) => void): void {
  input.addEventListener("change", () => {
    const file = input.files?.[0];
    input.value = "";
    if (file) receive(file);
  });
}
