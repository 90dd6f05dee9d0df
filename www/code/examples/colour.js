import * as np from "numlane";

// An image is an array of [height, width, channel].
const x = np.linspace(-1.5, 1.5, 540).reshape(-1, 1);
const y = np.linspace(-1, 1, 360).reshape(-1, 1, 1);
const radius = np.hypot(x, y);
const swirl = np.arctan2(y, x).mul(3).add(radius.mul(9));

// Three phases broadcast along the last axis: red, green, blue.
const rgb = swirl.add([0, 1.2, 2.4]).sin().mul(110).add(135);
show(rgb.astype("uint8"), "A swirl");

const gray = rgb.mul([0.299, 0.587, 0.114]).sum(-1);
const slope = np.outer([1, 2, 1], [-1, 0, 1]);
const edges = np.image.correlate2d(gray, slope, { mode: "edge" });
show(edges.clip(-40, 40), { title: "Its slope", view: "image" });
