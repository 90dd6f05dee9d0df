import { coalesce } from "./coalesce.js";

/** Draws a frame on each animation frame, while it is playing and in view. Its button pauses and resumes it. */
export class Player {
  readonly #button: HTMLButtonElement;
  readonly #loop: () => Promise<void>;
  #playing = false;
  #visible = false;
  #stale = true;

  /** `frame` advances by a number of steps, which is 0 while paused, and draws the result. */
  constructor(button: HTMLButtonElement, frame: (steps: number) => Promise<void>, stepsAFrame: number) {
    this.#button = button;
    this.#loop = coalesce(async () => {
      while (this.#visible && (this.#playing || this.#stale)) {
        this.#stale = false;
        await Promise.all([frame(this.#playing ? stepsAFrame : 0), new Promise(requestAnimationFrame)]);
      }
    });
    button.addEventListener("click", () => {
      this.playing = !this.playing;
    });
    this.playing = !matchMedia("(prefers-reduced-motion: reduce)").matches;
  }

  get playing(): boolean {
    return this.#playing;
  }

  set playing(playing: boolean) {
    this.#playing = playing;
    this.#button.textContent = playing ? "Pause" : "Play";
    void this.#loop();
  }

  /** Draws at least one more frame, so that a change shows while paused too. */
  refresh(): void {
    this.#stale = true;
    void this.#loop();
  }

  readonly setVisible = (visible: boolean): void => {
    this.#visible = visible;
    void this.#loop();
  };
}
