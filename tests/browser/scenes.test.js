// Tests the page's replays and playtests of scenes.

import assert from "node:assert/strict";
import { test } from "node:test";
import { HUES, openPreview, pixelsOfHue, place, until, waitForText } from "./support.js";

/** @param {number} height @param {number} step */
const walker = (height, step) => `[body.walker]
shape = { kind = "capsule", height = ${height}, radius = 0.3 }
stance.crouch.height = 1
step_height = ${step}
movement.speed = 6

[body.giant]
extends = "walker"
scale = 2

[status.shrunk]
scale = 0.5
`;

/** @param {string} name @param {number} top @param {number} near */
const block = (name, top, near) => `[solid.${name}]\nmin = [-4, -1, ${near}]\nmax = [4, ${top}, 9]\n`;

/** Three risers of 0.3 m, a metre apart, and then a wall. */
const STAIR = `ticks = 60
${block("floor", 0, -4)}${[1, 2, 3].map((step) => block(`step${step}`, 0.3 * step, 1 + step)).join("")}${block("wall", 5, 7)}
[body.hero]
type = "walker"

[[event]]
body = "hero"
move = [0, 1]

[[expect]]
tick = 50
body = "hero"
min = [-1, 0.8, 4]
max = [1, 1, 6]
`;

test("a scene is scrubbed and played, and a save that fails it shows where", async (t) => {
  const { page, save } = await openPreview(t, { "types.toml": walker(1.8, 0.35), "stair.scene.toml": STAIR });
  await page.getByRole("searchbox", { name: "Search" }).fill("stair");
  await page.getByRole("treeitem", { name: "stair" }).click();
  await waitForText(page, "#subject", "passes");
  await until(
    () => pixelsOfHue(page, HUES.met),
    (pixels) => pixels.count > 50,
  );
  assert.equal((await pixelsOfHue(page, HUES.culprit)).count, 0);

  // The body covers a tenth of a metre in each tick.
  await page.getByRole("slider", { name: "Tick" }).fill("10");
  assert.equal((await place(page)).z, 1);
  await page.keyboard.press(".");
  assert.equal((await place(page)).z, 1.1);
  await page.keyboard.press("Space");
  await waitForText(page, "#time", "tick 60");
  await waitForText(page, "#play", "Play");
  assert(Math.abs((await place(page)).y - 0.9) <= 0.011);

  save("types.toml", walker(1.8, 0.25));
  await waitForText(page, "#subject", "fails");
  await waitForText(page, "#time", "tick 60");
  await waitForText(page, "#verdict-list", "step1 stopped it: a step of 0.3 m, and its step_height is 0.25 m");
  await page.getByRole("button", { name: "unmet hero" }).click();
  await waitForText(page, "#time", "tick 50");
  await until(
    () => pixelsOfHue(page, HUES.culprit),
    (pixels) => pixels.count > 50,
  );
});

