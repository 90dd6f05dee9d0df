import { make } from "../page/dom.js";
import { formatNumber, formatTime } from "../page/format.js";
import type { Outcome } from "./worker.js";

/** Closer than this, two runs on one machine can come out either way. */
const LEVEL = 1.15;

export type Verdict = "faster" | "level" | "slower" | "wrong";

export function verdictOf({ plain, numlane, agreed }: Outcome): Verdict {
  if (!agreed) return "wrong";
  return plain > LEVEL * numlane ? "faster" : numlane > LEVEL * plain ? "slower" : "level";
}

function bar(side: string, className: string, milliseconds?: number, longest = 1): HTMLElement {
  const fill = make("i");
  fill.style.width = `${(100 * (milliseconds ?? 0)) / longest}%`;
  const time = make("span", {}, milliseconds === undefined ? "–" : formatTime(milliseconds));
  return make("div", { className: `bar ${className}` }, make("span", {}, side), make("span", {}, fill), time);
}

function verdictElement(outcome: Outcome): HTMLElement {
  const verdict = verdictOf(outcome);
  const ratio = formatNumber(Math.max(outcome.plain / outcome.numlane, outcome.numlane / outcome.plain), 2);
  const headline = verdict === "wrong" ? "No verdict" : verdict === "level" ? "Level" : `${ratio}× ${verdict}`;
  const check = make("small", {}, outcome.agreed ? "results agree" : "results differ");
  return make("div", { className: `verdict ${verdict}` }, make("strong", {}, headline), check);
}

/** One task's line, with its times if it has been run. */
export function taskRow({ name, size }: { name: string; size: string }, outcome?: Outcome): HTMLLIElement {
  const longest = outcome && Math.max(outcome.plain, outcome.numlane);
  const bars = [bar("JavaScript", "plain", outcome?.plain, longest), bar("numlane", "ours", outcome?.numlane, longest)];
  return make(
    "li",
    {},
    make("div", {}, make("strong", {}, name), make("small", {}, size)),
    make("div", { className: "bars" }, ...bars),
    outcome ? verdictElement(outcome) : "",
  );
}
