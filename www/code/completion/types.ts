// What completion knows of a value: its members, and what calling, indexing or awaiting it gives.

import type { Described } from "../../page/definition.js";
import type { TypeGraph, Union } from "./graph.js";

/** Each part is worked out only when it is asked for. A list of types is a union, and an empty one is unknown. */
export interface Type {
  members?(): Map<string, Member>;
  result?(args: Lazy[]): Type[];
  /** An element of a list, at `index` if that is known. */
  item?(index?: number): Type[];
  awaited?(): Type[];
  /** Whether it is one of JavaScript's own. */
  isBuiltin?: boolean;
}

export type Lazy = () => Type[];

export interface Member extends Partial<Described> {
  type: Lazy;
}

export const resultOf = (types: Type[], args: Lazy[] = []): Type[] =>
  types.flatMap((type) => type.result?.(args) ?? []);

export const itemOf = (types: Type[], index?: number): Type[] => types.flatMap((type) => type.item?.(index) ?? []);

export const memberOf = (types: Type[], name: string): Member | undefined =>
  types.map((type) => type.members?.().get(name)).find(Boolean);

/** The type of `value.name`. A record has no known keys, so any name gives the type of its values. */
export const propertyOf = (types: Type[], name: string): Type[] =>
  memberOf(types, name)?.type() ?? itemOf(types.filter((type) => !type.members));

/** The kind of array that a module works on. */
export const arrayOf = (module: Type[]): Type[] => resultOf(memberOf(module, "zeros")?.type() ?? []);

/** The members to offer. If a value may be an array or a JavaScript list, only the array's are offered. */
export function membersOf(types: Type[]): Map<string, Member> {
  const ours = types.filter((type) => !type.isBuiltin);
  return new Map((ours.length > 0 ? ours : types).toReversed().flatMap((type) => [...(type.members?.() ?? [])]));
}

const globals = globalThis as unknown as Record<string, { prototype?: object } | undefined>;

function namesIn(object: object | null | undefined): string[] {
  if (!object || object === Object.prototype || object === Function.prototype) return [];
  return [...Object.getOwnPropertyNames(object), ...namesIn(Object.getPrototypeOf(object))];
}

function reflected(object: object | undefined, typeOf: (name: string) => Type[] = () => []): Type {
  const names = (): string[] => namesIn(object).filter((name) => name !== "constructor" && name !== "prototype");
  return { isBuiltin: true, members: () => new Map(names().map((name) => [name, { type: () => typeOf(name) }])) };
}

/** An instance of one of JavaScript's classes. */
export const instanceOf = (className: string): Type => reflected(globals[className]?.prototype);

/** A global such as `Math` or `Float32Array`. */
export function globalNamed(name: string): Type[] {
  if (!/^([A-Z]|(console|performance)$)/.test(name) || !(name in globals)) return [];
  return [{ ...reflected(globals[name]), result: () => [instanceOf(name)] }];
}

export function listOf(item: (index?: number) => Type[]): Type {
  const resultOfMethod = (name: string, [callback]: Lazy[]): Type[] => {
    if (["at", "find", "pop", "shift"].includes(name)) return item();
    if (["concat", "filter", "slice", "toReversed", "toSorted"].includes(name)) return [listOf(() => item())];
    return name === "map" ? [listOf(() => resultOf(callback?.() ?? [], [() => item()]))] : [];
  };
  return { ...reflected(Array.prototype, (name) => [{ result: (args) => resultOfMethod(name, args) }]), item };
}

/** The types of the package's modules. */
export class Library {
  readonly #graph: TypeGraph;

  constructor(graph: TypeGraph) {
    this.#graph = graph;
  }

  module(name: string): Type[] {
    return Object.hasOwn(this.#graph.modules, name) ? this.#typesOf(this.#graph.modules[name]) : [];
  }

  /** `args` are those of the call that gave the value. */
  #typesOf(union: Union = [], args: Lazy[] = []): Type[] {
    return union.flatMap((position): Type[] => {
      const { members, result, items, item, awaited, builtin, like } = this.#graph.types[position] ?? {};
      if (like) return like === "argument" ? (args[0]?.() ?? []) : resultOf(args[0]?.() ?? []);
      const itemAt = (index?: number): Type[] =>
        this.#typesOf(item ?? (index === undefined ? items?.flat() : items?.[index]), args);
      if (builtin === "Array") return [listOf(itemAt)];
      if (builtin) return [{ ...instanceOf(builtin), awaited: awaited && (() => this.#typesOf(awaited, args)) }];
      const named = (): [string, Member][] =>
        Object.entries(members ?? {}).map(([name, at]) => [name, this.#member(at)]);
      return [
        { members: members && (() => new Map(named())), result: (given) => this.#typesOf(result, given), item: itemAt },
      ];
    });
  }

  #member(position: number): Member {
    const member = this.#graph.members[position];
    return { ...member, type: () => this.#typesOf(member?.type) };
  }
}
