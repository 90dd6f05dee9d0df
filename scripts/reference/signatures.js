// Writes a function's type as people write a call: `(a, axis?, { out })`.
import { isParameterDeclaration, isTypeReferenceNode } from "typescript/ast/is";
import { ElementFlags, TypeFormatFlags } from "typescript/sync";

/** @import { Checker, Signature, Type, TypeReference } from "typescript/sync" */
/** @typedef {{ name: string, type: Type | undefined, kind: "required" | "optional" | "rest" | "named" }} Parameter */

/** The dtypes are more than this, and too many to list at every function. */
const MOST_CHOICES = 12;

/** @param {Type} type */
const alternatives = (type) => (type.isUnionType() ? type.getTypes() : [type]);

/** @param {Type} type */
const isBag = (type) => type.isObjectType() || type.isIntersectionType();

/** @param {Type} type */
const isFn = (type) => /^(Tensor)?Fn$/.test(type.getAliasSymbol()?.name ?? "");

/** Prints the types of one project. */
export class Signatures {
  /**
   * @param {Checker} checker
   * @param {Map<string, Type>} aliases Long unions, whose names the declarations have lost.
   */
  constructor(checker, aliases) {
    this.checker = checker;
    this.aliases = [...aliases].map(([name, type]) => ({ name, text: this.inFull(type, true) }));
  }

  /**
   * @param {Type} type
   * @param {boolean} [expanded] Whether to spell out the type's own name.
   */
  inFull(type, expanded = false) {
    const flags = TypeFormatFlags.NoTruncation | TypeFormatFlags.UseAliasDefinedOutsideCurrentScope;
    const text = this.checker.typeToString(type, undefined, expanded ? flags | TypeFormatFlags.InTypeAlias : flags);
    return text.replace(/<ArrayBuffer(Like)?>/g, "");
  }

  /** @param {Type} type */
  inShort(type) {
    return this.aliases.reduce((shown, { name, text }) => shown.replaceAll(text, name), this.inFull(type));
  }

