// What the port of `assert` reads from Node's `process`.
export const process = { env: {}, emitWarning: console.warn };
