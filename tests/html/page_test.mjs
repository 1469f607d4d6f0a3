// Drives the pages that page_test.cc has made in the current directory.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { drawn, launchBrowser, viewsOf } from "./browser.mjs";
import { assertClose, open } from "./page.mjs";

const HOSTILE = '=1+1,"</script><img src=x onerror=alert(1)><!--&amp;日本;=2';
const json = JSON.parse(readFileSync("tour.json", "utf8"));
const browser = await launchBrowser();

const tour = await open(browser, "tour.html");
const { page } = tour;

const sum = (rows, value) => rows.reduce((total, row) => total + value(row), 0);
const where = ({ file, line }) => (file ? `${file.split("/").at(-1)}:${line}` : "");
const inert = (text) => text.replace(/(^|;)=/g, "$1'=");
const hash = () => page.evaluate(() => location.hash);

await test("the first screen has the score, the verdict, the account and the findings", async () => {
  assert.equal(await page.locator(".gauge .score").textContent(), String(json.score));
  assert.equal(await tour.text(".verdict"), json.verdict);
  const share = ((100 * json.time.compute_s) / json.time.total_s).toFixed(1);
  assert.match(await tour.text(".account li"), new RegExp(`^Compute\\s+${share}%`));
  const text = await tour.text();
  assert.ok(json.findings.length > 0);
  for (const { title } of json.findings) assert.ok(text.includes(title), title);
  for (const notice of json.run.notices) assert.ok(text.includes(notice), notice);
});

await test("a finding links to its evidence, and the back button returns", async () => {
  await page.locator(".finding .links a").first().dispatchEvent("click");
  await page.locator("nav [aria-current]", { hasNotText: "Summary" }).waitFor();
  await page.goBack();
  await page.locator("nav [aria-current]", { hasText: "Summary" }).waitFor();
});

await test("every view is clean and accessible at 1,000 pixels", async () => {
  for (const view of await viewsOf(page)) {
    await tour.go(view);
    assert.ok((await page.locator(".card:not(.empty)").count()) > 0, view);
    await tour.checkClean(view);
    await tour.checkAccessibility(view);
    await tour.go(`${view}?${new URLSearchParams({ ranks: 1, threads: 1, region: HOSTILE })}`);
    await tour.checkClean(`${view}, narrowed`);
  }
  for (const settings of [
    "show=up",
    "show=down",
    "show=calls",
    "by=module",
    "by=file&time=compute",
  ]) {
    await tour.go(`hotspots?${settings}`);
    assert.ok((await page.locator("tbody tr").count()) > 0, settings);
    await tour.checkClean(settings);
  }
});

await test("the dark theme has enough contrast", async () => {
  await page.locator("button.theme").click();
  assert.equal(await page.evaluate(() => getComputedStyle(document.body).colorScheme), "dark");
  for (const view of ["summary", "hotspots"]) {
    await tour.go(view);
    await tour.checkAccessibility(view, { runOnly: ["color-contrast"] });
  }
});

await test("regions equal the JSON's", async () => {
  await tour.go("summary");
  const rows = await tour.table("Regions");
  assert.equal(rows.length, json.regions.length);
  for (const region of json.regions) {
    const row = rows.find(
      (each) =>
        each.Region === inert(region.name) &&
        each.Source === where(region) &&
        each["In function"] === (region.function ?? ""),
    );
    assert.equal(row.Visits, region.visits);
    assertClose(row["Time (s)"], region.time_s, `${region.name} time`);
    assertClose(row["Self (s)"], region.self_s, `${region.name} self`);
    assertClose(row["Waiting (s)"], region.wait_s, `${region.name} wait`);
  }
});

await test("functions, lines and factors equal the JSON's", async () => {
  await tour.go("hotspots");
  const rows = await tour.table("Functions");
  assert.equal(rows.length, json.hotspots.length);
  for (const { function: name, self_s, total_s } of json.hotspots) {
    const isEqual = (row) =>
      Math.abs(row["Self (s)"] - self_s) + Math.abs(row["With callees (s)"] - total_s) < 1e-6;
    assert.ok(
      rows.some((row) => row.Function === name && isEqual(row)),
      name,
    );
  }
  await tour.go("source");
  const lines = json.lines.filter(({ line }) => line);
  assertClose(
    sum(await tour.table("Lines"), (row) => row["Compute (s)"]),
    sum(lines, (row) => row.self_s),
    "lines",
  );
  await tour.go("efficiency");
  assert.deepEqual(
    await page.locator(".factors .value").allTextContents(),
    Object.values(json.efficiency).map((factor) => `${(100 * factor).toFixed(1)}%`),
  );
});

