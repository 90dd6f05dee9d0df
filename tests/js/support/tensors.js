import assert from "node:assert/strict";
import * as torch from "numlane/torch";

/** `[[0, 1, 2], [3, 4, 5]]`, in float32. */
export const grid = () => torch.arange(6).float().reshape(2, 3);

export const leaf = (values) => torch.tensor(values, { requiresGrad: true });

export function assertTensor(t, dtype, values) {
  assert.ok(t instanceof torch.Tensor, `${t} is not a Tensor`);
  assert.deepEqual([t.dtype, t.tolist()], [dtype, values]);
}

/** Reads nested lists from a line of JSON, which the formatter would otherwise spread over many. */
export const rows = JSON.parse;
