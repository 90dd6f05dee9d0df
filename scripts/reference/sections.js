// Sorts what the package exports into the sections of the reference.
import { join } from "node:path";
import { API, CheckFlags, ModifierFlags, SymbolFlags } from "typescript/sync";
import { root } from "../toolchain/index.js";
import { Signatures } from "./signatures.js";

/** @import { Checker, Symbol as Declared, Type } from "typescript/sync" */

/**
 * @typedef {object} Entry
 * @property {string} name
 * @property {string[]} forms How it is written: its calls, or its name and type.
 * @property {string} doc
 * @property {Entry[]} [fields]
 */

/**
 * @typedef {object} Section
 * @property {string} title
 * @property {string} [owner] The module or class that the entries are members of.
 * @property {string} [intro]
 * @property {Entry[]} entries
 */

/** A family is a folder of js/ops, or any other file or folder of js/. These would be badly named after theirs. */
const FAMILY_TITLES = new Map([
  ["array-functions", "Constants"],
  ["autodiff", "Gradients"],
  ["calculus", "Calculus and polynomials"],
  ["control", "Memory, settings and threads"],
  ["core", "Conversion"],
  ["dtypes", "Constants"],
  ["formula", "Formulas"],
  ["functional", "Applying your own functions"],
  ["gpu", "GPU"],
  ["sorting", "Sorting, searching and sets"],
]);

/** @param {Declared} symbol */
function familyOf(symbol) {
  const family = /.*\/dist\/types\/(?:ops\/)?([\w-]+)/.exec(symbol.declarations[0]?.path ?? "")?.[1] ?? "";
  return FAMILY_TITLES.get(family) ?? family.charAt(0).toUpperCase() + family.slice(1).replaceAll("-", " ");
}

/** @type {(a: string, b: string) => number} */
const alphabetical = (a, b) => a.localeCompare(b, "en");

export class Reader {
  /** @type {Section[]} */
  classes = [];
  /** @type {Entry[]} */
  types = [];

  /**
   * @param {Checker} checker
   * @param {Map<string, Declared>} functions What `np` exports.
   * @param {Map<string, Declared>} methods The functions that NdArray has as methods, by the methods' names.
   * @param {Map<string, Declared>} tensorMethods Those that Tensor has as methods, and that `torch` does not export.
   * @param {Map<string, Declared>} torch What `torch` exports.
   */
  constructor(checker, functions, methods, tensorMethods, torch) {
    this.checker = checker;
    const unions = [...functions].filter(([name]) => name === "DType" || name === "TypedArray");
    const aliases = new Map(unions.map(([name, symbol]) => [name, checker.getDeclaredTypeOfSymbol(symbol)]));
    this.signatures = new Signatures(checker, aliases);
    this.functions = functions;
    this.methods = methods;
    this.tensorMethods = tensorMethods;
    this.torch = torch;
  }

  /**
   * The sections of a module's values and namespaces. Its classes and types are put aside.
   * @param {string} prefix
   * @param {Declared} module
   * @param {(symbol: Declared) => string} titleOf
   * @returns {Section[]}
   */
  module(prefix, module, titleOf = () => prefix) {
    /** @type {Map<string, Entry[]>} */
    const families = new Map();
    const namespaces = [];
    const values = this.checker.getTypeOfSymbol(module);
    for (const [name, symbol] of exportsOf(this.checker, module)) {
      // numlane/fetch repeats all of np.
      if (prefix === "numlane/fetch" && this.functions.has(name)) continue;
      /** @param {Entry} entry */
      const add = (entry) => families.set(titleOf(symbol), [...(families.get(titleOf(symbol)) ?? []), entry]);
      if (symbol.flags & SymbolFlags.Module) namespaces.push(...this.module(`${prefix}.${name}`, symbol));
      else if (this.#rootOf(symbol)) add(this.#subclass(name, symbol));
      else if (symbol.flags & SymbolFlags.Type) this.#type(name, symbol, values.getProperty(name) !== undefined);
      else add(this.#value(name, symbol));
    }
    const titles = [...families.keys()].sort(alphabetical);
    return [...titles.map((title) => ({ title, owner: prefix, entries: families.get(title) ?? [] })), ...namespaces];
  }

  /** @param {Declared} symbol */
  #doc(symbol) {
    return symbol.getDocumentationComment(this.checker);
  }

  /**
   * @param {string} name
   * @param {Declared} symbol
   * @param {number} [skipped] Leading parameters.
   * @returns {Entry}
   */
  #value(name, symbol, skipped) {
    const type = this.checker.getTypeOfSymbol(symbol);
    const calls = this.signatures.of(type, skipped).map((call) => name + call);
    const shown = this.signatures.inShort(type).replace(/ \| undefined$/, "");
    const property = `${name}${symbol.flags & SymbolFlags.Optional ? "?" : ""}: ${shown}`;
    return {
      name,
      forms: calls.length > 0 ? calls : [shown.startsWith("typeof") ? name : property],
      doc: this.#doc(symbol),
    };
  }

