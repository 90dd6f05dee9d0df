// Tells when a program has stopped working for a while.

const IDLE_MS = 40;

export class IdleWatch {
  private isBusy = false;
  private isTiming = false;

  /** `onTick` is called between tasks while work goes on, and with `true` once it has stopped. */
  constructor(private readonly onTick: (isIdle: boolean) => void) {}

  noteWork(): void {
    this.isBusy = true;
    if (!this.isTiming) this.wait();
  }

  private wait(): void {
    this.isTiming = true;
    const timer: unknown = setTimeout(() => {
      const wasBusy = this.isBusy;
      this.isTiming = false;
      this.isBusy = false;
      if (wasBusy) this.wait();
      this.onTick(!wasBusy);
    }, IDLE_MS);
    // It must not keep a Node process running.
    (timer as { unref?(): void }).unref?.();
  }
}
