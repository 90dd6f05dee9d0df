// `np.dispatch`: teaches numlane's functions about types of your own.

export { extensible, forTypes, NOT_SUPPORTED, register, registerGlobal } from "./api/dispatch.js";
