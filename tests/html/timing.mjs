// Prints, as JSON, how long a report takes to draw and its slowest answer to a click, in ms.
// Usage: node timing.mjs REPORT.html
import { pathToFileURL } from "node:url";
import { launchBrowser } from "./browser.mjs";

const ROUNDS = 3;
// In each view, the first of each of these is clicked too.
const CONTROLS = ["th button", ".choice a:not([aria-current])", ".flame div:nth-child(3)"];

// Runs in the page. Each time ends after the frame that shows the result.
async function clickThrough(controls) {
  const nextFrame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  await nextFrame();
  const times = { drawn: performance.now() };
  const time = async (name, act) => {
    await new Promise((done) => setTimeout(done, 30));
    const [before, begin] = [location.hash, performance.now()];
    const changed = new Promise((done) => addEventListener("hashchange", done, { once: true }));
    act();
    if (location.hash !== before) await changed;
    await nextFrame();
    times[name] = performance.now() - begin;
  };
  for (const tab of [...document.querySelectorAll("nav a")].slice(1)) {
    await time(tab.textContent, () => tab.click());
    for (const selector of controls) {
      const control = document.querySelector(selector);
      if (control) await time(`${tab.textContent}, ${selector}`, () => control.click());
    }
    const view = location.hash.split("?")[0];
    await time(`${tab.textContent}, select ranks`, () => (location.hash = `${view}?ranks=1-50000`));
    await time(`${tab.textContent}, select all`, () => (location.hash = view));
  }
  return times;
}

const browser = await launchBrowser();
const best = {};
for (let round = 0; round < ROUNDS; round++) {
  const page = await browser.newPage();
  await page.goto(pathToFileURL(process.argv[2]).href);
  for (const [name, time] of Object.entries(await page.evaluate(clickThrough, CONTROLS))) {
    best[name] = Math.min(time, best[name] ?? Infinity);
  }
  await page.close();
}
await browser.close();
const { drawn, ...clicks } = best;
console.log(JSON.stringify({ drawn, clicks }));
