// `np.gpu`.

export { idle, init } from "./session.js";
