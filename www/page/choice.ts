import { make } from "./dom.js";

let groups = 0;

/** A row of radio buttons, which the browser makes work with the arrow keys. */
export class Choice<Name extends string> {
  readonly #inputs = new Map<Name, HTMLInputElement>();
  #value: Name;

  constructor(container: HTMLElement, names: readonly Name[], value: Name, onChange: (value: Name) => void) {
    const group = `choice-${groups++}`;
    const row = make("div", { className: "choice" });
    this.#value = value;
    for (const name of names) {
      const input = make("input", { type: "radio", name: group, checked: name === value });
      input.addEventListener("change", () => {
        this.#value = name;
        onChange(name);
      });
      this.#inputs.set(name, input);
      row.append(make("label", {}, input, make("span", {}, name)));
    }
    container.append(row);
  }

  get value(): Name {
    return this.#value;
  }

  set value(value: Name) {
    this.#value = value;
    for (const [name, input] of this.#inputs) input.checked = name === value;
  }

  disable(name: Name): void {
    this.#inputs.get(name)?.toggleAttribute("disabled", true);
  }
}

/** The keys of a table, with their type. */
export function namesOf<Name extends string>(table: Record<Name, unknown>): Name[] {
  return Object.keys(table) as Name[];
}
