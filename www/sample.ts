import * as np from "numlane";
import { toImageData } from "./pixels.js";

const WIDTH = 1200;
const HEIGHT = 800;

/** Far to near: how high the ridge stands, how rugged it is, and its colour. */
const RIDGES = [
  { level: 0.56, ruggedness: 7, colour: [150, 96, 150] },
  { level: 0.68, ruggedness: 5, colour: [88, 66, 128] },
  { level: 0.82, ruggedness: 3, colour: [36, 40, 82] },
];

/** A sunset over mountains, computed by broadcasting a row of x against a column of y. */
export function samplePicture(): ImageData {
  return np.scope(() => {
    const x = np.linspace(0, WIDTH / HEIGHT, WIDTH).reshape(-1, 1);
    const y = np.linspace(0, 1, HEIGHT).reshape(-1, 1, 1);
    const fromSun = x.sub(1).square().add(y.sub(0.38).square()).sqrt();
    const glow = fromSun.mul(-4).exp().mul([160, 110, 10]);
    let rgb = np.where(fromSun.lt(0.08), [255, 244, 205], y.mul([330, 110, -90]).add([50, 90, 180]).add(glow));

    for (const { level, ruggedness, colour } of RIDGES) {
      const peaks = x.mul(ruggedness).add(ruggedness).sin().mul(0.06);
      const crags = x.mul(ruggedness ** 2).sin();
      const depth = y.sub(peaks.add(crags.mul(0.012)).add(level));
      rgb = np.where(depth.gt(0), depth.mul(160).add(colour), rgb);
    }

    const rgba = np.full([HEIGHT, WIDTH, 4], 255, "uint8");
    rgba.set("..., :3", rgb);
    return toImageData(rgba);
  });
}
