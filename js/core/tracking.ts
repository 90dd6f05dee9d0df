// Whether an array is being followed for a gradient. It imports nothing, so that checks on parameters can ask.

interface Trackable<Node = { readonly recording: { readonly closed: boolean } }> {
  readonly node: Node | undefined;
}

let recording = true;

export const isRecording = (): boolean => recording;

/** The storages that compiled functions close over, and how often one began or ceased to require a gradient. */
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

/** For an array that a function reads as plain numbers, which no gradient can reach. */
export function checkConstant(array: object, name: string): void {
  if (isTracked(array as Trackable))
    throw new TypeError(`${name} has no gradient; pass np.stopGradient of it, or detach it`);
}
