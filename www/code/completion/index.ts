// Completion, and the documentation under the pointer. The editor works before their data has arrived.

import type { Completion, CompletionContext, CompletionResult } from "@codemirror/autocomplete";
import { javascriptLanguage } from "@codemirror/lang-javascript";
import { ensureSyntaxTree, syntaxTree } from "@codemirror/language";
import type { EditorState, Extension } from "@codemirror/state";
import { type EditorView, hoverTooltip, type Tooltip } from "@codemirror/view";
import type { SyntaxNode } from "@lezer/common";
import { download, once } from "../../page/data.js";
import { type Described, renderDefinition } from "../../page/definition.js";
import type { TypeGraph } from "./graph.js";
import { Inference } from "./inference.js";
import { arrayOf, Library, membersOf } from "./types.js";

/** What running code has without importing it. */
const GLOBALS = new Map<string, Described>([
  ["np", { forms: ["np"], doc: "The `numlane` module." }],
  [
    "show",
    {
      forms: ["show(a, title?)", "show(a, { title, view, palette, labels })"],
      doc: "Draws an array as it is now, in the view that suits its shape.",
    },
  ],
  [
    "plot",
    {
      forms: ["plot(x?, y, title?)", "plot(x?, { name: y }, { title, dots })"],
      doc: "Draws each `y` against `x`, or against its index, and joins the points in their order.",
    },
  ],
]);

const NAME = /^[\w$]*$/;

const loadLibrary = once(async () => new Library(await download<TypeGraph>("types.json", "Completion")));
/** Without a connection there is no completion, and the next key tries again. */
const libraryIfAny = (): Promise<Library | undefined> => loadLibrary().catch(() => undefined);

/** A name can be declared below its use, so this waits a moment for the whole text to be parsed. */
function nodeAt(state: EditorState, position: number, side: -1 | 1): SyntaxNode {
  return (ensureSyntaxTree(state, state.doc.length) ?? syntaxTree(state)).resolveInner(position, side);
}

function optionOf([label, { forms, doc = "" }]: [string, Partial<Described>]): Completion {
  if (!forms) return { label };
  const detail = /\(.*|: .*/.exec(forms[0] ?? "")?.[0];
  return { label, detail, info: () => renderDefinition({ forms, doc }) };
}

async function complete({ state, pos, explicit }: CompletionContext): Promise<CompletionResult | null> {
  const node = nodeAt(state, pos, -1);
  if (node.name === "VariableName") return { from: node.from, options: [...GLOBALS].map(optionOf), validFor: NAME };
  if (![".", "?.", "PropertyName"].includes(node.name) || node.parent?.name !== "MemberExpression") return null;
  const library = await libraryIfAny();
  if (!library) return null;
  const types = new Inference(library, state.doc).typeOf(node.parent.firstChild);
  // Enter accepts a completion, so a guess is offered only to someone who asks for one.
  const members = membersOf(types.length === 0 && explicit ? arrayOf(library.module("numlane")) : types);
  return { from: node.name === "PropertyName" ? node.from : pos, options: [...members].map(optionOf), validFor: NAME };
}

async function explain({ state }: EditorView, position: number, side: -1 | 1): Promise<Tooltip | null> {
  const node = nodeAt(state, position, side);
  const library = /^(PropertyName|VariableName|VariableDefinition)$/.test(node.name) && (await libraryIfAny());
  if (!library) return null;
  const global = node.name === "VariableName" ? GLOBALS.get(state.sliceDoc(node.from, node.to)) : undefined;
  const { forms, doc = "" } = new Inference(library, state.doc).memberAt(node) ?? global ?? {};
  return forms ? { pos: node.from, end: node.to, create: () => ({ dom: renderDefinition({ forms, doc }) }) } : null;
}

export const completion: Extension = [javascriptLanguage.data.of({ autocomplete: complete }), hoverTooltip(explain)];
