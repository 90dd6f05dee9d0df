// Parses Python's expressions and assignments, by recursive descent.

import { Complex } from "../core/values.js";
import { mistake } from "./mistakes.js";
import { fitsInteger, INTEGER_LIMIT } from "./scalars.js";
import type { Expression, Form, Statement } from "./syntax.js";
import { type Token, tokenize } from "./tokens.js";
import { ELLIPSIS, Float, type Value } from "./values.js";

/** These limits keep the parser, and each walk over its tree, well within the engine's stack. */
const MOST_NESTING = 100;
const MOST_DEPTH = 1000;

/** The operators that group from the left, from the loosest to the tightest. */
const LEVELS = ["|", "^", "&", "<< >>", "+ -", "* / // % @"];
const PRECEDENCE = new Map(LEVELS.flatMap((level, i) => level.split(" ").map((symbol) => [symbol, i])));
const COMPARISONS = ["<", "<=", ">", ">=", "==", "!=", "is"];
const UPDATES = [...PRECEDENCE.keys(), "**"].map((symbol) => `${symbol}=`);
/** What can follow a trailing comma, or a part of a slice that is left out. */
const CLOSERS = [")", "]", ",", ":", "=", ";", "\n", ""];

const CONSTANTS = new Map<string, Value>([
  ["None", null],
  ["True", true],
  ["False", false],
  ["...", ELLIPSIS],
]);

class Parser {
  private readonly tokens: Token[];
  private position = 0;
  private nesting = 0;
  /** Every name that stands for a value, and the position of its first use. */
  readonly names = new Map<string, number>();

  constructor(private readonly text: string) {
    this.tokens = tokenize(text);
  }

  private get token(): Token {
    return this.tokens[this.position];
  }

  private fail(message: string, at = this.token.at): never {
    throw mistake(SyntaxError, message, this.text, at);
  }

  private failExpecting(wanted: string): never {
    const { kind, text } = this.token;
    const found = kind === "end" ? "the end" : text === "\n" ? "the end of the line" : `"${text.slice(0, 40)}"`;
    this.fail(`expected ${wanted}, but found ${found}`);
  }

  private isAt(...texts: string[]): boolean {
    return texts.includes(this.token.text);
  }

  /** Moves past the next token and gives it, if it is one of these. */
  private accept(...texts: string[]): Token | undefined {
    return this.isAt(...texts) ? this.tokens[this.position++] : undefined;
  }

  private require(text: string): void {
    if (!this.accept(text)) this.failExpecting(`"${text}"`);
  }

  private node(at: number, form: Form, children: readonly Expression[] = []): Expression {
    const depth = 1 + children.reduce((deepest, child) => Math.max(deepest, child.depth), 0);
    if (depth > MOST_DEPTH)
      this.fail(`over the limit of ${MOST_DEPTH} operations in a chain; split it into statements`, at);
    return { ...form, at, depth };
  }

  private nested<T>(parse: () => T): T {
    if (++this.nesting > MOST_NESTING) this.fail(`over the limit of ${MOST_NESTING} levels of nesting`);
    const result = parse();
    this.nesting--;
    return result;
  }

  statements(): Statement[] {
    const statements: Statement[] = [];
    while (this.token.kind !== "end") {
      if (this.accept(";", "\n")) continue;
      if (this.accept("import")) this.skipImport();
      else statements.push(this.statement());
      if (!this.isAt(";", "\n", "")) this.failExpecting("an operator or the end of the statement");
    }
    if (statements.length === 0) this.failExpecting("an expression");
    return statements;
  }

  /** `numpy` and `math` are always available, so importing them does nothing. */
  private skipImport(): void {
    if (!this.accept("numpy", "math")) this.fail("only numpy and math can be imported");
    if (this.accept("as")) this.require("np");
  }

