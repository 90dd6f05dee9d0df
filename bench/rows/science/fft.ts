import { f32, f64, Input } from "../input.js";
import { type Calls, inNamespace } from "../row.js";
import type { Choose } from "./size.js";

export function fftCalls(choose: Choose): Calls {
  const complex = (shape: number[], dtype = "complex128") => new Input(dtype, shape);
  /** The shape of a real array's spectrum. */
  const half = (shape: number[]) => shape.with(-1, (shape.at(-1) ?? 0) / 2 + 1);
  const line = [choose(64, 65_536)];
  const plane = choose([8, 16], [256, 256]);
  const volume = choose([4, 4, 8], [32, 32, 64]);
  const frames = choose([5, 32], [101, 1024]);
  const calls: Calls = [
    ["fft ifft", complex(line)],
    ["fft:float32 ifft:float32", complex(line, "complex64")],
    ["fft:prime", complex([choose(61, 10_007)])],
    ["fft:composite", complex([choose(45, 44_100)])],
    ["fft:columns", complex(plane), undefined, 0],
    ["rfft ihfft fftshift ifftshift", f64(line)],
    ["rfft:float32", f32(line)],
    ["rfft:odd", f64([choose(75, 50_625)])],
    ["rfft:strided", f64(line).strided()],
    ["rfft:frames", f32(frames)],
    ["irfft hfft", complex(half(line))],
    ["irfft:float32", complex(half(line), "complex64")],
    ["fft2 ifft2", complex(plane)],
    ["fft2:float32", complex(plane, "complex64")],
    ["rfft2 fftshift:2d", f64(plane)],
    ["rfft2:odd", f32(choose([9, 15], [225, 315]))],
    ["irfft2", complex(half(plane))],
    ["fftn ifftn", complex(volume)],
    ["rfftn", f64(volume)],
    ["irfftn", complex(half(volume))],
    ["fftfreq rfftfreq", choose(63, 65_537), 0.01],
  ];
  return calls.map(([names, ...args]) => [inNamespace("fft", names), ...args]);
}
