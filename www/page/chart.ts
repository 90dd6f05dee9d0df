import uPlot from "uplot";
import { make, themeColour } from "./dom.js";
import { formatNumber, formatValue } from "./format.js";
import { drawLine, LINE_WIDTH, sortedByX } from "./lines.js";

/** How many `--series-N` colours the theme has. */
const COLOURS = 8;

export interface ChartOptions {
  /** What the chart shows, for those who cannot see it. */
  description: string;
  xLabel: string;
  series: { label: string; style?: "line" | "dots" | "bars" }[];
  height: number;
  y?: "fitted" | "from zero" | "logarithmic";
}

const STYLES: Record<string, (colour: () => string, paths: uPlot.Series.PathBuilder) => uPlot.Series> = {
  line: (_, paths) => ({ paths, width: LINE_WIDTH, points: { show: false } }),
  dots: (colour) => ({ paths: () => null, points: { show: true, size: 4, width: 0, fill: () => `${colour()}90` } }),
  bars: (colour) => ({ paths: uPlot.paths.bars?.({ size: [0.9] }), width: 0, fill: colour, points: { show: false } }),
};

const Y_SCALES: Record<string, uPlot.Scale> = {
  fitted: {},
  "from zero": { range: (_, __, most) => [0, (most || 1) * 1.1] },
  logarithmic: { distr: 3 },
};

/**
 * The range of the x axis, with room for the first and last bars. A very narrow range is widened: uPlot's step between
 * ticks would be lost to rounding, and its loop would never end.
 */
function xRange(hasBars: boolean): uPlot.Range.Function {
  return ({ data: [x] }, min, max) => {
    const halfBar = hasBars ? ((x[1] ?? min + 1) - (x[0] ?? min)) / 2 : 0;
    const narrowest = 1e-10 * Math.abs(min);
    const margin = Math.max(halfBar, max - min > narrowest ? 0 : narrowest || 1);
    return [min - margin, max + margin];
  };
}

const tick = (value: number | null): string => (value === null ? "" : formatNumber(value, 12));
const readout = (_: uPlot, value: number | null): string => (value === null ? "" : formatValue(value, 4));

function axis(more: uPlot.Axis): uPlot.Axis {
  return {
    font: '11px "Inter Variable", sans-serif',
    stroke: () => themeColour("muted"),
    grid: { stroke: () => themeColour("grid"), width: 1 },
    ticks: { show: false },
    values: (_, splits) => splits.map(tick),
    ...more,
  };
}

/** A plot that follows the width of its element and the page's theme. */
export class Chart {
  readonly element: HTMLElement;
  readonly #plot: uPlot;
  readonly #stop: () => void;
  /** The points in the order in which lines join them. */
  #data: uPlot.AlignedData;

  constructor({ description, xLabel, series, height, y = "fitted" }: ChartOptions, data?: uPlot.AlignedData) {
    this.element = make("div", { className: "chart", role: "img", ariaLabel: description });
    this.#data = data ?? [[], ...series.map(() => [])];
    const lines = series.map(({ label, style = "line" }, i): uPlot.Series => {
      const stroke = (): string => themeColour(`series-${i % COLOURS}`);
      const paths = (plot: uPlot): null => {
        drawLine(plot, this.#data[0], this.#data[i + 1] ?? [], stroke());
        return null;
      };
      return { label, stroke, value: readout, ...STYLES[style]?.(stroke, paths) };
    });
    const widestLabel = (_: uPlot, labels: string[] | null): number =>
      16 + 7 * Math.max(2, ...(labels ?? []).map((label) => label.length));
    this.#plot = new uPlot(
      {
        width: 200,
        height,
        scales: {
          x: { time: false, range: xRange(series.some(({ style }) => style === "bars")) },
          y: { ...Y_SCALES[y] },
        },
        axes: [
          axis({
            size: 26,
            space: (_, __, min, max) => 24 + 7 * Math.max(3, ...[min, max].map((end) => formatNumber(end, 2).length)),
          }),
          axis({ size: widestLabel }),
        ],
        series: [{ label: xLabel, value: readout }, ...lines],
        cursor: { y: false },
      },
      sortedByX(this.#data),
      this.element,
    );

    const resizing = new ResizeObserver(() => {
      const width = this.element.clientWidth;
      if (width > 0 && width !== this.#plot.width) this.#plot.setSize({ width, height });
    });
    resizing.observe(this.element);
    const theme = matchMedia("(prefers-color-scheme: dark)");
    const recolour = (): void => this.#plot.redraw();
    theme.addEventListener("change", recolour);
    this.#stop = () => {
      resizing.disconnect();
      theme.removeEventListener("change", recolour);
    };
  }

  setData(data: uPlot.AlignedData): void {
    this.#data = data;
    this.#plot.setData(sortedByX(data));
  }

  destroy(): void {
    this.#stop();
    this.#plot.destroy();
  }
}