  private statement(): Statement {
    let value = this.bareTuple(() => this.item());
    const update = this.accept(...UPDATES);
    if (update) {
      if (value.kind !== "name" && value.kind !== "subscript")
        this.fail(`only a name or an indexed array can stand before ${update.text}`, value.at);
      const symbol = update.text.slice(0, -1);
      return { kind: "update", at: update.at, target: value, symbol, value: this.bareTuple(() => this.item()) };
    }
    const targets: Expression[] = [];
    while (this.accept("=")) {
      this.checkTarget(value);
      targets.push(value);
      value = this.bareTuple(() => this.item());
    }
    return { kind: "assignment", targets, value };
  }

  private checkTarget(target: Expression): void {
    if (target.kind === "tuple" || target.kind === "list") for (const item of target.items) this.checkTarget(item);
    else if (target.kind !== "name" && target.kind !== "subscript")
      this.fail("only a name or an indexed array can be assigned to; to compare, use ==", target.at);
  }

  /** One item, or a tuple of them if there is a comma. */
  private bareTuple(parseItem: () => Expression): Expression {
    const { at } = this.token;
    const items = [parseItem()];
    if (!this.isAt(","))
      return items[0].kind === "starred" ? this.fail("* needs a tuple, a list or a call", at) : items[0];
    // A colon after a comma starts a slice.
    while (this.accept(",") && (this.isAt(":") || !this.isAt(...CLOSERS))) items.push(parseItem());
    return this.node(at, { kind: "tuple", items }, items);
  }

  private item(): Expression {
    const star = this.accept("*");
    const operand = this.expression();
    return star ? this.node(star.at, { kind: "starred", operand }, [operand]) : operand;
  }

  private expression(): Expression {
    const ifTrue = this.logical("or", () => this.logical("and", () => this.negation()));
    const keyword = this.accept("if");
    if (!keyword) return ifTrue;
    const condition = this.nested(() => this.expression());
    this.require("else");
    const ifFalse = this.nested(() => this.expression());
    return this.node(keyword.at, { kind: "conditional", condition, ifTrue, ifFalse }, [condition, ifTrue, ifFalse]);
  }

  private logical(symbol: string, parseOperand: () => Expression): Expression {
    let left = parseOperand();
    for (let token = this.accept(symbol); token; token = this.accept(symbol)) {
      const right = parseOperand();
      left = this.node(token.at, { kind: "logical", symbol, left, right }, [left, right]);
    }
    return left;
  }

  private prefixed({ at, text }: Token, parseOperand: () => Expression): Expression {
    const operand = this.nested(parseOperand);
    return this.node(at, { kind: "unary", symbol: text, operand }, [operand]);
  }

  private negation(): Expression {
    const keyword = this.accept("not");
    return keyword ? this.prefixed(keyword, () => this.negation()) : this.comparison();
  }

  private comparison(): Expression {
    const [operands, symbols] = [[this.binary(0)], [] as string[]];
    const { at } = this.token;
    for (let token = this.accept(...COMPARISONS); token; token = this.accept(...COMPARISONS)) {
      symbols.push(token.text === "is" && this.accept("not") ? "is not" : token.text);
      operands.push(this.binary(0));
    }
    const [left, right] = operands;
    if (symbols.length === 0) return left;
    if (symbols.length === 1) return this.node(at, { kind: "binary", symbol: symbols[0], left, right }, operands);
    return this.node(at, { kind: "comparison", symbols, operands }, operands);
  }

  /** Takes operators of precedence `loosest` and tighter. */
  private binary(loosest: number): Expression {
    let left = this.signed();
    for (;;) {
      const { at, text: symbol } = this.token;
      const precedence = PRECEDENCE.get(symbol) ?? -1;
      if (precedence < loosest) return left;
      this.position++;
      const right = this.binary(precedence + 1);
      left = this.node(at, { kind: "binary", symbol, left, right }, [left, right]);
    }
  }

