// What may have gone wrong on the way to an array: a check on values that are on the GPU, or a submission that the device
// refused. Neither is known until later, so each array carries the faults behind it, and reading it asks after them.

export interface Problem {
  readonly kind: ErrorConstructor;
  readonly message: string;
}

/** One thing that may go wrong, or either of two. */
export class Fault {
  problem: Problem | undefined = undefined;

  constructor(
    /** How many waits for the GPU had begun when the latest of those things was queued. */
    readonly age: number,
    public parts: readonly Fault[] | undefined = undefined,
  ) {}
}

/** For a fault whose every verdict is in. It forgets its parts, so that each is visited once. */
export function problemOf(root: Fault | undefined): Problem | undefined {
  // A chain can be longer than the stack is deep.
  const waiting = root?.parts ? [root] : [];
  for (let fault = waiting.pop(); fault; fault = waiting.pop()) {
    const open = fault.parts?.find((part) => part.parts);
    if (open) {
      waiting.push(fault, open);
    } else if (fault.parts) {
      fault.problem = fault.parts[0].problem ?? fault.parts[1].problem;
      fault.parts = undefined;
    }
  }
  return root?.problem;
}

/** The faults of one device. */
export class Faults {
  private age = 0;
  private settledAge = 0;

  create(): Fault {
    return new Fault(this.age);
  }

  /** Call once everything so far is submitted, and call what it gives once every verdict on that is in. */
  beginWait(): () => void {
    const age = ++this.age;
    return () => {
      this.settledAge = Math.max(this.settledAge, age);
    };
  }

  private unlessCleared(fault: Fault | undefined): Fault | undefined {
    return fault && fault.age < this.settledAge && !problemOf(fault) ? undefined : fault;
  }

  either(first: Fault | undefined, second: Fault | undefined): Fault | undefined {
    const [a, b] = [this.unlessCleared(first), this.unlessCleared(second)];
    if (!a || a === b || b?.parts?.includes(a)) return b;
    if (!b || a.parts?.includes(b)) return a;
    return new Fault(Math.max(a.age, b.age), [a, b]);
  }
}