  /**
   * @param {string} name
   * @param {Declared} symbol
   * @param {boolean} isValue Whether it is a class that users can reach, and not only name as a type.
   */
  #type(name, symbol, isValue) {
    const doc = this.#doc(symbol);
    const type = this.checker.getDeclaredTypeOfSymbol(symbol);
    if (symbol.flags & SymbolFlags.TypeAlias) {
      const declaration = symbol.declarations[0]?.resolve();
      const text = /** @type {import("typescript/ast").TypeAliasDeclaration} */ (declaration).type.getText();
      const shown = text.includes("typeof") ? this.signatures.inFull(type, true) : text;
      this.types.push({ name, forms: [`${name} = ${shown.replace(/\s+/g, " ")}`], doc });
      return;
    }
    const members = type.getProperties().filter(isPublic);
    const isFunction = type.getCallSignatures().length > 0;
    // The overloads of a function are shown with that function.
    if (isFunction && members.length === 0) return;
    if (
      !isFunction &&
      !(symbol.flags & SymbolFlags.Class) &&
      !members.some(({ flags }) => flags & SymbolFlags.Method)
    ) {
      this.types.push({ name, forms: [name], doc, fields: members.map((field) => this.#value(field.name, field)) });
      return;
    }
    const entries = [
      ...(isValue ? this.#statics(name, symbol) : []),
      ...members.map((member) => this.#member(name, member)),
    ];
    this.classes.push({ title: name, owner: name, intro: doc, entries });
  }

  /**
   * The class at the top of those that a class extends, if it extends one.
   * @param {Declared} symbol
   * @returns {Type | undefined}
   */
  #rootOf(symbol) {
    if (!(symbol.flags & SymbolFlags.Class)) return undefined;
    const base = this.checker.getDeclaredTypeOfSymbol(symbol).getBaseTypes()?.[0]?.getSymbol();
    if (!base || !(base.flags & SymbolFlags.Class)) return undefined;
    return this.#rootOf(base) ?? this.checker.getDeclaredTypeOfSymbol(base);
  }

  /**
   * A layer, an optimizer or the like is one entry: its constructor, and below that the methods with comments of their own.
   * @param {string} name
   * @param {Declared} symbol
   * @returns {Entry}
   */
  #subclass(name, symbol) {
    const root = this.#rootOf(symbol);
    const isOwn = (/** @type {Declared} */ member) => {
      const inherited = root?.getProperty(member.name);
      return this.#doc(member) !== (inherited ? this.#doc(inherited) : "");
    };
    const members = this.checker.getDeclaredTypeOfSymbol(symbol).getProperties().filter(isPublic).filter(isOwn);
    const [made, ...statics] = this.#statics(name, symbol);
    const fields = [...statics, ...members.map((member) => this.#value(member.name, member))];
    return { name, forms: made?.forms ?? [name], doc: this.#doc(symbol), fields };
  }

  /**
   * A class's static members, and its constructor if it declares a public one.
   * @param {string} name
   * @param {Declared} symbol
   * @returns {Entry[]}
   */
  #statics(name, symbol) {
    const type = this.checker.getTypeOfSymbol(symbol);
    const forms = type
      .getConstructSignatures()
      .filter(({ declaration }) => declaration && !isHidden(declaration.resolve()))
      .flatMap((signature) => this.signatures.ofConstructor(signature).map((call) => `new ${name}${call}`));
    const statics = type.getProperties().filter((member) => member.name !== "prototype" && isPublic(member));
    return [
      ...(forms.length > 0 ? [{ name: "", forms, doc: "Makes one." }] : []),
      ...statics.map((member) => this.#value(`${name}.${member.name}`, member)),
    ];
  }

  /**
   * The members that a mapped type makes have no comments of their own.
   * @param {string} owner
   * @param {Declared} member
   * @returns {Entry}
   */
  #member(owner, member) {
    const { name } = member;
    if (!(member.checkFlags & CheckFlags.Mapped)) return this.#value(name, member);
    if (owner === "Tensor") return this.#tensorMethod(name);
    const source = (owner === "NdArray" && this.methods.get(name)) || undefined;
    if (!source) return this.#value(name, member);
    const same = [name, source.name].find((key) => this.functions.get(key)?.id === source.id);
    if (same === name) return { name, forms: [name], doc: "The `np` function of the same name." };
    return { ...this.#value(name, source, 1), ...(same && { doc: `The same as \`np.${same}\`.` }) };
  }

  /**
   * A member's entry for someone who sees no other: a method has its function's signature and comment.
   * @param {string} owner
   * @param {Declared} member
   * @returns {Entry}
   */
  standalone(owner, member) {
    const { name } = member;
    const symbol = member.flags & SymbolFlags.Alias ? this.checker.getAliasedSymbol(member) : member;
    if (symbol.flags & SymbolFlags.Module) return { name, forms: [name], doc: this.#doc(symbol) };
    if (symbol.flags & SymbolFlags.Class) {
      const made = this.#statics(name, symbol).find((entry) => entry.name === "");
      return { name, forms: made?.forms ?? [name], doc: this.#doc(symbol) };
    }
    const source = member.checkFlags & CheckFlags.Mapped ? this.#functionBehind(owner, name) : undefined;
    return source ? this.#value(name, source, 1) : this.#value(name, symbol);
  }

  /**
   * @param {string} owner
   * @param {string} method
   */
  #functionBehind(owner, method) {
    if (owner === "NdArray") return this.methods.get(method);
    return this.tensorMethods.get(method) ?? this.torch.get(method) ?? this.torch.get(method.replace(/_$/, ""));
  }

  /**
   * @param {string} name
   * @returns {Entry}
   */
  #tensorMethod(name) {
    const own = this.tensorMethods.get(name);
    if (own) return this.#value(name, own, 1);
    const doc = name.endsWith("_")
      ? "The `torch` function of the same name without the underscore, in place."
      : "The `torch` function of the same name.";
    return { name, forms: [name], doc };
  }
}

/** @param {object | undefined} node */
function isHidden(node) {
  const { modifierFlags = 0 } = /** @type {{ modifierFlags?: number }} */ (node ?? {});
  return (modifierFlags & ModifierFlags.NonPublicAccessibilityModifier) !== 0;
}

/**
 * Members under symbols are left to the manual.
 * @param {Declared} member
 */
export function isPublic(member) {
  return /^[a-z]/i.test(member.name) && !isHidden(member.valueDeclaration?.resolve());
}

/**
 * A module's exports in alphabetical order, followed to their declarations.
 * @param {Checker} checker
 * @param {Declared} module
 * @returns {Map<string, Declared>}
 */
function exportsOf(checker, module) {
  const symbols = checker.getExportsOfModule(module).toSorted((a, b) => alphabetical(a.name, b.name));
  return new Map(
    symbols.map((symbol) => [
      symbol.name,
      symbol.flags & SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol,
    ]),
  );
}

/**
 * Reads the built declarations, from which everything internal has been stripped.
 * @template Result
 * @param {(reader: Reader, module: (name: string) => Declared) => Result} read
 */
export function readDeclarations(read) {
  /** @param {string} name */
  const pathOf = (name) => join(root, `dist/types/${name}.d.ts`);
  const api = new API({ cwd: root });
  try {
    const entries = ["index", "fetch", "torch/index"].map(pathOf);
    const { checker } = api.createProgram(entries, { strict: true, types: [] }).getProject();
    /** @param {string} name */
    const module = (name) => /** @type {Declared} */ (checker.getSymbolOfSourceFile(pathOf(name)));
    /** @param {string} name */
    const exported = (name) => exportsOf(checker, module(name));
    const methods = /** @type {const} */ ([exported("method-list"), exported("torch/only-methods")]);
    return read(new Reader(checker, exported("index"), ...methods, exported("torch/index")), module);
  } finally {
    api.close();
  }
}

/** @returns {Section[]} */
export function readSections() {
  return readDeclarations((reader, module) => [
    ...reader.module("np", module("index"), familyOf),
    ...reader.classes.splice(0),
    ...reader.module("numlane/fetch", module("fetch")),
    ...reader.module("numlane/torch", module("torch/index")),
    ...reader.classes,
    { title: "Types", entries: reader.types.sort((a, b) => alphabetical(a.name, b.name)) },
  ]);
}
