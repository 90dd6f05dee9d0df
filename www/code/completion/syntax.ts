// Finds things in the editor's syntax tree.

import type { SyntaxNode } from "@lezer/common";

export const FUNCTIONS = ["ArrowFunction", "FunctionDeclaration", "FunctionExpression", "MethodDeclaration"];
const SCOPES = ["Script", "Block", "ForStatement", "CatchClause", ...FUNCTIONS];

/** The children that are neither punctuation, keywords nor comments. */
export function partsOf(node: SyntaxNode | null | undefined): SyntaxNode[] {
  const parts = [];
  for (let child = node?.firstChild; child; child = child.nextSibling) {
    if (/^(this$|[A-Z])/.test(child.name) && !/Comment$|Op$|^Equals$|^Arrow$/.test(child.name)) parts.push(child);
  }
  return parts;
}

export function ancestorsOf(node: SyntaxNode): SyntaxNode[] {
  return node.parent ? [node.parent, ...ancestorsOf(node.parent)] : [];
}

/** The nodes called `name` below `node`, in order, apart from those inside any of `skipped`. */
export function findAll(node: SyntaxNode, name: string, skipped: string[] = []): SyntaxNode[] {
  return partsOf(node).flatMap((part) => [
    ...(part.name === name ? [part] : []),
    ...(skipped.includes(part.name) ? [] : findAll(part, name, skipped)),
  ]);
}

/** The names that a scope declares. A function's own name belongs to the scope around it. */
export function definitionsIn(scope: SyntaxNode): SyntaxNode[] {
  if (!SCOPES.includes(scope.name)) return [];
  const functions = scope.getChildren("FunctionDeclaration").flatMap((f) => f.getChildren("VariableDefinition"));
  return [...findAll(scope, "VariableDefinition", SCOPES), ...functions];
}

/** The value after the `=` that follows a name or a pattern. */
export function initializerOf(target: SyntaxNode): SyntaxNode | undefined {
  if (target.nextSibling?.name !== "Equals") return undefined;
  return partsOf(target.parent).find(({ from }) => from >= target.to);
}

/** How many commas come before `node` in its list. */
export function positionOf(node: SyntaxNode): number {
  return node.parent?.getChildren(",").filter(({ from }) => from < node.from).length ?? 0;
}
