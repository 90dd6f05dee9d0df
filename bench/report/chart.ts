import { type Results, ranked } from "../results.js";
import { formatRatio } from "./cells.js";

const WIDTH = 760;
const LABELS = 240;
const PLOT = 460;
const TOP = 60;
const LINE = 16;
const COLOURS = ["#2f7ed8", "#e08a1e", "#3a9d5d", "#a05cc8", "#c94f6d", "#6b7785"];

function text(x: number, y: number, anchor: string, words: string, fill = "#24292f"): string {
  const escaped = words.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  return `<text x="${x}" y="${y}" text-anchor="${anchor}" fill="${fill}">${escaped}</text>`;
}

/** A bar for each row's ratio, from 1× on a logarithmic axis. It has its own background, to suit dark pages too. */
export function chart(results: Results): string {
  const rows = ranked(results.rows).flatMap(({ name, group, ratio }) => (ratio ? { name, group, ratio } : []));
  const groups = [...new Set(results.rows.map(({ group }) => group))];
  const colourOf = (group: string) => COLOURS[groups.indexOf(group) % COLOURS.length];

  const doublings = rows.map(({ ratio }) => Math.log2(ratio));
  const lowest = Math.floor(Math.min(0, ...doublings));
  const highest = Math.ceil(Math.max(1, ...doublings));
  const xOf = (ratio: number) => Math.round(LABELS + (PLOT * (Math.log2(ratio) - lowest)) / (highest - lowest));
  const height = TOP + rows.length * LINE + 10;

  const legend = groups.map((group, i) => text(LABELS + i * 85, 34, "start", `■ ${group}`, colourOf(group)));
  const grid = Array.from({ length: highest - lowest + 1 }, (_, i) => 2 ** (lowest + i)).flatMap((ratio) => [
    `<path d="M${xOf(ratio)} ${TOP - 4}V${height - 8}" stroke="${ratio === 1 ? "#57606a" : "#e4e7eb"}"/>`,
    text(xOf(ratio), TOP - 8, "middle", `${ratio}×`),
  ]);
  const bars = rows.flatMap(({ name, group, ratio }, i) => {
    const middle = TOP + (i + 0.5) * LINE;
    return [
      text(LABELS - 8, middle + 4, "end", name),
      `<path d="M${xOf(1)} ${middle}H${xOf(ratio)}" stroke="${colourOf(group)}" stroke-width="${LINE - 5}"/>`,
      text(xOf(Math.max(1, ratio)) + 5, middle + 4, "start", formatRatio(ratio)),
    ];
  });

  const title = "How many times faster numlane is than the fastest peer";
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${height}" font-family="sans-serif" font-size="11">`,
    `<title>${title}</title>`,
    `<rect width="${WIDTH}" height="${height}" fill="#fff"/>`,
    text(LABELS, 18, "start", title),
    ...legend,
    ...grid,
    ...bars,
    "</svg>\n",
  ].join("\n");
}
