// Tracks what may have gone wrong in computing an array: a failed check on values, or a submission that the device
// refused. Neither is known until later, so each array carries the faults that it depends on, and reading it checks
// them.

export interface Problem {
  readonly kind: ErrorConstructor;
  readonly message: string;
}

/** One thing that may go wrong, or the union of two `parts`. */
export class Fault {
  problem: Problem | undefined = undefined;

  constructor(
    /** How many waits for the GPU had begun when the fault's latest part was queued. */
    readonly age: number,
    public parts: readonly Fault[] | undefined = undefined,
  ) {}
}

/** Resolves a fault whose outcomes are all known. It then forgets its parts, so that each is visited only once. */
export function problemOf(root: Fault | undefined): Problem | undefined {
  // Not recursive, because a long chain would overflow the stack.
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

  /**
   * Call this once all work so far is submitted. Call the function that it gives once the outcome of that work is
   * known.
   */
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
