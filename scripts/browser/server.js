import { once } from "node:events";
import { createServer } from "node:http";
import sirv from "sirv";
import { root } from "../toolchain/index.js";

/** An empty page, for scripts to run in. */
export const BLANK_PAGE = "/blank.html";

/** The headers that make a page cross-origin isolated. */
export const ISOLATION = {
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "require-corp",
};

/**
 * @typedef {object} Server
 * @property {string} origin
 * @property {(path: string, code: string) => void} addScript Serves a script from memory.
 * @property {() => void} close
 */

/**
 * Serves a folder to this machine only.
 * @param {object} [options]
 * @param {string} [options.folder] By default, the checkout.
 * @param {number} [options.port] By default, any free one.
 * @param {boolean} [options.isolated] Whether pages are cross-origin isolated, as shared memory requires.
 * @param {Record<string, string>} [options.headers] More headers for every response.
 * @returns {Promise<Server>}
 */
export async function serve({ folder = root, port = 0, isolated = true, headers = {} } = {}) {
  const fromDisk = sirv(folder, { dev: true });
  const inMemory = new Map([
    [BLANK_PAGE, { type: "text/html", body: '<!doctype html><link rel="icon" href="data:,">' }],
  ]);

  const server = createServer((request, response) => {
    response.setHeaders(new Headers({ ...(isolated && ISOLATION), ...headers }));
    const file = inMemory.get(request.url ?? "");
    if (file) response.writeHead(200, { "Content-Type": `${file.type}; charset=utf-8` }).end(file.body);
    else fromDisk(request, response);
  });
  await once(server.listen(port, "localhost"), "listening");

  const address = /** @type {import("node:net").AddressInfo} */ (server.address());
  return {
    origin: `http://localhost:${address.port}`,
    addScript: (path, body) => inMemory.set(path, { type: "text/javascript", body }),
    close: () => server.close().closeAllConnections(),
  };
}
