// Follows the package's exports to every type that they lead to, for the playground's completion.
import { TypeFlags } from "typescript/sync";
import { isPublic, readDeclarations } from "./sections.js";

/** @import { Signature, Symbol as Declared, Type, TypeReference } from "typescript/sync" */
/** @import { MemberNode, TypeGraph, TypeNode, Union } from "../../www/code/completion/graph.js" */
/** @import { Reader } from "./sections.js" */

const PRIMITIVES = new Map([
  [TypeFlags.NumberLike, "Number"],
  [TypeFlags.StringLike, "String"],
]);

/** @param {Declared | undefined} symbol */
const isOurs = (symbol) => symbol?.declarations[0]?.path.includes("/dist/types/") ?? true;

/** @template Item */
class Table {
  /** @type {Item[]} */
  items = [];
  /** @type {Map<string | number, number>} */
  #positions = new Map();

  /**
   * The position of the item for `key`. It is taken before `make` runs, so an item can lead back to itself.
   * @param {string | number} key
   * @param {() => Item} make
   */
  positionOf(key, make) {
    let position = this.#positions.get(key);
    if (position === undefined) {
      position = this.#positions.size;
      this.#positions.set(key, position);
      this.items[position] = make();
    }
    return position;
  }
}

class Walker {
  /** @type {Table<TypeNode>} */
  types = new Table();
  /** @type {Table<MemberNode>} */
  members = new Table();

  /** @param {Reader} reader */
  constructor(reader) {
    this.reader = reader;
    this.checker = reader.checker;
  }

  /**
   * @param {Type | undefined} type
   * @returns {Union}
   */
  unionOf(type) {
    if (!type) return [];
    if (type.isUnionType()) return [...new Set(type.getTypes().flatMap((one) => this.unionOf(one)))];
    if (type.isObjectType() || type.isIntersectionType()) {
      return [this.types.positionOf(type.id, () => this.#nodeOf(type))];
    }
    const usual = type.isTypeParameter() && this.checker.getDefaultFromTypeParameter(type);
    if (usual) return this.unionOf(usual);
    for (const [flags, builtin] of PRIMITIVES) if (type.flags & flags) return this.#leaf({ builtin });
    // Gradients, and what a compiled or mapped function gives, are arrays if the arguments are.
    return type.flags & TypeFlags.Instantiable ? this.#leaf({ like: "argument" }) : [];
  }

  /** @param {TypeNode} node */
  #leaf(node) {
    return [this.types.positionOf(JSON.stringify(node), () => node)];
  }

  /**
   * @param {Type} type
   * @returns {TypeNode}
   */
  #nodeOf(type) {
    const symbol = type.getSymbol();
    const held = type.isTypeReference() ? this.checker.getTypeArguments(/** @type {TypeReference} */ (type)) : [];
    if (type.isTupleType()) return { builtin: "Array", items: held.map((item) => this.unionOf(item)) };
    if (symbol?.name === "Promise") return { builtin: "Promise", awaited: this.unionOf(held[0]) };
    if (symbol?.name.endsWith("Array") && !isOurs(symbol)) {
      const isList = /^(Readonly)?Array$/.test(symbol.name);
      return isList ? { builtin: "Array", item: this.unionOf(held[0]) } : { builtin: symbol.name };
    }
    // A type with no name of its own, such as a Record, is ours wherever it was declared.
    if (symbol && !isOurs(symbol) && !symbol.name.startsWith("__")) return { builtin: symbol.name };

    const calls = [...type.getCallSignatures(), ...type.getConstructSignatures()];
    const result = [...new Set(calls.flatMap((call) => this.#resultOf(call)))];
    const properties = type.getProperties().filter((member) => isPublic(member) && member.name !== "prototype");
    const members = properties.map((member) => [member.name, this.#memberOf(symbol?.name ?? "", member)]);
    // Looping over an array or a tensor gives its rows.
    const isArray = symbol?.name === "NdArray" || symbol?.name === "Tensor";
    const item = this.unionOf(isArray ? type : this.checker.getIndexInfosOfType(type)[0]?.valueType);
    return {
      ...(members.length > 0 && { members: Object.fromEntries(members) }),
      ...(result.length > 0 && { result }),
      ...(item.length > 0 && { item }),
    };
  }

  /** @param {Signature} call */
  #resultOf(call) {
    const returned = call.getReturnType();
    const isPromise = returned.isTypeReference() && returned.getSymbol()?.name === "Promise";
    const value = isPromise ? this.checker.getTypeArguments(returned)[0] : returned;
    const first = value?.isTypeParameter() && call.getParameters()[0];
    const callback = first ? this.checker.getTypeOfSymbol(first).getCallSignatures()[0] : undefined;
    if (!callback || callback.getReturnType().id !== value?.id) return this.unionOf(returned);
    const result = this.#leaf({ like: "result" });
    return isPromise ? this.#leaf({ builtin: "Promise", awaited: result }) : result;
  }

  /**
   * @param {string} owner
   * @param {Declared} member
   */
  #memberOf(owner, member) {
    return this.members.positionOf(member.id, () => {
      const { forms, doc } = this.reader.standalone(owner, member);
      return { forms, doc, type: this.unionOf(this.checker.getTypeOfSymbol(member)) };
    });
  }
}

/** @returns {TypeGraph} */
export function readTypeGraph() {
  return readDeclarations((reader, module) => {
    const walker = new Walker(reader);
    /** @param {string} name */
    const typeOf = (name) => walker.unionOf(reader.checker.getTypeOfSymbol(module(name)));
    const modules = { numlane: typeOf("index"), "numlane/torch": typeOf("torch/index") };
    return { modules, types: walker.types.items, members: walker.members.items };
  });
}
