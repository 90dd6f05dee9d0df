import { make } from "./dom.js";
import { errorText } from "./format.js";

/** A place for the error of one part of the page. */
export class Notice {
  readonly element = make("p", { className: "notice", role: "alert", hidden: true });

  /** Puts itself before `neighbour`, if there is one. */
  constructor(neighbour?: Element) {
    neighbour?.before(this.element);
  }

  readonly show = (error: unknown): void => {
    this.element.textContent = errorText(error);
    this.element.hidden = false;
    this.element.scrollIntoView({ block: "nearest" });
  };

  clear(): void {
    this.element.hidden = true;
  }

  /** Runs `work`, and shows its error in place of any earlier one. */
  async attempt(work: () => Promise<unknown>): Promise<void> {
    this.clear();
    await work().catch(this.show);
  }
}
