import { expose } from "comlink";
import * as np from "numlane";
import { Store } from "../figures/store.js";
import type { Figure, Presentation, Request, Summary } from "../figures/types.js";
import { formatCount, shorten } from "../page/format.js";
import { readFile } from "./read.js";
import { sampleFile } from "./sample.js";
import { drawSheet, rowsOf, type Sheet, statisticsSheet } from "./sheets.js";
import { isNumeric, type Table } from "./table.js";

/** One choice in the menu, with the cards that it shows. */
export interface Entry {
  title: string;
  cards: (Presentation & { id: number })[];
}

export interface Contents {
  /** Such as "3 arrays". */
  description: string;
  entries: Entry[];
  notes: string[];
}

/** Only this many columns get their own entry in the menu. The rest are still in the table. */
const MOST_LISTED_COLUMNS = 200;

const counted = (count: number, noun: string): string => `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;

class Inspector extends Store {
  readonly sampleFile = sampleFile;
  /** Their ids are negative, so that none is an array's. */
  readonly #sheets = new Map<number, Sheet>();

  async open(file: File, options: np.TableOptions): Promise<Contents> {
    const found = await readFile(file, options);
    if ("columns" in found) return this.#openTable(file.name, found);
    const entries = Object.entries(found.arrays).map(([title, array]) => this.#arrayEntry(shorten(title), array));
    return { description: counted(entries.length, "array"), entries, notes: [] };
  }

  override summarize(id: number): Summary {
    const sheet = this.#sheets.get(id);
    return sheet ? { shape: [sheet.height, sheet.labels.length], dtype: "table", nbytes: 0 } : super.summarize(id);
  }

  override draw(id: number, request: Request): Figure {
    const sheet = this.#sheets.get(id);
    return sheet ? drawSheet(sheet, request.offsets) : super.draw(id, request);
  }

  #openTable(name: string, { columns, notes }: Table): Contents {
    const rows = rowsOf(columns);
    const cards = [this.#sheetCard(name, rows), this.#sheetCard("Statistics", statisticsSheet(columns))];
    const entries: Entry[] = [{ title: "The table", cards }];
    const numeric = columns.filter(isNumeric);
    if (numeric.length > 1) {
      const matrix = np.columnStack(numeric.map(({ values }) => values));
      const labels = numeric.map((column) => column.name);
      entries.push(this.#arrayEntry("Its numbers as one array", matrix, labels));
    }
    for (const column of numeric.slice(0, MOST_LISTED_COLUMNS)) {
      entries.push(this.#arrayEntry(`Column ${column.name}`, column.values));
    }
    return { description: `${counted(rows.height, "row")} and ${counted(columns.length, "column")}`, entries, notes };
  }

  #arrayEntry(title: string, array: np.NdArray, labels?: string[]): Entry {
    return { title, cards: [{ id: this.hold(array), title, labels }] };
  }

  #sheetCard(title: string, sheet: Sheet): Entry["cards"][number] {
    const id = -1 - this.#sheets.size;
    this.#sheets.set(id, sheet);
    return { id, title };
  }
}

export type { Inspector };

expose(new Inspector());
