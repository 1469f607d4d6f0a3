// Imports the exports that page_test.cc has made in the current directory into speedscope.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { launchBrowser, require } from "./browser.mjs";

const SECONDS = { nanoseconds: 1e-9, microseconds: 1e-6, none: 1e-6 };
const browser = await launchBrowser();

const sum = (rows, value) => rows.reduce((total, row) => total + value(row), 0);
const readJson = (file) => JSON.parse(readFileSync(file, "utf8"));

/** Each stretch of self time that speedscope found, with its stack and its profile's name. */
async function imported(file) {
  const page = await browser.newPage();
  page.setDefaultTimeout(60_000);
  const complaints = [];
  page.on("console", (message) => {
    if (["warning", "error"].includes(message.type()) && !/WebGL|GL Driver/.test(message.text()))
      complaints.push(message.text());
  });
  page.on("dialog", (dialog) => complaints.push(dialog.message()) && dialog.dismiss());
  await page.goto(pathToFileURL(require.resolve("speedscope/dist/release/index.html")).href);
  await page.setInputFiles("#file", file);
  const [saved] = await Promise.all([page.waitForEvent("download"), page.click("text=Export")]);
  const { shared, profiles } = readJson(await saved.path());
  await page.close();
  assert.deepEqual(complaints, [], file);

  const stretches = [];
  for (const { name: profile, unit, events } of profiles) {
    let [frames, since] = [[], 0];
    for (const { type, frame, at } of events) {
      if (frames.length) stretches.push({ profile, frames, time: (at - since) * SECONDS[unit] });
      // It appends a slice's arguments to its name, and the export an OpenMP construct's site.
      const name = shared.frames[frame].name.replace(/ (\{".*\}|\(tour\.c:\d+\))$/, "");
      [frames, since] = [type === "O" ? [...frames, name] : frames.slice(0, -1), at];
    }
  }
  return stretches;
}

function timeIn(stretches, name) {
  return sum(stretches, ({ frames, time }) => (frames.includes(name) ? time : 0));
}

function assertNear(actual, expected, tolerance, label) {
  assert.ok(Math.abs(actual - expected) <= tolerance, `${label}: ${actual} is not ${expected}`);
}

function checkRegions(stretches, { regions }, names, tolerance) {
  for (const name of names) {
    const expected = sum(regions, (region) => (region.name === name ? region.time_s : 0));
    assert.ok(expected > 0, name);
    assertNear(timeIn(stretches, name), expected, tolerance(expected), name);
  }
}

const json = readJson("tour.json");

for (const file of ["tour.folded", "tour.pb.gz"]) {
  await test(`${file} has the JSON's times`, async () => {
    const stretches = await imported(file);
    const rounding = 1e-6 * stretches.length;
    const total = sum(json.regions, (region) => region.self_s);
    assertNear(
      sum(stretches, ({ time }) => time),
      total,
      rounding,
      "total",
    );
    checkRegions(stretches, json, ["MPI_Barrier", "omp parallel", "omp task"], () => rounding);
  });
}

await test("the binned timeline covers the run on each primary thread", async () => {
  const primary = (await imported("binned.json")).filter(({ profile }) =>
    profile.includes("thread 0"),
  );
  assert.equal(new Set(primary.map(({ profile }) => profile)).size, json.run.ranks);
  const expected = json.run.ranks * json.run.wall_s;
  assertNear(
    sum(primary, ({ time }) => time),
    expected,
    0.02 * expected,
    "total",
  );
});

await test("a trace's slices have the JSON's times, and its critical path the JSON's length", async () => {
  const traced = readJson("traced.json");
  const stretches = await imported("slices.json");
  // The trace's clocks were aligned, and the profile's were not.
  const tolerance = (time) => 0.02 * time + 1e-3;
  checkRegions(stretches, traced, ["MPI_Barrier", "MPI_Sendrecv", "omp for"], tolerance);
  const path = stretches.filter(({ profile }) => profile.includes("Critical path"));
  const { length_s } = traced.critical_path;
  const onPath = sum(path, ({ time }) => time);
  assertNear(onPath, length_s, tolerance(length_s), "critical path");
});

await browser.close();
