// Keeps the visitor's edits to each example, across visits where the browser allows storage.

const drafts = new Map<string, string | undefined>();
const keyOf = (example: string): string => `numlane playground: ${example}`;

export function loadDraft(example: string): string | undefined {
  if (drafts.has(example)) return drafts.get(example);
  try {
    return localStorage.getItem(keyOf(example)) ?? undefined;
  } catch {
    return undefined;
  }
}

/** `undefined` forgets the draft. */
export function saveDraft(example: string, text: string | undefined): void {
  drafts.set(example, text);
  try {
    if (text === undefined) localStorage.removeItem(keyOf(example));
    else localStorage.setItem(keyOf(example), text);
  } catch {
    // Storage is blocked or full, so the draft lasts as long as the page.
  }
}
