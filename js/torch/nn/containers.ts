// Modules that hold a list of others.

import { expect, integer, isPlainObject } from "../../core/values.js";
import type { Tensor } from "../tensor.js";
import { isIterable } from "./gradients.js";
import { Module } from "./module.js";

/** Its items are the fields `"0"`, `"1"` and so on, or those that it was given names for. */
class Container<Item extends Module> extends Module {
  /** Lists the items, since a subclass may have other fields. */
  private readonly itemNames: string[] = [];

  protected addItem(name: string, module: Item): this {
    expect(module instanceof Module, `module ${JSON.stringify(name)}`, "a Module", module);
    if (name in this || !/^[^.]+$/.test(name)) throw new RangeError(`a module cannot be named ${JSON.stringify(name)}`);
    this.itemNames.push(name);
    return Object.assign(this, { [name]: module });
  }

  /** The number of modules. */
  get length(): number {
    return this.itemNames.length;
  }

  /** The module at `index`. A negative one counts from the end. */
  get(index: number): Item {
    const name = this.itemNames.at(integer(index, "index"));
    if (name === undefined) throw new RangeError(`index ${index} is out of range for ${this.length} modules`);
    return Reflect.get(this, name) as Item;
  }

  /** Adds a module at the end. */
  append(module: Item): this {
    return this.addItem(`${this.length}`, module);
  }

  /** Adds modules at the end. */
  extend(modules: Iterable<Item>): this {
    expect(isIterable(modules), "modules", "a list of modules", modules);
    for (const module of [...modules]) this.append(module);
    return this;
  }

  *[Symbol.iterator](): IterableIterator<Item> {
    for (let i = 0; i < this.length; i++) yield this.get(i);
  }
}

/** A list of modules, which can be indexed and iterated. */
export class ModuleList<Item extends Module = Module> extends Container<Item> {
  readonly [index: number]: Item;

  constructor(modules: Iterable<Item> = []) {
    super();
    this.extend(modules);
  }
}

/** Runs each module on the result of the one before. An object of modules gives them names. */
export class Sequential extends Container<Module> {
  readonly [index: number]: Module;

  constructor(...modules: Module[] | [named: Record<string, Module>]) {
    super();
    const [first] = modules;
    if (modules.length > 1 || !isPlainObject(first)) this.extend(modules as Module[]);
    else for (const [name, module] of Object.entries(first)) this.addItem(name, module as Module);
  }

  forward(input: Tensor): Tensor {
    let value = input;
    for (const module of this) value = module.forward(value);
    return value;
  }
}