await test("traffic, I/O and counters equal the JSON's", async () => {
  await tour.go("mpi?matrix=messages");
  const site = json.regions.find(({ name }) => name === "MPI_Sendrecv");
  const row = (await tour.table("MPI call sites")).find(({ Call }) => Call === site.name);
  assert.deepEqual(
    [row["Sent (bytes)"], row["Received (bytes)"]],
    [site.bytes_sent, site.bytes_received],
  );
  const matrix = page.locator('canvas[aria-label="Communication matrix"]');
  await matrix.hover({ position: { x: (await matrix.boundingBox()).width / 2, y: 5 } });
  const { count } = json.messages.find(({ from, to }) => from === 0 && to === 1);
  assert.equal(
    await matrix.getAttribute("data-tip"),
    `${count}\nSending rank: 0\nReceiving rank: 1`,
  );

  await tour.go("resources");
  assert.equal(
    sum(await tour.table("I/O by site"), (each) => each["Written (bytes)"]),
    sum(json.io.files, (file) => file.bytes_written),
  );
  // Only some machines have counters.
  for (const [name, total] of Object.entries(json.counters ?? {})) {
    assertClose(
      sum(await tour.table("Counters by thread"), (each) => each[name]),
      total,
      name,
    );
  }
});

await test("the selection narrows the figures and follows from view to view", async () => {
  await tour.go("efficiency");
  await page.getByLabel("Ranks", { exact: true }).fill("1");
  await page.keyboard.press("Enter");
  await page.getByText("Showing rank 1").waitFor();
  await page.locator("nav").getByText("Ranks").click();
  await page.locator("nav [aria-current]", { hasText: "Ranks" }).waitFor();
  assert.equal(await hash(), "#ranks?ranks=1");
  const [rank, ...others] = await tour.table("Ranks");
  assert.deepEqual(others, []);
  assertClose(rank["Compute (s)"], json.ranks[1].time.compute_s, "rank 1");

  await tour.go(`ranks?${new URLSearchParams({ region: HOSTILE })}`);
  const region = json.user_regions.find(({ name }) => name === HOSTILE);
  assertClose(
    sum(await tour.table("Ranks"), (row) => row["Compute (s)"]),
    region.time.compute_s,
    "region",
  );
  await tour.go(`hotspots?${new URLSearchParams({ region: HOSTILE })}`);
  const flame = await tour.text(".flame");
  assert.ok(flame.includes("team") && !flame.includes("uneven"), flame);

  await tour.go("mpi?ranks=first");
  assert.match(await tour.text("[role=alert]"), /0-3/);
});

await test("tables sort and filter", async () => {
  await tour.go("hotspots?show=regions");
  await page.getByRole("button", { name: "Visits" }).click();
  await page.getByLabel("Filter rows: Regions").fill("mpi_");
  await drawn(page);
  const expected = json.regions
    .filter(({ name }) => name.startsWith("MPI_"))
    .map(({ visits }) => visits);
  assert.deepEqual(
    (await tour.table("Regions")).map((row) => row.Visits),
    expected.sort((a, b) => b - a),
  );
});

await test("a tree sorts each branch's children", async () => {
  await tour.go("hotspots?show=down");
  const children = async (value) =>
    (await tour.table("Top-down tree")).filter((row) => row.Depth === 1).map(value);
  const totals = await children((row) => row["Total (s)"]);
  assert.ok(totals.length > 2);
  assert.deepEqual(
    totals,
    [...totals].sort((a, b) => b - a),
  );
  await page.getByRole("button", { name: "Total" }).click();
  await drawn(page);
  const rising = await children((row) => row["Total (s)"]);
  // The table has only its first rows, so the two orders may show other children.
  assert.ok(rising.length > 2 && rising[0] <= totals.at(-1));
  assert.deepEqual(
    rising,
    [...rising].sort((a, b) => a - b),
  );
});

await test("a saved table is safe in a spreadsheet", async () => {
  await tour.go("efficiency");
  const [saved] = await Promise.all([
    page.waitForEvent("download"),
    page.getByLabel("Save CSV: User regions").click(),
  ]);
  assert.equal(saved.suggestedFilename(), "user-regions.csv");
  const text = readFileSync(await saved.path(), "utf8");
  assert.ok(text.includes(`\r\n"${inert(HOSTILE).replaceAll('"', '""')}",`), text.slice(0, 300));
});

