/** Keeps Chromium off the network. It will not start as root with its sandbox on. */
export const chromiumFlags = [
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-quic",
  "--disable-sync",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1",
  "--no-first-run",
  ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
];

/** Keeps Firefox off the network: it looks up no name, and knows localhost without asking. */
export const firefoxPreferences = {
  "network.dns.disabled": true,
  "network.proxy.type": 0,
  "network.trr.mode": 5,
};

/** WebGPU in Firefox, which on Linux is off by default and refuses a software driver. */
export const firefoxGpuPreferences = {
  "dom.webgpu.enabled": true,
  "gfx.webgpu.ignore-blocklist": true,
};

/** WebGPU on SwiftShader, which needs no graphics card. It shows whether results are right, and nothing about speed. */
export const softwareGpuFlags = [
  "--enable-unsafe-webgpu",
  "--use-webgpu-adapter=swiftshader",
  // These let WebGPU draw to a canvas, as it can in an ordinary browser.
  "--enable-gpu",
  "--enable-features=Vulkan",
  "--use-vulkan=swiftshader",
  "--use-angle=swiftshader",
];

/** WebGPU on the graphics card, which headless Chromium otherwise leaves alone. */
export const hardwareGpuFlags = [
  "--enable-unsafe-webgpu",
  "--enable-gpu",
  ...(process.platform === "linux"
    ? ["--enable-features=Vulkan", "--use-angle=vulkan", "--disable-vulkan-surface"]
    : []),
];
