// Starts Chromium, for the page's tests and its benchmark.
import { accessSync, constants } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, join } from "node:path";

// Unlike import, require looks in NODE_PATH, which names the cache of npm packages.
export const require = createRequire(import.meta.url);

function onPath(command) {
  for (const directory of process.env.PATH.split(delimiter)) {
    try {
      accessSync(join(directory, command), constants.X_OK);
      return join(directory, command);
    } catch {
      continue;
    }
  }
  throw new Error(`${command} is not on the PATH; run tools/setup test`);
}

export function launchBrowser() {
  return require("playwright-core").chromium.launch({
    executablePath: onPath("chromium"),
    args: ["--disable-gpu", "--disable-quic"],
  });
}

/** Resolves once the page has drawn what it was last asked to. */
export function drawn(page) {
  return page.evaluate(
    () => new Promise((done) => setTimeout(() => requestAnimationFrame(() => setTimeout(done)))),
  );
}

export function viewsOf(page) {
  return page.$$eval("nav a", (links) => links.map((link) => link.hash.slice(1).split("?")[0]));
}
