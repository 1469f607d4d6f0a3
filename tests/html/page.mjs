// Opens pages from the current directory, and notes whatever a page must never do.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { drawn, require } from "./browser.mjs";

function parseCsv(text) {
  const rows = [[]];
  for (const [, quoted, bare, end] of text.matchAll(/(?:"((?:[^"]|"")*)"|([^,\r]*))(,|\r\n)/g)) {
    rows.at(-1).push(quoted?.replaceAll('""', '"') ?? (bare === "" ? null : Number(bare)));
    if (end !== ",") rows.push([]);
  }
  const [titles, ...rest] = rows.slice(0, -1);
  return rest.map((row) => Object.fromEntries(titles.map((title, at) => [title, row[at]])));
}

export async function open(browser, file) {
  const page = await browser.newPage({ viewport: { width: 1000, height: 800 } });
  page.setDefaultTimeout(60_000);
  const url = pathToFileURL(file).href;
  const faults = [];
  page.on("console", (message) => faults.push(`console: ${message.text()}`));
  page.on("pageerror", (error) => faults.push(`error: ${error.stack}`));
  page.on("dialog", (dialog) => faults.push("a dialog opened") && dialog.dismiss());
  page.on("request", (request) => {
    if (request.url() !== url) faults.push(`request: ${request.url()}`);
  });
  await page.goto(url);

  return {
    page,
    async go(hash) {
      await page.evaluate(
        (next) =>
          new Promise((done) => {
            const before = location.hash;
            addEventListener("hashchange", () => done(), { once: true });
            location.hash = next;
            if (location.hash === before) done();
          }),
        hash,
      );
      await drawn(page);
    },
    text: (selector = "main") => page.locator(selector).first().innerText(),
    /** The rows of a table with all their digits, as its CSV has them. */
    async table(name) {
      // Chromium drops downloads that come more than ten a second, so this takes the file's text.
      const text = await page.locator(`[aria-label="Save CSV: ${name}"]`).evaluate((button) => {
        const { createObjectURL } = URL;
        let file;
        URL.createObjectURL = (blob) => ((file = blob), "");
        HTMLAnchorElement.prototype.click = () => undefined;
        button.click();
        URL.createObjectURL = createObjectURL;
        delete HTMLAnchorElement.prototype.click;
        return file.text();
      });
      return parseCsv(text);
    },
    async checkAccessibility(label, options = {}) {
      if (!(await page.evaluate(() => "axe" in window))) {
        await page.evaluate(readFileSync(require.resolve("axe-core/axe.min.js"), "utf8"));
      }
      const violations = await page.evaluate(async (given) => {
        const result = await axe.run({ resultTypes: ["violations"], preload: false, ...given });
        return result.violations.map(
          ({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 200)} ${nodes[0].failureSummary}`,
        );
      }, options);
      assert.deepEqual(violations, [], label);
    },
    async checkClean(label) {
      assert.deepEqual(faults, [], label);
      const state = await page.evaluate(() => ({
        overflows: document.documentElement.scrollWidth > document.documentElement.clientWidth,
        brokenText: /NaN|undefined|Infinity|\[object/.exec(document.body.innerText)?.[0],
        foreignElements: document.querySelectorAll("main :is(img, script, iframe)").length,
      }));
      assert.deepEqual(
        state,
        { overflows: false, brokenText: undefined, foreignElements: 0 },
        label,
      );
    },
  };
}

export function assertClose(actual, expected, label) {
  assert.ok(
    Math.abs(actual - expected) <= 1e-6 + 1e-6 * Math.abs(expected),
    `${label}: ${actual} is not ${expected}`,
  );
}
