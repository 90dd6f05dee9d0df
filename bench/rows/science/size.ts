export const SIZES = ["small", "large"] as const;
export type Size = (typeof SIZES)[number];

/** Chooses between the value for the small rows and that for the large. */
export type Choose = <T>(small: T, large: T) => T;
