/** Calls `receive` with a file that is dropped anywhere on the page, and marks the page while one hovers. */
export function onFileDrop(receive: (file: File) => void): void {
  const mark = (dragging: boolean) => document.body.classList.toggle("dragging", dragging);

  // Without `preventDefault` on both events, the browser leaves the page to show the file.
  document.addEventListener("dragover", (event) => {
    event.preventDefault();
    mark(true);
  });
  document.addEventListener("dragleave", () => mark(false));
  document.addEventListener("drop", (event) => {
    event.preventDefault();
    mark(false);
    const file = event.dataTransfer?.files[0];
    if (file) receive(file);
  });
}
