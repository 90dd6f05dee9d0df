import { Chart } from "../page/chart.js";
import { element, showFacts } from "../page/dom.js";
import { formatCount, formatTime } from "../page/format.js";
import type { Frame } from "./worker.js";

const FRAMES_PLOTTED = 150;
/** The figure shown is the median of this many frames, so that it keeps still enough to read. */
const FRAMES_AVERAGED = 15;

/** Shows how long frames take, as a figure and as a plot. */
export class Meter {
  readonly #facts = element("simulation-facts", HTMLDListElement);
  readonly #chart = new Chart({
    description: "The time of recent frames, in milliseconds",
    xLabel: "frame",
    series: [{ label: "milliseconds a frame" }],
    height: 110,
    y: "from zero",
  });
  readonly #times: number[] = [];
  #recent: number[] = [];
  #frames = 0;
  #workload = "";

  constructor() {
    this.#facts.after(this.#chart.element);
  }

  /** `timed` is false for a frame that took no steps, whose time would mislead. */
  record({ milliseconds, ranOn, image }: Frame, step: number, timed: boolean): void {
    const workload = `${ranOn} ${image.width}`;
    if (workload !== this.#workload) this.#recent = [];
    this.#workload = workload;
    if (timed) this.#add(milliseconds);
    const median = this.#recent.toSorted((a, b) => a - b)[this.#recent.length >> 1];
    const time = median === undefined ? "–" : formatTime(median);
    showFacts(this.#facts, { "Frame time": time, "Running on": ranOn, Step: formatCount(step) });
  }

  #add(milliseconds: number): void {
    this.#recent = [...this.#recent, milliseconds].slice(-FRAMES_AVERAGED);
    this.#frames++;
    if (this.#times.push(milliseconds) > FRAMES_PLOTTED) this.#times.shift();
    this.#chart.setData([this.#times.map((_, i) => this.#frames - this.#times.length + i + 1), this.#times]);
  }
}
