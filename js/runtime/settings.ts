/** What `np.config` sets. */
export interface Settings {
  /** `"safe"` throws where combining two dtypes could lose precision. The default is `"all"`. */
  promotion: "all" | "safe";
  /** Whether large elementwise results may be deferred and fused. Results are the same either way. */
  fusion: boolean;
  /** The bytes of wasm memory that results may fill before the least recently used move to the JavaScript heap. */
  memoryBudget: number;
}

export const settings: Settings = { promotion: "all", fusion: true, memoryBudget: 128 * 2 ** 20 };
