import type { CompletionSource } from "@codemirror/autocomplete";
import { completionPath } from "@codemirror/lang-javascript";
import { syntaxTree } from "@codemirror/language";
import type { Vocabulary } from "./worker.js";

/** Completes the members of `np` and its namespaces. Anything else before a dot is taken to be an array. */
export function completeFrom(vocabulary: () => Promise<Vocabulary>): CompletionSource {
  return async (context) => {
    const member = context.matchBefore(/\.[\w$]*/);
    const { name } = syntaxTree(context.state).resolveInner(context.pos, -1);
    if (!member || ![".", "PropertyName"].includes(name)) return null;
    const owner = completionPath(context)?.path.join(".") ?? "";
    if (owner in globalThis) return null;
    const names = (await vocabulary())[owner.split(".")[0] === "np" ? owner : ""] ?? [];
    return { from: member.from + 1, options: names.map((label) => ({ label })), validFor: /^[\w$]*$/ };
  };
}
