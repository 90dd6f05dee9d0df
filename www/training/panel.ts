import { Chart } from "../page/chart.js";
import { Choice } from "../page/choice.js";
import { element, showFacts } from "../page/dom.js";
import { formatCount, formatNumber, formatTime } from "../page/format.js";
import { showListing } from "../page/listing.js";
import { Notice } from "../page/notice.js";
import type { Panel } from "../page/panel.js";
import { Player } from "../page/player.js";
import { startWorker } from "../page/workers.js";
import { CLASS_COLOURS, drawMap } from "./map.js";
import source from "./network.ts?text" with { type: "text" };
import type { Point, Trainer } from "./worker.js";

const STEPS_A_FRAME = 4;
/** Training pauses after each round, so that a page left open does not run for ever. */
const STEPS_A_ROUND = 1000;

export async function mount(): Promise<Panel> {
  const canvas = element("training-canvas", HTMLCanvasElement);
  const facts = element("training-facts", HTMLDListElement);
  const notice = new Notice(element("training-stage", HTMLElement));
  const trainer = startWorker<Trainer>("training", notice.show).api;
  const chart = new Chart({
    description: "The loss on training and test points, by step",
    xLabel: "step",
    series: [{ label: "training loss" }, { label: "test loss" }],
    height: 300,
    y: "logarithmic",
  });
  facts.after(chart.element);
  showListing("training-source", source);

  let restarting = true;
  let finished = false;
  let points: Point[] = [];
  let curves: [steps: number[], training: number[], test: number[]] = [[], [], []];
  let stepping = 0;

  async function advance(steps: number): Promise<void> {
    const fresh = restarting;
    restarting = false;
    if (fresh) {
      points = await trainer.start(dataset.value, Number(width.value));
      [curves, stepping] = [[[], [], []], 0];
    }
    const progress = await trainer.train(fresh ? 0 : steps, Number(rate.value), CLASS_COLOURS);
    const { step, trainingLoss, testLoss } = progress;
    stepping += progress.milliseconds;
    // A logarithmic axis has no place for a loss that has rounded to zero.
    const row = [step, Math.max(trainingLoss, 1e-8), Math.max(testLoss, 1e-8)];
    for (const [i, value] of row.entries()) curves[i]?.push(value);

    drawMap(canvas, progress.regions, points);
    chart.setData(curves);
    showFacts(facts, {
      Step: formatCount(step),
      "Training loss": formatNumber(trainingLoss, 3),
      "Test accuracy": `${(100 * progress.testAccuracy).toFixed(1)}%`,
      "Time a step": step > 0 ? formatTime(stepping / step) : "–",
    });
    finished = step > 0 && step % STEPS_A_ROUND === 0 && !restarting;
    if (finished) player.playing = false;
  }

  const frame = (steps: number): Promise<void> =>
    advance(steps).catch((error) => {
      player.playing = false;
      notice.show(error);
    });
  const player = new Player(element("training-play", HTMLButtonElement), frame, STEPS_A_FRAME);

  function restart(): void {
    restarting = true;
    notice.clear();
    player.playing ||= finished;
    player.refresh();
  }
  const dataset = new Choice(element("training-data", HTMLElement), await trainer.datasetNames, "Spirals", restart);
  const width = new Choice(element("training-width", HTMLElement), ["4", "8", "32", "64"], "32", restart);
  const rate = new Choice(element("training-rate", HTMLElement), ["0.001", "0.005", "0.03", "0.2"], "0.005", restart);
  element("training-restart", HTMLButtonElement).addEventListener("click", restart);
  return player;
}
