// What the workers make of an array, before the page draws it.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as np from "numlane";
import { register } from "tsx/esm/api";

// `tsImport` would load a second numlane, which does not know this one's arrays.
register();
const { histogram, lines } = await import("../../www/figures/plots.ts");
const { statisticsOf } = await import("../../www/figures/values.ts");

test("a large array is summed up and drawn without a float64 copy", () => {
  const size = 16e6;
  const values = new Float32Array(size).fill(2, size / 2);
  values[0] = values[size - 1] = Number.NaN;
  const array = np.array(values);
  const peakBytes = () => 1024 * process.resourceUsage().maxRSS;
  const before = peakBytes();

  const statistics = statisticsOf(array);
  const { mean, std, ...exact } = statistics;
  assert.deepEqual(exact, { min: 0, max: 2, missing: 2 });
  assert.ok(Math.abs(mean - 1) < 1e-12 && Math.abs(std - 1) < 1e-12);
  assert.deepEqual(histogram(array, statistics).series[0].values, [size / 2 - 1, 0, size / 2 - 1]);
  const { x, series } = lines(array, {});
  assert.deepEqual([x.length, x[0], x.at(-1)], [4000, 0, size - 1]);
  assert.deepEqual(series[0].values, [...Array(2000).fill(0), ...Array(2000).fill(2)]);
  assert.ok(peakBytes() - before < 8 * size, `${peakBytes() - before} bytes`);
});

test("thinning a curve with unsorted x keeps its gaps, and a value between two", () => {
  const x = np.arange(100_000).sin();
  const drawn = (y) => lines(np.stack([x, np.array(y)], 1), { xColumn: true });
  const y = new Float64Array(x.size);
  y.set([Number.NaN, 9, Number.NaN], 501);
  assert.match(drawn(y).series[0].values.map(String).join(), /0,null,9,null,0/);

  const allGaps = drawn(y.map((_, i) => (i % 2 ? Number.NaN : 1)));
  assert.ok(allGaps.x.length <= 60_000);
  assert.match(allGaps.notes.join(), /too many gaps/);
});