  /**
   * The ways to call a function: none, if `type` is not one.
   * @param {Type} type
   * @param {number} [skipped] How many leading parameters to leave out.
   */
  of(type, skipped = 0) {
    const calls = type.getCallSignatures().flatMap((signature) => {
      const lists = isFn(type) ? [this.#defined(type)] : this.#declared(signature);
      const returned = signature.getReturnType();
      const result = returned.getCallSignatures().length > 0 ? "Function" : this.inShort(returned);
      return lists.map((list) => `(${this.#show(list.slice(skipped))})${result === "NdArray" ? "" : `: ${result}`}`);
    });
    // A call that is another without its options adds nothing.
    const implied = calls.map((call) => call.replace(/(, )?\{[^}]*\}\)/, ")")).filter((call, i) => call !== calls[i]);
    return [...new Set(calls)].filter((call) => !implied.includes(call));
  }

  /** @param {Signature} signature */
  ofConstructor(signature) {
    return this.#declared(signature).map((list) => `(${this.#show(list)})`);
  }

  /** @param {Type | undefined} tuple */
  #elements(tuple) {
    return this.checker.getTypeArguments(/** @type {TypeReference} */ (tuple));
  }

  /**
   * The signature of an `Fn` has lost the names that `define` was given, but its type arguments have them.
   * @param {Type} type
   * @returns {Parameter[]}
   */
  #defined(type) {
    const [names, types] = type.getAliasTypeArguments();
    const parameterTypes = this.#elements(types);
    /** @type {Parameter[]} */
    const list = this.#elements(names).map((literal, i) => {
      const written = literal.isStringLiteralType() ? literal.value : "";
      const kind = written.startsWith("*") ? "named" : written.endsWith("?") ? "optional" : "required";
      return { name: written.replace(/[*?]/, ""), type: parameterTypes[i], kind };
    });
    const takesTensor = type.getAliasSymbol()?.name === "TensorFn";
    return takesTensor ? [{ name: "input", type: undefined, kind: "required" }, ...list] : list;
  }

  /**
   * The `Fn` that a method declared as `(...args: Arguments<typeof fn>)` passes its state and then its arguments to.
   * With `Parameters` in place of `Arguments`, it passes no state.
   * @param {Signature} signature
   */
  #forwardedTo(signature) {
    const node = signature.getParameters()[0]?.valueDeclaration?.resolve();
    const written = node && isParameterDeclaration(node) && node.dotDotDotToken && node.type;
    const argument = written && isTypeReferenceNode(written) && written.typeArguments?.[0];
    const type = argument ? this.checker.getTypeFromTypeNode(argument) : undefined;
    if (!written || !type || !isFn(type)) return undefined;
    return { type, skipped: written.getText().startsWith("Parameters<") ? 0 : 1 };
  }

  /**
   * One list for each alternative of a rest parameter.
   * @param {Signature} signature
   * @returns {Parameter[][]}
   */
  #declared(signature) {
    const forwarded = this.#forwardedTo(signature);
    if (forwarded) return [this.#defined(forwarded.type).slice(forwarded.skipped)];
    /** @type {Parameter[]} */
    const list = signature.getParameters().map((symbol) => {
      const node = /** @type {import("typescript/ast").ParameterDeclaration} */ (symbol.valueDeclaration?.resolve());
      const kind = node?.dotDotDotToken ? "rest" : node?.questionToken ? "optional" : "required";
      return { name: symbol.name, type: this.checker.getTypeOfSymbol(symbol), kind };
    });
    const rest = list.at(-1);
    if (!signature.hasRestParameter || !rest?.type) return [list];
    return alternatives(rest.type).map((type) => [...list.slice(0, -1), ...this.#spread(rest.name, type)]);
  }

  /**
   * @param {string} name Of a rest parameter.
   * @param {Type} type
   * @returns {Parameter[]}
   */
  #spread(name, type) {
    if (!type.isTupleType()) return [{ name, type, kind: "rest" }];
    const { elementFlags, labeledElementDeclarations } = type.getTarget();
    const types = this.#elements(type);
    return elementFlags.map((flags, i) => ({
      name:
        labeledElementDeclarations?.[i]?.resolve()?.name.getText() ??
        (/Options$/.test(types[i]?.getSymbol()?.name ?? "") ? "options" : name),
      type: types[i],
      kind: flags & ElementFlags.Variable ? "rest" : flags & ElementFlags.Optional ? "optional" : "required",
    }));
  }

  /**
   * The keys of an options object, as parameters.
   * @param {Parameter} parameter
   * @returns {Parameter[]}
   */
  #opened(parameter) {
    const bag = parameter.type && alternatives(parameter.type).find(isBag);
    if (parameter.name !== "options" || !bag) return [parameter];
    return bag
      .getProperties()
      .map((key) => ({ name: key.name, type: this.checker.getTypeOfSymbol(key), kind: "named" }));
  }

  /** @param {Parameter[]} list */
  #show(list) {
    const parameters = list.flatMap((parameter) => this.#opened(parameter));
    const positional = parameters.filter(({ kind }) => kind !== "named");
    const named = parameters.filter(({ name, kind }) => kind === "named" && !positional.some((p) => p.name === name));
    const bag = named.length > 0 ? [`{ ${named.map(showParameter).join(", ")} }`] : [];
    return [...positional.map(showParameter), ...bag].join(", ");
  }
}

/**
 * The name, and the values if it takes one of a few strings, or the one boolean that picks an overload.
 * @param {Parameter} parameter
 */
function showParameter({ name, type, kind }) {
  const choices = type ? alternatives(type.getNonNullableType()) : [];
  const words = choices.flatMap((choice) => (choice.isStringLiteralType() ? [`"${choice.value}"`] : []));
  // Every elementwise function has `casting`, whose values are listed once, among the types.
  const listed =
    name !== "casting" && words.length > 0 && words.length === choices.length && words.length <= MOST_CHOICES;
  const written = kind === "rest" ? `...${name}` : kind === "optional" ? `${name}?` : name;
  const [only] = choices;
  if (choices.length === 1 && only?.isBooleanLiteralType()) return `${written}: ${only.value}`;
  return listed ? `${written}: ${words.join(" | ")}` : written;
}
