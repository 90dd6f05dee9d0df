// Works out the type of an expression in the editor, by following it back to the package's types.

import type { Text } from "@codemirror/state";
import type { SyntaxNode } from "@lezer/common";
import { ancestorsOf, definitionsIn, FUNCTIONS, findAll, initializerOf, partsOf, positionOf } from "./syntax.js";
import {
  arrayOf,
  globalNamed,
  instanceOf,
  itemOf,
  type Lazy,
  type Library,
  listOf,
  type Member,
  memberOf,
  propertyOf,
  resultOf,
  type Type,
} from "./types.js";

/** Limits on one search, so that it ends even if definitions are circular or branch very often. */
const DEEPEST = 150;
const MOST_STEPS = 2000;

const LIST_CALLBACKS = ["every", "filter", "find", "flatMap", "forEach", "map", "some"];

type Node = SyntaxNode | null | undefined;

/** Make a new one for each completion or tooltip, since its step count and its cache are never reset. */
export class Inference {
  readonly #library: Library;
  readonly #text: Text;
  /** The arguments of the calls that are being followed, by where the function starts. */
  readonly #calls = new Map<number, Lazy[]>();
  /** The positions of the definitions that are being followed. Meeting one again means a cycle. */
  readonly #pending = new Set<number>();
  /** The definitions in each scope, by name. Without this, every use of a name would walk the whole text again. */
  readonly #scopes = new Map<string, Map<string, SyntaxNode>>();
  #depth = 0;
  #steps = 0;

  constructor(library: Library, text: Text) {
    this.#library = library;
    this.#text = text;
  }

