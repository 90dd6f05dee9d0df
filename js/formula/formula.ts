// One formula: parsed once, compiled for the variables that it is given, and run in a scope of its own.

import { runInScope } from "../core/lifetime.js";
import { keepingDType } from "../core/numbers.js";
import { findArrays } from "../core/trees.js";
import { fromVariable, toResult } from "./boundary.js";
import type { Run } from "./expressions.js";
import { Frame, Names } from "./frame.js";
import { located } from "./mistakes.js";
import { parse } from "./parser.js";
import { compileStatement } from "./statements.js";
import type { Statement } from "./syntax.js";

/** The closures for one set of variables. A variable hides a function or a constant of the same name. */
interface Program {
  /** For each name in the formula, whether it is a variable. */
  readonly isGiven: readonly boolean[];
  readonly variables: readonly { readonly name: string; readonly at: number }[];
  readonly statements: readonly Run[];
}

export class Formula {
  private readonly statements: readonly Statement[];
  /** The names that may be variables, and where each is first used. */
  private readonly inputs: Program["variables"];
  private program: Program | undefined;

  constructor(private readonly text: string) {
    const { statements, names } = parse(text);
    this.statements = statements;
    this.inputs = Array.from(names, ([name, at]) => ({ name, at })).filter(({ name }) => name !== "np");
  }

  private programFor(given: object): Program {
    const { inputs, program, text } = this;
    let suits = program !== undefined;
    for (let i = 0; suits && i < inputs.length; i++)
      suits = program?.isGiven[i] === Object.hasOwn(given, inputs[i].name);
    if (suits) return program as Program;

    const isGiven = inputs.map(({ name }) => Object.hasOwn(given, name));
    const variables = inputs.filter((_, i) => isGiven[i]);
    const context = { text, names: new Names(variables.map(({ name }) => name)) };
    this.program = { isGiven, variables, statements: this.statements.map((each) => compileStatement(each, context)) };
    return this.program;
  }

  private finish({ statements }: Program, frame: Frame): unknown {
    const last = statements.length - 1;
    for (let i = 0; i < last; i++) statements[i](frame);
    const value = statements[last](frame);
    frame.at = this.statements[last].value.at;
    return toResult(value, frame);
  }

  run(given: Readonly<Record<string, unknown>>): unknown {
    const program = this.programFor(given);
    const { variables } = program;
    const frame = new Frame(variables.length);
    const body = (): unknown => {
      for (let slot = 0; slot < variables.length; slot++) {
        frame.at = variables[slot].at;
        frame.slots[slot] = fromVariable(given[variables[slot].name], frame);
      }
      return frame.wrapper ? keepingDType(() => this.finish(program, frame)) : this.finish(program, frame);
    };
    try {
      return runInScope(body, findArrays);
    } catch (error) {
      throw located(error, this.text, frame.at);
    }
  }
}
