import type { NdArray } from "numlane";
import * as np from "numlane";

const WIDTH = 1200;
const HEIGHT = 800;
/** The row where the lake begins. */
const SHORE = 540;

/** Far to near: where the ridge stands, how far it rises and falls, and its colour. */
const RIDGES = [
  { level: 0.6, relief: 0.2, colour: [176, 104, 138] },
  { level: 0.73, relief: 0.16, colour: [112, 72, 126] },
  { level: 0.86, relief: 0.11, colour: [58, 48, 96] },
  { level: 0.96, relief: 0.04, colour: [24, 28, 58] },
];

/** A jagged line, as a sum of sines that halve in height as they double in frequency. */
function skyline(x: NdArray, seed: number): NdArray {
  const octaves = np.arange(8);
  const frequencies = np.power(2.03, octaves);
  const waves = x.mul(frequencies.mul(2.4)).add(octaves.add(1).square().mul(seed));
  return waves.sin().div(frequencies).sum(-1, { keepdims: true }).mul(0.6);
}

/** A sunset over a lake, computed by broadcasting a row of x against a column of y. */
export function samplePicture(): ImageData {
  return np.scope(() => {
    const x = np.linspace(0, WIDTH / SHORE, WIDTH).reshape(-1, 1);
    const y = np.linspace(0, 1, SHORE).reshape(-1, 1, 1);
    const fromSun = x.sub(1.45).square().add(y.sub(0.4).square()).sqrt();
    const sky = y
      .mul([330, 120, -60])
      .add([36, 58, 138])
      .add(fromSun.mul(-3.5).exp().mul([170, 130, 30]));
    let land = sky.add(fromSun.sub(0.085).mul(-500).clip(0, 1).mul([255, 110, 90])).clip(0, 255);

    for (const [i, { level, relief, colour }] of RIDGES.entries()) {
      const depth = y.sub(
        skyline(x, 1.3 + i * 1.9)
          .mul(relief)
          .add(level),
      );
      const hazy = depth.mul([150, 110, 90]).add(colour);
      land = land.add(hazy.sub(land).mul(depth.mul(SHORE).clip(0, 1)));
    }

    // The lake is the land upside down, each row shifted by a ripple.
    const rows = np.arange(HEIGHT - SHORE).reshape(-1, 1);
    const ripple = rows.sqrt().mul(9).sin().mul(rows.div(22));
    const columns = np
      .arange(WIDTH)
      .add(ripple)
      .clip(0, WIDTH - 1)
      .astype("int32");
    const lake = land.get(np.subtract(SHORE - 1, rows.mul(1.6)).astype("int32"), columns);
    return np.toImageData(np.concatenate([land, lake.mul([0.66, 0.7, 0.8]).add([4, 12, 22])])) as ImageData;
  });
}
