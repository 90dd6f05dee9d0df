const MOST_ITEMS = 100;
/** How many levels of nesting are printed. The limit also stops at an object that contains itself. */
const DEEPEST = 3;

function listed<T>(items: T[], describeItem: (item: T) => string): string {
  const shown = Array.from(items.slice(0, MOST_ITEMS), describeItem);
  return [...shown, ...(items.length > MOST_ITEMS ? ["…"] : [])].join(", ");
}

/** A value as a console would print it. Arrays and tensors print themselves. */
export function describe(value: unknown, depth = 0): string {
  if (typeof value === "string" && depth > 0) return JSON.stringify(value);
  if (typeof value !== "object" || value === null) return String(value);
  if (depth > DEEPEST) return "…";
  const inner = (item: unknown): string => describe(item, depth + 1);
  if (Array.isArray(value) || "BYTES_PER_ELEMENT" in value) return `[${listed(value as unknown[], inner)}]`;
  if (value instanceof Map || value instanceof Set) return describe([...value], depth);
  if (value.toString && value.toString !== Object.prototype.toString) return String(value);
  return `{ ${listed(Object.entries(value), ([key, item]) => `${key}: ${inner(item)}`)} }`;
}