test("a body is driven up a stair, once a save has made its step high enough", async (t) => {
  const files = { "types.toml": walker(1.8, 0.25), "stair.scene.toml": STAIR };
  // A locked pointer takes no notice of where a test puts the mouse, so this one looks about by dragging.
  const beforeLoad = () => Object.assign(Element.prototype, { requestPointerLock: () => Promise.reject() });
  const { page, save } = await openPreview(t, files, { address: "#scene=stair.scene.toml", beforeLoad });
  await waitForText(page, "#subject", "fails");
  await page.getByRole("button", { name: "Playtest" }).click();
  await until(
    () => place(page),
    ({ z }) => z === 0,
  );
  await page.keyboard.down("w");
  await waitForText(page, "#readout", "step1 stopped it: a step of 0.3 m");
  assert((await place(page)).y < 0.011);

  save("types.toml", walker(2.2, 0.35));
  await waitForText(page, "#readout", "wall stopped it");
  await page.keyboard.up("w");
  // The wall is at 7, less a radius; the top step is at 3 × 0.3.
  const top = await until(
    () => place(page),
    ({ y, z }) => Math.abs(y - 0.9) <= 0.011 && Math.abs(z - 6.7) <= 0.02,
  );
  await waitForText(page, "#readout", "stand, 2.2 m");
  await until(
    () => pixelsOfHue(page, HUES.stance),
    (pixels) => pixels.count > 500,
  );

  await page.getByRole("button", { name: "shrunk" }).click();
  await waitForText(page, "#readout", "stand, 1.1 m");
  await page.keyboard.down("c");
  await waitForText(page, "#readout", "crouch, 0.5 m");
  await page.keyboard.up("c");

  // The body faces +Z, so turning right takes it toward -X.
  await page.mouse.move(400, 300);
  await page.mouse.down();
  await page.mouse.move(700, 300, { steps: 5 });
  await page.mouse.up();
  await page.keyboard.down("w");
  await until(
    () => place(page),
    ({ x }) => x < top.x - 0.5,
  );
  await page.keyboard.up("w");

  await page.keyboard.press("r");
  await until(
    () => place(page),
    ({ x, z }) => x === 0 && z === 0,
  );
  await page.getByLabel("Drive").fill("gia");
  await page.keyboard.press("Enter");
  await waitForText(page, "#readout", "stand, 4.4 m");
  await page.keyboard.press("Escape");
  await page.getByRole("slider", { name: "Tick" }).waitFor();
  await waitForText(page, "#subject", "passes");
});

test("a level is listed with the scenes, names its markers, and is playtested from its entrance", async (t) => {
  const level = `[level.keep]
solid.floor = { min = [-4, -1, -4], max = [4, 0, 9] }
marker.entrance.at = [1, 0, 2]
marker.dais.at = [0, 0, 7]
`;
  const files = { "types.toml": walker(1.8, 0.4) + level };
  const { page } = await openPreview(t, files, { address: "#scene=level.keep" });
  await page.getByRole("region", { name: "3D view" }).getByText("dais", { exact: true }).waitFor();
  await page.locator('[title="level.keep"]').filter({ hasText: "level" }).waitFor();
  await page.locator("#drive").click();
  await until(
    () => place(page),
    ({ x, z }) => x === 1 && z === 2,
  );
});

test("the ground that a body reaches is painted, with its blocker, and a witness plays", async (t) => {
  const level = `[level.hall]
solid.floor = { min = [-2, -1, -2], max = [2, 0, 6] }
solid.lintel = { min = [-9, 1.5, 2], max = [9, 9, 2.5] }
solid.left = { min = [-3, -1, -2], max = [-2, 9, 6], stops = ["bodies"] }
solid.right = { min = [2, -1, -2], max = [3, 9, 6], stops = ["bodies"] }
marker.start.at = [0, 0, 0]
marker.vault.at = [0, 0, 5]
[status.halved]
scale = 0.5
`;
  const { page } = await openPreview(t, { "types.toml": walker(1.8, 0.35) + level });
  await page.getByRole("searchbox", { name: "Search" }).fill("hall");
  await page.getByRole("treeitem", { name: "hall" }).click();
  await page.getByRole("button", { name: "Top" }).click();
  assert.equal((await pixelsOfHue(page, HUES.met)).count, 0);

  await page.locator("#reach-body").fill("giant");
  await page.keyboard.press("Enter");
  await waitForText(page, "#reach-list", "1.5 m of headroom, and it is 2 m tall when it crouches");
  await waitForText(page, "#labels", "blocks vault");
  await until(
    () => pixelsOfHue(page, HUES.met),
    (pixels) => pixels.count > 500,
  );

  await page.locator("#reach-status").fill("halved");
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: "yes vault" }).waitFor();
  await page.locator("#reach-statuses").getByRole("button", { name: "halved" }).click();
  await waitForText(page, "#reach-list", "1.5 m of headroom");
  // The hall has no roof, so a rope could take the giant over the lintel.
  await page.getByRole("button", { name: "rope" }).click();
  await waitForText(page, "#reach-list", "it may depend on the rope");

  await page.locator("#reach-body").fill("walker");
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: "yes vault" }).click();
  await until(
    () => place(page),
    ({ z }) => z > 4.5,
  );
});