await test("the flame graph zooms by keyboard and finds", async () => {
  await tour.go("hotspots");
  await page.locator(".flame").press("ArrowDown");
  assert.match(await hash(), /zoom=[1-9]/);
  await page.locator(".flame").press("Escape");
  await page.getByLabel("Find a function").fill("UNEVEN");
  assert.match(await page.locator(".flame .found").first().textContent(), /uneven/);
});

await test("the timeline is painted", async () => {
  await tour.go("timeline");
  const colours = await page
    .locator("canvas")
    .last()
    .evaluate((canvas) => {
      const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      return new Set(new Uint32Array(data.buffer)).size;
    });
  assert.ok(colours >= 4, `${colours} colours`);
});

await test("with a trace, the timeline has the critical path and the waits are exact", async () => {
  const { critical_path: path } = JSON.parse(readFileSync("traced.json", "utf8"));
  const traced = await open(browser, "traced.html");
  assert.match(await traced.text(".hero"), /waits are exact/);
  await traced.go("mpi");
  assert.doesNotMatch(await traced.text(".card"), /estimated/);
  assert.ok((await traced.table("Kinds of waiting")).length > 0);

  const lineWidth = () =>
    traced.page.locator(".path-line .along").evaluate((line) => line.getBBox().width);
  for (const grouping of ["rank", "code", "region"]) {
    await traced.go(`timeline?on=${grouping}`);
    const rows = await traced.table("Critical path");
    assertClose(
      sum(rows, (row) => row["On the path (s)"]),
      path.length_s,
      grouping,
    );
    if (grouping === "code") assert.ok(rows.some((row) => /\(tour\.c:\d+\)$/.test(row.Code)));
    await traced.checkClean(grouping);
  }
  assert.ok((await lineWidth()) > 950);
  assert.match(await traced.text(), /--format perfetto.*ui\.perfetto\.dev/s);
  // Rank 0 has the upper two strips.
  const lengths = await traced.page.locator(".path-line .along").getAttribute("d");
  const stretches = [...lengths.matchAll(/M([\d.]+) ([\d.]+)H([\d.]+)/g)];
  const onRank0 = sum(stretches, ([, from, strip, to]) => (strip < 2 ? to - from : 0));
  const { time_s } = path.ranks.find(({ rank }) => rank === 0);
  assert.ok(Math.abs(onRank0 / (await lineWidth()) - time_s / path.length_s) < 0.01);
  await traced.checkAccessibility("timeline");
  await traced.go("timeline?path=off");
  assert.equal(await traced.page.locator(".path-line").count(), 0);
});

await test("hostile names and source text stay text", async () => {
  const expected = {
    efficiency: HOSTILE,
    mpi: HOSTILE,
    source: "// </script><img src=x onerror=alert(2)>",
    resources: "<img src=x>.out",
    run: "<script>alert(3)</script>",
  };
  for (const [view, text] of Object.entries(expected)) {
    await tour.go(view);
    assert.ok((await page.locator("main").textContent()).includes(text), view);
  }
  await tour.checkClean("after everything");
});

await test("a view with no data says how to get it", async () => {
  const bare = await open(browser, "bare.html");
  const remedies = {
    efficiency: "waitscope.h",
    hotspots: "WAITSCOPE_SAMPLING",
    source: "WAITSCOPE_EMBED_SOURCE",
    mpi: "waitscope run",
    openmp: "-fopenmp",
    timeline: "WAITSCOPE_TRACE",
    resources: "WAITSCOPE_METRICS",
  };
  for (const view of await viewsOf(bare.page)) {
    await bare.go(view);
    await bare.checkClean(view);
    assert.ok((await bare.text()).includes(remedies[view] ?? " "), view);
  }
});

await test("the pages of diff and scaling draw", async () => {
  for (const [name, chart] of [
    ["diff", ".flame div"],
    ["scaling", ".curve circle"],
  ]) {
    const compared = await open(browser, `${name}.html`);
    assert.ok((await compared.page.locator(chart).count()) > 2, name);
    const said = readFileSync(`${name}.txt`, "utf8").replace(/\s+/g, " ");
    assert.ok(said.includes(await compared.text(".verdict")), name);
    await compared.checkClean(name);
    await compared.checkAccessibility(name);
  }
});

await browser.close();
