// Keeps the visitor's code across visits, where the browser allows storage.

/** Texts by the name of their page, under keys that start with one prefix. */
class Shelf {
  readonly #prefix: string;
  /** Texts that storage refused. They are lost when the tab is closed or reloaded. */
  readonly #unsaved = new Map<string, string>();

  constructor(prefix: string) {
    this.#prefix = prefix;
  }

  /** Whether every text is in storage, and so will survive a reload. */
  get isSaved(): boolean {
    return this.#unsaved.size === 0;
  }

  names(): string[] {
    const keys = attempt(() => Object.keys(localStorage)) ?? [];
    const stored = keys.filter((key) => key.startsWith(this.#prefix)).map((key) => key.slice(this.#prefix.length));
    return [...new Set([...stored, ...this.#unsaved.keys()])];
  }

  get(name: string): string | undefined {
    return this.#unsaved.get(name) ?? attempt(() => localStorage.getItem(this.#prefix + name)) ?? undefined;
  }

  set(name: string, text: string): void {
    try {
      localStorage.setItem(this.#prefix + name, text);
      this.#unsaved.delete(name);
    } catch {
      this.#unsaved.set(name, text);
    }
  }

  delete(name: string): void {
    this.#unsaved.delete(name);
    attempt(() => localStorage.removeItem(this.#prefix + name));
  }
}

/** Even reading `localStorage` throws where the browser blocks it. */
function attempt<Result>(use: () => Result): Result | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}

/** Edited examples, and the visitor's own pages. Visitors have work under this prefix, so it must not change. */
export const drafts = new Shelf("numlane playground: ");

const OPEN_PAGE = "numlane playground, open page";

/** The page that this tab had open, or for a new tab the last that any had. */
export function lastOpened(): string | undefined {
  return attempt(() => sessionStorage.getItem(OPEN_PAGE) ?? localStorage.getItem(OPEN_PAGE)) ?? undefined;
}

export function rememberOpened(name: string): void {
  attempt(() => sessionStorage.setItem(OPEN_PAGE, name));
  attempt(() => localStorage.setItem(OPEN_PAGE, name));
}
