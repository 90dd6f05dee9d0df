// The form that passes options to `np.loadtxt`, for a file that it cannot read unaided.

import { make } from "../page/dom.js";

export interface TextOptions {
  delimiter?: string;
  skiprows?: number;
  usecols?: number[];
  decimal?: string;
  thousands?: string;
  fillingValues?: number;
}

interface Field {
  /** What the field says while it is empty, and so left to `np.loadtxt`. */
  unset: string;
  /** The texts to pick from, by name. Without them it is typed. */
  choices?: Record<string, string>;
  /** `np.loadtxt` judges what this gives. */
  parse?(text: string): unknown;
}

const FIELDS: Record<keyof TextOptions, Field> = {
  delimiter: { unset: "automatic", choices: { comma: ",", semicolon: ";", tab: "\t", spaces: " ", bar: "|" } },
  skiprows: { unset: "automatic", parse: Number },
  usecols: { unset: "all, or such as 0, 2", parse: (text) => text.match(/[^\s,]+/g)?.map(Number) },
  decimal: { unset: "point", choices: { comma: "," } },
  thousands: { unset: "none", choices: { comma: ",", point: ".", apostrophe: "'" } },
  fillingValues: { unset: "none", choices: { NaN: "NaN", 0: "0" }, parse: Number },
};

function control(name: string, { unset, choices }: Field): HTMLElement {
  if (!choices) return make("input", { name, type: "text", placeholder: unset, autocomplete: "off" });
  const options = Object.entries(choices).map(([label, text]) => new Option(label, text));
  return make("select", { name }, new Option(unset, ""), ...options);
}

export function setUpOptions(form: HTMLFormElement, onChange: () => void): void {
  for (const [name, field] of Object.entries(FIELDS)) {
    form.querySelector("fieldset")?.append(make("label", {}, make("code", {}, name), control(name, field)));
  }
  form.addEventListener("change", onChange);
}

export function readOptions(form: HTMLFormElement): TextOptions {
  const given = [...new FormData(form)].filter(([, text]) => text !== "") as [keyof TextOptions, string][];
  return Object.fromEntries(given.map(([name, text]) => [name, (FIELDS[name].parse ?? String)(text)]));
}
