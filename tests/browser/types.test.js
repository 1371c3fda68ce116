// Tests the page's view of types, by using it as a designer would.

import assert from "node:assert/strict";
import { test } from "node:test";
import { cryptPiece, fixture, HUES, openPreview, pixelsOfHue, row, until, waitForText } from "./support.js";

/** @param {number | string} height */
const golem = (height) => `[body.golem]
shape = { kind = "box", width = 1, height = ${height}, depth = 0.02 }
`;

const HUMANS = `[body.human]
abstract = true
shape = { kind = "capsule", height = 1.8, radius = 0.4 }
stance.crouch.height = 1.1

[body.soldier]
extends = "human"
health = 80

[body.captain]
extends = "soldier"
multiply.health = 2
max_slope = 60

[status.shrunk]
scale = 0.5
`;

/** @param {number} got @param {number} want @param {number} leeway */
const isNear = (got, want, leeway) => Math.abs(got - want) <= leeway;

test("a saved edit changes the shape, and a broken one is shown over it, with the camera kept", async (t) => {
  const { page, save } = await openPreview(t, { "golem.toml": golem(2), "humans.toml": HUMANS });
  await row(page, "golem").click();
  await waitForText(page, ".label", "1 × 2 × 0.02 m");
  // From the front, a thin slab's outline has the proportions of its sizes.
  await page.getByRole("button", { name: "Front" }).click();
  await page.locator("canvas").press("-");
  const slab = (/** @type {number} */ height) =>
    until(
      () => pixelsOfHue(page, HUES.stance),
      (pixels) => pixels.count > 0 && isNear(pixels.height / pixels.width, height, 0.04),
    );
  const tall = await slab(2);

  save("golem.toml", golem(1.25));
  const short = await slab(1.25);
  assert(isNear(short.width, tall.width, 1) && isNear(short.bottom, tall.bottom, 1), "the camera has not moved");
  await waitForText(page, '[data-path="shape.height"] summary', /1\.25.*golem\.toml:2/);

  save("golem.toml", golem(3).replace("height", "hieght"));
  await waitForText(page, "#problems", "did you mean height?");
  assert.equal(await page.locator(".excerpt mark").textContent(), "hieght");
  await waitForText(page, ".excerpt", "golem.toml:2");
  await waitForText(page, "#notices", "last good build");
  await slab(1.25);

  save("golem.toml", golem(1.5));
  await page.locator("#problems").waitFor({ state: "hidden" });
  assert(isNear((await slab(1.5)).width, tall.width, 1));
  assert.equal(await row(page, "golem").getAttribute("aria-selected"), "true");
});

test("the keyboard alone searches, compares, gives a status and opens a value's history", async (t) => {
  const { page } = await openPreview(t, { "humans.toml": HUMANS });
  await waitForText(page, "#subject h2", "captain");
  assert.equal(await row(page, "captain").getAttribute("aria-level"), "3");
  await page.keyboard.type("/SOLD\n");
  await waitForText(page, "#subject h2", "soldier");
  assert.equal(await page.getByRole("treeitem").count(), 1);

  await page.keyboard.type("ccapt\n");
  await waitForText(page, '[data-path="health"] summary', /80\s*160/);
  assert.equal(await page.locator('[data-path="shape.height"]').count(), 0, "only differences are listed");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Space");
  await waitForText(page, ".label", /crouch\s*0\.55 m, r 0\.2 m/);
  assert.equal(await page.locator(":focus").getAttribute("aria-pressed"), "true");

  for (const key of ["Tab", "Tab", "Enter"]) await page.keyboard.press(key);
  await waitForText(page, ".value[open] .history", /= 80\s*humans\.toml:8.*× 2\s*humans\.toml:12/);

  await page.keyboard.press("t");
  await until(
    async () => page.url(),
    (url) => url.includes("with=shrunk"),
  );
  await page.reload();
  await waitForText(page, ".label", /captain · stand\s*0\.9 m/);
  assert.equal(await page.evaluate(() => getComputedStyle(document.body).colorScheme), "dark");
});

test("ground is coloured for the chosen body, and a collider at fault is picked out", async (t) => {
  const files = {
    "humans.toml": HUMANS,
    "level.toml": '[model.level]\nmesh = "level.glb"',
    "level.glb": fixture("level_playground.glb"),
  };
  const { page, save } = await openPreview(t, files, { address: "#type=level&body=soldier" });
  // The steepest sheet is of 55 degrees.
  const steep = await until(
    () => pixelsOfHue(page, HUES.steep),
    (pixels) => pixels.count > 50,
  );
  const walkable = await pixelsOfHue(page, HUES.walkable);
  await page.getByLabel("Walked by").fill("captain");
  await page.keyboard.press("Enter");
  await until(
    () => pixelsOfHue(page, HUES.steep),
    (pixels) => pixels.count === 0,
  );
  assert((await pixelsOfHue(page, HUES.walkable)).count > walkable.count + steep.count / 2);
  assert.equal((await pixelsOfHue(page, HUES.culprit)).count, 0);

  save("level.glb", fixture("flat_plane.glb"));
  await waitForText(page, "#problems", "Floor_COL is flat");
  await until(
    () => pixelsOfHue(page, HUES.culprit),
    (pixels) => pixels.count > 50,
  );
  await page.getByRole("button", { name: "Show" }).first().click();
  await until(
    () => pixelsOfHue(page, HUES.culprit),
    (pixels) => pixels.count > 5000,
  );
  await waitForText(page, ".label", /Floor_COL\s*flat-collider/);
});