  /** `**` is tighter than a sign on its left, and looser than one on its right. */
  private signed(): Expression {
    const sign = this.accept("-", "+", "~");
    if (sign) return this.prefixed(sign, () => this.signed());
    const left = this.postfix();
    const power = this.accept("**");
    if (!power) return left;
    const right = this.nested(() => this.signed());
    return this.node(power.at, { kind: "binary", symbol: "**", left, right }, [left, right]);
  }

  private postfix(): Expression {
    let object = this.atom();
    for (let token = this.accept(".", "[", "("); token; token = this.accept(".", "[", "(")) {
      if (token.text === ".") {
        const { at, text: name } = this.name();
        object = this.node(at, { kind: "attribute", object, name }, [object]);
      } else if (token.text === "[") {
        const index = this.nested(() => this.bareTuple(() => this.indexItem()));
        this.require("]");
        object = this.node(token.at, { kind: "subscript", object, index }, [object, index]);
      } else {
        object = this.call(object);
      }
    }
    return object;
  }

  private name(): Token {
    return this.token.kind === "name" ? this.tokens[this.position++] : this.failExpecting("a name");
  }

  private indexItem(): Expression {
    const { at } = this.token;
    const none = this.node(at, { kind: "literal", value: null });
    const start = this.isAt(":") ? none : this.item();
    if (start.kind === "starred" || !this.accept(":")) return start;
    const part = (): Expression => (this.isAt(...CLOSERS) ? none : this.expression());
    const parts = [start, part(), this.accept(":") ? part() : none];
    return this.node(at, { kind: "slice", parts }, parts);
  }

  /** Items with commas between them, up to and past `closer`. */
  private itemsUntil(closer: string, parseItem: () => Expression): Expression[] {
    const items: Expression[] = [];
    while (!this.accept(closer)) {
      items.push(this.nested(parseItem));
      if (!this.accept(",") && !this.isAt(closer)) this.failExpecting(`"," or "${closer}"`);
    }
    return items;
  }

  private call(callee: Expression): Expression {
    const keywords = new Set<string>();
    const args = this.itemsUntil(")", () => {
      if (this.token.kind !== "name" || this.tokens[this.position + 1].text !== "=")
        return keywords.size > 0 ? this.failExpecting("a keyword argument after another") : this.item();
      if (keywords.has(this.token.text)) this.fail(`${this.token.text} is given twice`);
      keywords.add(this.name().text);
      this.require("=");
      return this.expression();
    });
    return this.node(callee.at, { kind: "call", callee, args, keywords: [...keywords] }, [callee, ...args]);
  }

  private atom(): Expression {
    const { kind, text, at } = this.token;
    if (this.accept("[")) {
      const items = this.itemsUntil("]", () => this.item());
      return this.node(at, { kind: "list", items }, items);
    }
    if (this.accept("(")) {
      if (this.accept(")")) return this.node(at, { kind: "tuple", items: [] });
      const inner = this.nested(() => this.bareTuple(() => this.item()));
      this.require(")");
      return inner;
    }
    if (kind === "name") {
      if (!this.names.has(text)) this.names.set(text, at);
      return this.node(at, { kind: "name", name: this.name().text });
    }
    const value = kind === "number" ? this.number() : kind === "string" ? text.slice(1, -1) : CONSTANTS.get(text);
    if (value === undefined) this.failExpecting("a value");
    this.position++;
    return this.node(at, { kind: "literal", value });
  }

  private number(): Value {
    const digits = this.token.text.replaceAll("_", "").toLowerCase();
    if (digits.endsWith("j")) return new Complex(0, Number(digits.slice(0, -1)));
    if (!digits.startsWith("0x") && /[.e]/.test(digits)) return new Float(Number(digits));
    if (/^0+[1-9]/.test(digits)) this.fail("an integer cannot start with 0; for octal, write 0o");
    const value = BigInt(digits);
    return fitsInteger(value) ? value : this.fail(INTEGER_LIMIT);
  }
}

export function parse(text: string): { statements: Statement[]; names: ReadonlyMap<string, number> } {
  const parser = new Parser(text);
  return { statements: parser.statements(), names: parser.names };
}
