// One formula: parsed once, compiled for the variables that it is given, and run in a scope of its own.

import { runInScope } from "../core/lifetime.js";
import { keepingDType } from "../core/numbers.js";
import { findArrays } from "../core/trees.js";
import { fromVariable, toResult } from "./boundary.js";
import { Frame, Names } from "./frame.js";
import { located } from "./mistakes.js";
import { parse } from "./parser.js";
import { type Runner, withReplay } from "./replay.js";
import { compileStatement } from "./statements.js";
import type { Statement } from "./syntax.js";

/** A name, and the position of its first use. */
interface Use {
  readonly name: string;
  readonly at: number;
}

function runnerFor(text: string, statements: readonly Statement[], variables: readonly Use[]): Runner {
  const context = { text, names: new Names(variables.map(({ name }) => name)), mayBeRecorded: true };
  const runs = statements.map((statement) => compileStatement(statement, context));
  const last = runs.length - 1;

  const runStatements = (frame: Frame): unknown => {
    for (let i = 0; i < last; i++) runs[i](frame);
    const value = runs[last](frame);
    frame.at = statements[last].value.at;
    return toResult(value, frame);
  };

  const interpret: Runner = (values) => {
    const frame = new Frame(values.length);
    const body = (): unknown => {
      for (let slot = 0; slot < values.length; slot++) {
        frame.at = variables[slot].at;
        frame.slots[slot] = fromVariable(values[slot], frame);
      }
      return frame.wrapper ? keepingDType(() => runStatements(frame)) : runStatements(frame);
    };
    try {
      return runInScope(body, findArrays);
    } catch (error) {
      throw located(error, text, frame.at);
    }
  };
  return context.mayBeRecorded ? withReplay(interpret) : interpret;
}

export class Formula {
  private readonly statements: readonly Statement[];
  /** The names that may be variables. A variable hides a function or a constant of the same name. */
  private readonly uses: readonly Use[];
  /** Which of those were variables in the last call, and the code for that. */
  private readonly isGiven: boolean[] = [];
  private runner: Runner | undefined;

  constructor(private readonly text: string) {
    const { statements, names } = parse(text);
    this.statements = statements;
    // Strings that have been an object's keys are interned, which makes them quicker to look up.
    const uses = Object.entries(Object.fromEntries(names)).map(([name, at]) => ({ name, at }));
    this.uses = uses.filter(({ name }) => name !== "np");
  }

  run(variables: Readonly<Record<string, unknown>>): unknown {
    const { uses, isGiven } = this;
    const values: unknown[] = [];
    for (let i = 0; i < uses.length; i++) {
      const { name } = uses[i];
      const isOwn = Object.hasOwn(variables, name);
      if (isOwn) values.push(variables[name]);
      if (isOwn !== isGiven[i]) this.runner = undefined;
      isGiven[i] = isOwn;
    }
    this.runner ??= runnerFor(this.text, this.statements, this.givenUses());
    return this.runner(values);
  }

  private givenUses(): Use[] {
    return this.uses.filter((_, i) => this.isGiven[i]);
  }
}