test("what users wrote stays text", async (t) => {
  const markup = "<img src=x onerror=alert(1)>";
  const settings = '[field.motto]\ntype = "string"\ndefault = ""';
  const { page, save } = await openPreview(t, {
    "bodyc.toml": settings,
    [`${markup}.toml`]: `${golem(2)}data.motto = "${markup}"`,
  });
  await waitForText(page, '[data-path="data.motto"] summary', `"${markup}"${markup}.toml:3`);
  save(`${markup}.toml`, `${golem(2)}"${markup}" = 1`);
  await waitForText(page, ".excerpt mark", markup);
  await page.goto(`${page.url().split("#")[0]}#type=${encodeURIComponent(markup)}`);
  await waitForText(page, "#notices", markup);
  assert.equal(await page.locator("img").count(), 1, "the logo");
});

test("ten thousand types cost the document only the rows in sight", async (t) => {
  const heirs = Array.from(
    { length: 10_000 },
    (_, index) => `[body.unit${index}]\nextends = "golem"\nhealth = ${index + 1}\n`,
  );
  const { page } = await openPreview(t, { "types.toml": golem(2) + heirs.join("") });
  await waitForText(page, "#kinds", "10,001");
  await page.getByRole("tree").press("End");
  await waitForText(page, '[data-path="health"] summary', "10000");
  await row(page, "unit9999").waitFor();
  assert((await page.getByRole("treeitem").count()) < 40);

  await page.keyboard.press("ArrowLeft");
  await page.keyboard.press("ArrowLeft");
  await until(
    () => page.getByRole("treeitem").count(),
    (count) => count === 1,
  );
  await page.getByRole("searchbox", { name: "Search" }).fill("unit777");
  // The matches are `unit777`, and `unit7770` to `unit7779`.
  await until(
    () => page.getByRole("treeitem").count(),
    (count) => count === 11,
  );
});

test("with no WebGL it says so and still gives values, and it finds a restarted server", async (t) => {
  const beforeLoad = () => Object.assign(HTMLCanvasElement.prototype, { getContext: () => null });
  const { page, save, stop, restart } = await openPreview(t, { "golem.toml": golem(2) }, { beforeLoad });
  await waitForText(page, "[role=alert]", "no WebGL 2");
  await waitForText(page, '[data-path="shape.height"] summary', /^height2/);
  await stop();
  await waitForText(page, "#state", "Not connected");
  save("golem.toml", golem(2.5));
  await restart();
  await waitForText(page, '[data-path="shape.height"] summary', "2.5");
});

test("generated collision is drawn over its mesh, and its greatest error is marked", async (t) => {
  const table = (/** @type {string} */ kind) => `[model.table]\nmesh = "table.glb"\ncollision = "${kind}"\n`;
  const { page, save } = await openPreview(t, { "table.glb": cryptPiece("table.glb"), "types.toml": table("box") });
  await row(page, "table").click();
  await waitForText(page, ".label", /greatest error.*0\.7\d* m/);
  await waitForText(page, "#problems", "loose-collision");
  await page.getByRole("button", { name: "Generated" }).waitFor();
  await until(
    () => pixelsOfHue(page, HUES.error),
    (pixels) => pixels.count > 0,
  );

  save("types.toml", table("hulls"));
  await waitForText(page, "#state", "Up to date");
});

test("buffs stack in the table of values, and two records are compared", async (t) => {
  const { page } = await openPreview(t, {
    "bodyc.toml": 'record.weapon.range = { type = "float" }',
    "humans.toml": `${HUMANS}[status.tough]\nmodify.multiply.health = 2\n[status.hurt]\nmodify.add.health = -10\n`,
    "weapons.toml": '[weapon.rifle]\nrange = 30\n[weapon.sniper]\nextends = "rifle"\nmultiply.range = 2\n',
  });
  await waitForText(page, '[data-path="health"] summary', "160");
  for (const name of ["hurt", "tough"]) await page.getByRole("button", { name, exact: true }).click();
  await waitForText(page, '[data-path="health"] summary', "310");

  await row(page, "weapon.sniper").click();
  await waitForText(page, '[data-path="range"] summary', /60.*weapons\.toml:5/);
  await waitForText(page, "#notices", "is a record");
  await page.keyboard.type("crifle\n");
  await waitForText(page, '[data-path="range"] summary', /60\s*30/);
});
