// Teaches numlane a type of your own: an array with physical units.
//
//   const forget = teachQuantities();
//   const time = new Quantity([1, 2], { s: 1 });
//   String(np.multiply(new Quantity(3, { m: 1, s: -1 }), time)); // "[3. 6.] m"
//   np.add(time, new Quantity(1, { m: 1 }));                     // TypeError: add: the units differ (s and m)
//   forget();
import * as np from "numlane";

/** @typedef {Record<string, number>} Units The power of each base unit: `{ m: 1, s: -1 }` is a speed. */
/** @typedef {Parameters<typeof np.asarray>[0]} ArrayInput */

export class Quantity {
  /**
   * @param {ArrayInput} values
   * @param {Units} [units]
   */
  constructor(values, units = {}) {
    this.values = np.asarray(values);
    this.units = units;
  }

  /** The units as text, the same for equal units, and empty for a pure number. */
  get symbol() {
    return Object.entries(this.units)
      .filter(([, power]) => power !== 0)
      .map(([unit, power]) => (power === 1 ? unit : `${unit}^${power}`))
      .sort()
      .join(" ");
  }

  /** Describes the quantities that can be appended to this one: any number of rows like its own. */
  get rowsSpec() {
    return np.ArraySpec.of(this.values).unbatch().batch(null);
  }

  /** Lets a pure number into every function that has no handler, such as `np.exp`. */
  [np.toNdArray]() {
    if (this.symbol) throw new TypeError(`a quantity in ${this.symbol} is not a pure number`);
    return this.values;
  }

  toString() {
    return `${this.values} ${this.symbol}`.trimEnd();
  }
}

/** @param {Quantity | ArrayInput} x */
const asQuantity = (x) => (x instanceof Quantity ? x : new Quantity(x));

/**
 * @param {string} name The function to blame if the units differ.
 * @param {Quantity[]} quantities
 */
function commonUnits(name, [first, ...rest]) {
  const other = rest.find(({ symbol }) => symbol !== first.symbol);
  if (other) throw new TypeError(`${name}: the units differ (${first.symbol || "none"} and ${other.symbol || "none"})`);
  return first.units;
}

/** @param {(Quantity | ArrayInput)[]} operands */
function add(...operands) {
  const [x, y] = operands.map(asQuantity);
  return new Quantity(np.add(x.values, y.values), commonUnits("add", [x, y]));
}

/** @param {(Quantity | ArrayInput)[]} operands */
function multiply(...operands) {
  const [x, y] = operands.map(asQuantity);
  const units = { ...x.units };
  for (const [unit, power] of Object.entries(y.units)) units[unit] = (units[unit] ?? 0) + power;
  return new Quantity(np.multiply(x.values, y.values), units);
}

/**
 * @param {(Quantity | ArrayInput)[]} parts
 * @param {number} [axis]
 */
function concatenate(parts, axis = 0) {
  const quantities = parts.map(asQuantity);
  const arrays = quantities.map(({ values }) => values);
  return new Quantity(np.concatenate(arrays, axis), commonUnits("concatenate", quantities));
}

/**
 * Makes `np.add`, `np.multiply` and `np.concatenate`, and the methods `add` and `mul`, take quantities.
 * @returns {() => void} Undoes that.
 */
export function teachQuantities() {
  const undos = [
    np.dispatch.forTypes(np.add, [Quantity], add),
    np.dispatch.forTypes(np.multiply, [Quantity], multiply),
    np.dispatch.forTypes(np.concatenate, [Quantity], concatenate),
  ];
  return () => {
    for (const undo of undos) undo();
  };
}
