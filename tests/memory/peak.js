import { readFileSync } from "node:fs";

export const withoutProc = process.platform !== "linux" && "only Linux records a process's memory in /proc";

/** The most memory that a process has ever held. Unlike `maxRSS`, it does not start from its parent's. */
export function peakOf(pid) {
  return 1024 * Number(/VmHWM:\s*(\d+) kB/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1]);
}

export const megabytes = (bytes) => `${(bytes / 1e6).toFixed(1)} MB`;
