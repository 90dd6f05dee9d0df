// numlane's errors tell a programmer what to pass. A visitor has only the form, so they are reworded for it.

import { FIELDS } from "./options.js";

const REWORDINGS: [RegExp, string][] = [
  [/^(load|loadTable|loadSafetensors): /, ""],
  [/pass its bytes and /, "pass "],
  [/pass its encoding, such as \{ encoding: "(.*?)" \}/, "choose its encoding, such as $1"],
  [/pass it through a DecompressionStream/, "unpack it first"],
  [/use load for \.npz/, "end an archive's name in .npz"],
  [/use load$/, "end its name in .npy"],
  [/for others use loadTable.*/, "end its name in .csv or .safetensors if it is one of those"],
  [/still needs its delimiter$/, '$&, and if the line is a comment, pass { comments: "#" }'],
  [/but maxBytes is/, "and the playground opens up to"],
];

/** From `{ decimal: "," }` to `decimal to comma`. */
function setting(whole: string, name: string, literal: string): string {
  if (!Object.hasOwn(FIELDS, name)) return whole;
  const choice = Object.entries(FIELDS[name]?.choices ?? {}).find(([, value]) => JSON.stringify(value) === literal);
  return `${name} to ${choice?.[0] ?? literal}`;
}

export function reword(message: string): string {
  const text = REWORDINGS.reduce((sofar, [pattern, words]) => sofar.replace(pattern, words), message)
    .replaceAll("pass {", "set {")
    .replace(/\{ (\w+): (\S+) \}/g, setting);
  return `${text.charAt(0).toUpperCase()}${text.slice(1).replace(/\.$/, "")}.`;
}
