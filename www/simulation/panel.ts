import { Choice, namesOf } from "../page/choice.js";
import { element, make, paint, pointerPosition } from "../page/dom.js";
import { errorText } from "../page/format.js";
import { showListing } from "../page/listing.js";
import { Notice } from "../page/notice.js";
import { gpuObstacle, threadsObstacle } from "../page/obstacles.js";
import type { Panel } from "../page/panel.js";
import { Player } from "../page/player.js";
import { startWorker } from "../page/workers.js";
import { Meter } from "./meter.js";
import type { Rates } from "./model.js";
import source from "./model.ts?text" with { type: "text" };
import type { Backend, Order, Simulator } from "./worker.js";

const PATTERNS = {
  Maze: { feed: 0.029, kill: 0.057 },
  Coral: { feed: 0.0545, kill: 0.062 },
  Cells: { feed: 0.03, kill: 0.062 },
  Chaos: { feed: 0.018, kill: 0.051 },
} satisfies Record<string, Rates>;

const GRIDS = { "240 × 160": [160, 240], "480 × 320": [320, 480], "960 × 640": [640, 960] } as const;
const STEPS_A_FRAME = 16;
/** A pointer can report hundreds of places during one slow frame. */
const MOST_DROPS_A_FRAME = 8;

export function mount(): Panel {
  const canvas = element("simulation-canvas", HTMLCanvasElement);
  const notice = new Notice(canvas);
  const simulator = startWorker<Simulator>("simulation", notice.show);
  const meter = new Meter();
  showListing("simulation-source", source);

  let restarting = true;
  let stepCount = 0;
  const drops: Order["drops"] = [];

  async function frame(steps: number): Promise<void> {
    const restart = restarting ? GRIDS[grid.value] : undefined;
    const order = { backend: backend.value, rates: PATTERNS[pattern.value], steps, restart };
    restarting = false;
    try {
      const result = await simulator.api.advance({ ...order, drops: drops.splice(0).slice(-MOST_DROPS_A_FRAME) });
      stepCount = (restart ? 0 : stepCount) + steps;
      paint(canvas, result.image);
      meter.record(result, stepCount, steps > 0);
    } catch (error) {
      // Start again in a new worker. A failed GPU has lost the dish, and the old worker may cache a failed import.
      simulator.restart();
      restarting = true;
      if (order.backend === "wasm") player.playing = false;
      backend.value = "wasm";
      notice.show(`${order.backend} failed. ${errorText(error)}`);
    }
  }

  const player = new Player(element("simulation-play", HTMLButtonElement), frame, STEPS_A_FRAME);
  function restart(): void {
    restarting = true;
    player.refresh();
  }
  function drip(x: number, y: number): void {
    drops.push([x, y]);
    player.refresh();
  }

  const backends = element("simulation-backend", HTMLElement);
  const backend = new Choice<Backend>(backends, ["wasm", "threads", "WebGPU"], "wasm", () => {
    notice.clear();
    player.refresh();
  });
  const grid = new Choice(element("simulation-grid", HTMLElement), namesOf(GRIDS), "480 × 320", restart);
  const pattern = new Choice(element("simulation-pattern", HTMLElement), namesOf(PATTERNS), "Maze", restart);

  function explain(name: Backend, obstacle: string | undefined): void {
    if (!obstacle) return;
    backend.disable(name);
    backends.append(make("p", { className: "hint" }, obstacle));
  }
  explain("threads", threadsObstacle());
  void gpuObstacle().then((obstacle) => explain("WebGPU", obstacle));

  for (const type of ["pointerdown", "pointermove"] as const) {
    canvas.addEventListener(type, (event) => event.buttons === 1 && drip(...pointerPosition(event, canvas)));
  }
  element("simulation-drip", HTMLButtonElement).addEventListener("click", () => drip(Math.random(), Math.random()));
  element("simulation-restart", HTMLButtonElement).addEventListener("click", restart);
  return player;
}