  typeOf(node: Node): Type[] {
    if (!node || this.#depth > DEEPEST || ++this.#steps > MOST_STEPS) return [];
    this.#depth++;
    const types = this.#expression(node);
    this.#depth--;
    return types;
  }

  /** The member that a name stands for: the one after a dot, or one that was imported or destructured. */
  memberAt(name: SyntaxNode): Member | undefined {
    if (name.name === "PropertyName") return memberOf(this.typeOf(name.parent?.firstChild), this.#textOf(name));
    const definition = this.#definitionOf(name);
    return definition && this.#memberBoundTo(definition);
  }

  #textOf(node: Node): string {
    return node ? this.#text.sliceString(node.from, node.to) : "";
  }

  #expression(node: SyntaxNode): Type[] {
    const parts = partsOf(node);
    const [first, last] = [parts[0], parts.at(-1)];
    if (FUNCTIONS.includes(node.name)) return [{ result: (args) => this.#returnedBy(node, args) }];
    switch (node.name) {
      case "VariableName":
      case "PropertyDefinition":
        return this.#variable(node);
      case "MemberExpression":
        if (last?.name === "PropertyName") return propertyOf(this.typeOf(first), this.#textOf(last));
        return itemOf(this.typeOf(first), last?.name === "Number" ? Number(this.#textOf(last)) : undefined);
      case "CallExpression":
      case "NewExpression":
        return resultOf(this.typeOf(first), this.#argumentsOf(node));
      case "AwaitExpression":
        return this.typeOf(last).flatMap((type) => type.awaited?.() ?? [type]);
      case "ParenthesizedExpression":
      case "AssignmentExpression":
        return this.typeOf(last);
      case "ConditionalExpression":
        return parts.slice(1).flatMap((branch) => this.typeOf(branch));
      case "BinaryExpression":
        return node.getChild("LogicOp") ? parts.flatMap((side) => this.typeOf(side)) : [];
      case "DynamicImport":
        return this.#library.module(this.#textOf(first).slice(1, -1));
      case "ArrayExpression":
        return [listOf((index) => this.typeOf(parts[index ?? 0]))];
      case "ObjectExpression":
        return [{ members: () => this.#fields(parts) }];
      case "this":
        return this.#instance(ancestorsOf(node).find(({ name }) => name === "ClassBody")?.parent);
      case "String":
      case "TemplateString":
        return [instanceOf("String")];
      case "Number":
        return [instanceOf("Number")];
      default:
        return [];
    }
  }

  #argumentsOf(call: SyntaxNode): Lazy[] {
    return partsOf(call.getChild("ArgList")).map((argument) => () => this.typeOf(argument));
  }

  /** The properties of an object literal, or the fields and methods of a class. */
  #fields(properties: SyntaxNode[]): Map<string, Member> {
    const named = properties.filter((property) => property.getChild("PropertyDefinition"));
    return new Map(
      named.map((property) => {
        const isMethod = property.getChild("ParamList") !== null;
        const method: Type = { result: (args) => this.#returnedBy(property, args) };
        const type = (): Type[] => (isMethod ? [method] : this.typeOf(partsOf(property).at(-1)));
        return [this.#textOf(property.getChild("PropertyDefinition")), { type }];
      }),
    );
  }

  /** An instance of a class that the code declares. */
  #instance(declaration: Node): Type[] {
    const body = declaration?.getChild("ClassBody");
    if (!body) return [];
    const members = (): Map<string, Member> => {
      const fields = this.#fields(partsOf(body));
      fields.delete("constructor");
      for (const assignment of findAll(body, "AssignmentExpression").reverse()) {
        const name = /^this\.([\w$]+)$/.exec(this.#textOf(assignment.firstChild))?.[1];
        if (name) fields.set(name, { type: () => this.typeOf(assignment) });
      }
      return fields;
    };
    return [{ members }, ...resultOf(this.typeOf(declaration?.getChild("extends")?.nextSibling))];
  }

  #returnedBy(fn: SyntaxNode, args: Lazy[]): Type[] {
    const body = partsOf(fn).at(-1);
    if (!body || this.#calls.has(fn.from)) return [];
    const results = body.name === "Block" ? findAll(body, "ReturnStatement", FUNCTIONS).flatMap(partsOf) : [body];
    this.#calls.set(fn.from, args);
    const types = results.flatMap((result) => this.typeOf(result));
    this.#calls.delete(fn.from);
    return types;
  }

  #namesIn(scope: SyntaxNode): Map<string, SyntaxNode> {
    const key = `${scope.name} ${scope.from}`;
    let names = this.#scopes.get(key);
    if (!names) {
      // Reversed, so that the first definition of a name wins.
      const definitions = definitionsIn(scope).reverse();
      names = new Map(definitions.map((definition) => [this.#textOf(definition), definition]));
      this.#scopes.set(key, names);
    }
    return names;
  }

  #definitionOf(use: SyntaxNode): SyntaxNode | undefined {
    const name = this.#textOf(use);
    for (const scope of ancestorsOf(use)) {
      const found = this.#namesIn(scope).get(name);
      if (found) return found;
    }
    return undefined;
  }

  /** The places where a variable is named after its definition. */
  #usesOf(definition: SyntaxNode): SyntaxNode[] {
    const [name, script] = [this.#textOf(definition), ancestorsOf(definition).at(-1) ?? definition];
    const isSame = (use: SyntaxNode): boolean => this.#definitionOf(use)?.from === definition.from;
    return findAll(script, "VariableName").filter((use) => this.#textOf(use) === name && isSame(use));
  }

  #variable(use: SyntaxNode): Type[] {
    const definition = this.#definitionOf(use);
    if (!definition)
      return this.#textOf(use) === "np" ? this.#library.module("numlane") : globalNamed(this.#textOf(use));
    if (this.#pending.has(definition.from)) return [];
    this.#pending.add(definition.from);
    let types = this.#boundTo(definition);
    // `let x;` and `let x = 0;` often get their arrays later.
    if (types.every((type) => type.isBuiltin)) types = [...types, ...this.#storedIn(definition)];
    this.#pending.delete(definition.from);
    return types;
  }

  /** What is assigned to a variable, or pushed onto it. */
  #storedIn(definition: SyntaxNode): Type[] {
    return this.#usesOf(definition).flatMap((use) => {
      const { parent } = use;
      if (parent?.name === "AssignmentExpression" && parent.from === use.from) return this.typeOf(parent);
      const isPush = parent?.name === "MemberExpression" && this.#textOf(parent.lastChild) === "push";
      return isPush ? [listOf(() => this.typeOf(partsOf(parent.parent?.getChild("ArgList"))[0]))] : [];
    });
  }

  /** The type of what a declaration gives to a name or to a pattern. */
  #boundTo(target: SyntaxNode): Type[] {
    const { parent } = target;
    switch (parent?.name) {
      case "VariableDeclaration":
        return this.typeOf(initializerOf(target));
      case "FunctionDeclaration":
        return this.typeOf(parent);
      case "ClassDeclaration":
        return [{ result: () => this.#instance(parent) }];
      case "ImportDeclaration":
        return this.#importedBy(parent);
      case "ImportGroup":
        return this.#memberBoundTo(target)?.type() ?? [];
      case "PatternProperty":
        return parent.parent ? propertyOf(this.#boundTo(parent.parent), this.#textOf(parent.firstChild)) : [];
      case "ArrayPattern": {
        const list = this.#boundTo(parent);
        return target.prevSibling?.name === "Spread" ? [listOf(() => itemOf(list))] : itemOf(list, positionOf(target));
      }
      case "ForOfSpec":
        return itemOf(this.typeOf(partsOf(parent).at(-1)));
      case "ParamList":
        return [...this.typeOf(initializerOf(target)), ...this.#passedTo(parent.parent, positionOf(target))];
      default:
        return [];
    }
  }

  #importedBy(declaration: Node): Type[] {
    return this.#library.module(this.#textOf(declaration?.getChild("String")).slice(1, -1));
  }

  #memberBoundTo(definition: SyntaxNode): Member | undefined {
    const { parent, prevSibling } = definition;
    if (parent?.name === "PatternProperty" && parent.parent) {
      return memberOf(this.#boundTo(parent.parent), this.#textOf(parent.firstChild));
    }
    if (parent?.name !== "ImportGroup") return undefined;
    const exported = prevSibling?.name === "as" ? prevSibling.prevSibling : definition;
    return memberOf(this.#importedBy(parent.parent), this.#textOf(exported));
  }

  /** What a function's parameter gets: in the call that is being followed, or else wherever the function is used. */
  #passedTo(fn: Node, position: number): Type[] {
    if (!fn) return [];
    const given = this.#calls.get(fn.from)?.[position]?.() ?? [];
    if (given.length > 0) return given;
    const name = fn.name === "FunctionDeclaration" ? fn.getChild("VariableDefinition") : fn.prevSibling?.prevSibling;
    const isNamed = name?.name === "VariableDefinition";
    return (isNamed ? this.#usesOf(name) : [fn]).flatMap(({ parent }) => {
      if (parent?.name === "CallExpression") return this.#argumentsOf(parent)[position]?.() ?? [];
      return parent?.name === "ArgList" ? this.#passedBy(parent.parent?.firstChild, position) : [];
    });
  }

  /** What a callback gets from `callee`: a list's elements, or the arrays of a function such as `np.grad`. */
  #passedBy(callee: Node, position: number): Type[] {
    const [owner, method] = partsOf(callee);
    const [types, name] = [this.typeOf(owner), this.#textOf(method)];
    if (LIST_CALLBACKS.includes(name)) return position === 0 ? itemOf(types) : [];
    return arrayOf(types);
  }
}
