// The JavaScript side, written as someone who cares about speed would write it: typed arrays, single passes,
// independent sums that the processor can overlap, and results written into arrays that are made beforehand.

// biome-ignore-all lint/style/noNonNullAssertion: A check or a helper on each read would slow this side down.

export function multiplyAdd(a: Float64Array, b: Float64Array, c: Float64Array, out: Float64Array): Float64Array {
  for (let i = 0; i < out.length; i++) out[i] = a[i]! * b[i]! + c[i]!;
  return out;
}

/** The length must be a multiple of 4. */
export function sum(a: Float64Array): number {
  let s0 = 0;
  let s1 = 0;
  let s2 = 0;
  let s3 = 0;
  for (let i = 0; i < a.length; i += 4) {
    s0 += a[i]!;
    s1 += a[i + 1]!;
    s2 += a[i + 2]!;
    s3 += a[i + 3]!;
  }
  return s0 + s1 + s2 + s3;
}

export function dampedWave(x: Float64Array, out: Float64Array): Float64Array {
  for (let i = 0; i < out.length; i++) out[i] = Math.exp(-x[i]!) * Math.sin(20 * x[i]!);
  return out;
}

export function softmax(a: Float64Array, columns: number, out: Float64Array): Float64Array {
  for (let start = 0; start < a.length; start += columns) {
    const end = start + columns;
    let most = Number.NEGATIVE_INFINITY;
    for (let i = start; i < end; i++) if (a[i]! > most) most = a[i]!;
    let total = 0;
    for (let i = start; i < end; i++) {
      const power = Math.exp(a[i]! - most);
      out[i] = power;
      total += power;
    }
    const scale = 1 / total;
    for (let i = start; i < end; i++) out[i] = out[i]! * scale;
  }
  return out;
}

/** For square matrices of even size. `b` is transposed so that both are read in order. A pass fills 2 × 2 cells. */
export function matmul(a: Float64Array, b: Float64Array, n: number, bT: Float64Array, out: Float64Array): Float64Array {
  for (let i = 0; i < n; i++) for (let j = 0; j < n; j++) bT[j * n + i] = b[i * n + j]!;
  for (let i = 0; i < n * n; i += 2 * n) {
    for (let column = 0, j = 0; column < n; column += 2, j += 2 * n) {
      let s00 = 0;
      let s01 = 0;
      let s10 = 0;
      let s11 = 0;
      for (let k = 0; k < n; k++) {
        const a0 = a[i + k]!;
        const a1 = a[i + n + k]!;
        const b0 = bT[j + k]!;
        const b1 = bT[j + n + k]!;
        s00 += a0 * b0;
        s01 += a0 * b1;
        s10 += a1 * b0;
        s11 += a1 * b1;
      }
      out[i + column] = s00;
      out[i + column + 1] = s01;
      out[i + n + column] = s10;
      out[i + n + column + 1] = s11;
    }
  }
  return out;
}

/** A typed array sorts by value in the engine's own code, with no comparison function. */
export function sort(a: Float64Array, out: Float64Array): Float64Array {
  out.set(a);
  return out.sort();
}

export interface FftPlan {
  /** Where each element goes: to its position with the bits reversed. */
  order: Uint32Array;
  /** The roots of unity of each pass in turn, as real and imaginary parts. */
  roots: Float64Array;
}

export function planFft(n: number): FftPlan {
  const order = new Uint32Array(n);
  for (let i = 1; i < n; i++) order[i] = (order[i >> 1]! >> 1) | (i & 1 ? n >> 1 : 0);
  const roots = new Float64Array(2 * n);
  for (let half = 1; half < n; half *= 2) {
    for (let k = 0; k < half; k++) {
      roots[2 * (half + k)] = Math.cos((Math.PI * k) / half);
      roots[2 * (half + k) + 1] = -Math.sin((Math.PI * k) / half);
    }
  }
  return { order, roots };
}

/** Radix 2, on real and imaginary parts that alternate. */
export function fft(z: Float64Array, { order, roots }: FftPlan, out: Float64Array): Float64Array {
  for (let i = 0; i < order.length; i++) {
    const from = 2 * order[i]!;
    out[2 * i] = z[from]!;
    out[2 * i + 1] = z[from + 1]!;
  }
  for (let gap = 2; gap < out.length; gap *= 2) {
    for (let start = 0; start < out.length; start += 2 * gap) {
      for (let i = start, root = gap; root < 2 * gap; i += 2, root += 2) {
        const re = out[i + gap]! * roots[root]! - out[i + gap + 1]! * roots[root + 1]!;
        const im = out[i + gap]! * roots[root + 1]! + out[i + gap + 1]! * roots[root]!;
        out[i + gap] = out[i]! - re;
        out[i + gap + 1] = out[i + 1]! - im;
        out[i] = out[i]! + re;
        out[i + 1] = out[i + 1]! + im;
      }
    }
  }
  return out;
}
