// The form that passes options to `np.loadTable`, for a file that it cannot read unaided.

import type { TableOptions } from "numlane";
import { make } from "../page/dom.js";

interface Field {
  /** What the field says while it is empty, and so left to the reader. */
  unset: string;
  /** The values to pick from, by name. Without them it is typed. */
  choices?: Record<string, unknown>;
  /** For typed text. `np.loadTable` judges what this gives. */
  parse?(text: string): unknown;
}

const ENCODINGS = [
  ...["windows-1252", "utf-16", "utf-16be", "macintosh", "windows-1250", "windows-1251"],
  ...["shift_jis", "gb18030", "big5", "euc-kr"],
];

export const FIELDS = {
  encoding: { unset: "utf-8", choices: Object.fromEntries(ENCODINGS.map((name) => [name, name])) },
  delimiter: { unset: "automatic", choices: { comma: ",", semicolon: ";", tab: "\t", spaces: " ", bar: "|" } },
  header: { unset: "automatic", choices: { yes: true, no: false } },
  skiprows: { unset: "automatic", parse: Number },
  maxRows: { unset: "all", parse: Number },
  usecols: { unset: "all, or such as 0, 2", parse: (text) => text.match(/[^\s,]+/g)?.map(Number) },
  decimal: { unset: "automatic", choices: { point: ".", comma: "," } },
  thousands: { unset: "automatic", choices: { comma: ",", point: ".", apostrophe: "'", space: " " } },
  quotechar: { unset: "double quote", choices: { apostrophe: "'", none: null } },
  comments: { unset: "none", choices: { "#": "#", "%": "%", "//": "//" } },
} satisfies Partial<Record<keyof TableOptions, Field>> as Record<string, Field>;

function control(name: string, { unset, choices }: Field): HTMLElement {
  if (!choices) return make("input", { name, type: "text", placeholder: unset, autocomplete: "off" });
  return make("select", { name }, new Option(unset, ""), ...Object.keys(choices).map((label) => new Option(label)));
}

export function setUpOptions(form: HTMLFormElement, onChange: () => void): void {
  for (const [name, field] of Object.entries(FIELDS)) {
    form.append(make("label", {}, make("code", {}, name), control(name, field)));
  }
  form.addEventListener("change", onChange);
}

export function readOptions(form: HTMLFormElement): TableOptions {
  const data = new FormData(form);
  const given = Object.entries(FIELDS).flatMap(([name, { choices, parse }]) => {
    const text = String(data.get(name)).trim();
    return text === "" ? [] : [[name, choices ? choices[text] : parse?.(text)]];
  });
  return Object.fromEntries(given);
}
