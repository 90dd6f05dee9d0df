// Whether an array is tracked for a gradient. It imports nothing, so the checks on parameters can import it.

interface Trackable<Node = { readonly recording: { readonly closed: boolean } }> {
  readonly node: Node | undefined;
}

let recording = true;

export const isRecording = (): boolean => recording;

/** The storages that compiled functions close over, and how often one has started or stopped requiring a gradient. */
export const closedOver = new WeakSet<object>();
export let closureChanges = 0;

export function noteTrackingChange(storage: object): void {
  if (closedOver.has(storage)) closureChanges++;
}

export function withRecording<T>(on: boolean, body: () => T): T {
  const before = recording;
  recording = on;
  try {
    return body();
  } finally {
    recording = before;
  }
}

export function nodeOf<Node extends NonNullable<Trackable["node"]>>(
  operand: Trackable<Node> | number,
): Node | undefined {
  const node = typeof operand === "number" ? undefined : operand.node;
  return node === undefined || node.recording.closed ? undefined : node;
}

export function isTracked(operand: Trackable | number): boolean {
  return nodeOf(operand) !== undefined && recording;
}

/** Throws if `array` is tracked. For parameters that are read as plain numbers, which would lose the gradient. */
export function checkConstant(array: object, name: string): void {
  if (isTracked(array as Trackable))
    throw new TypeError(`${name} has no gradient; pass np.stopGradient of it, or detach it`);
}
