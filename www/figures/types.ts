// What crosses between the page and the worker that holds the arrays on show.

export const VIEWS = ["table", "heatmap", "image", "lines", "histogram"] as const;
export type View = (typeof VIEWS)[number];

export const PALETTES = ["viridis", "magma"] as const;
export type Palette = (typeof PALETTES)[number];

/** The most rows and columns of a table that are in the page at once. */
export const TABLE_WINDOW = [50, 20] as const;

/** How the one who shows an array wants it to look. */
export interface Presentation {
  title?: string;
  view?: View;
  palette?: Palette;
  /** The names of the columns. */
  labels?: string[];
  /** Whether lines take their x from the first column, rather than from the row number. */
  xColumn?: boolean;
  /** The columns, by name, to draw as dots. */
  dots?: string[];
  /** What was done to the values before they were shown. */
  note?: string;
}

export interface Statistics {
  min: number;
  max: number;
  mean: number;
  std: number;
  /** How many values are NaN or infinite. The other statistics leave them out. */
  missing: number;
}

export interface Summary {
  shape: readonly number[];
  dtype: string;
  nbytes: number;
  /** Of magnitudes, if the array is complex. Absent if no value is finite. */
  statistics?: Statistics;
}

/** Which part of an array to draw, and how. */
export interface Request extends Presentation {
  view: View;
  /** For each axis: which slice to show if the view does not draw that axis, or else where a table's page starts. */
  offsets: number[];
}

export interface Table {
  view: "table";
  rows: string[];
  columns: string[];
  cells: string[][];
}

export interface Picture {
  view: "heatmap" | "image";
  image: ImageData;
  /** The steps down and across between the elements that became pixels. */
  steps: [number, number];
  /** A heat map's value at each pixel, and its colours from the lowest value to the highest. */
  scale?: { values: Float64Array; low: number; high: number; colours: ImageData };
}

export interface Plot {
  view: "lines" | "histogram";
  xLabel: string;
  /** In the order in which the points are joined. */
  x: number[];
  series: { label: string; style: "line" | "dots" | "bars"; values: (number | null)[] }[];
}

export type Figure = (Table | Picture | Plot) & {
  /** What was left out or changed so that it could be drawn. */
  notes: string[];
};
