// Tests that a playtest keeps the user's place and keys, and shows how the body is doing.

import assert from "node:assert/strict";
import { test } from "node:test";
import { openPreview, place, until, waitForText } from "./support.js";

/** @import { TestContext } from "node:test" */

const TYPES = `[body.walker]
shape = { kind = "capsule", height = 1.8, radius = 0.3 }
stance.crouch.height = 1
movement.sprint = true
breathes_in = ["water"]
breath = 900
[status.shrunk]
scale = 0.5
`;

/** @param {string} more */
const scene = (more) => `ticks = 1
solid.floor = { min = [-9, -1, -9], max = [9, 0, 9] }
solid.wall = { min = [-9, 0, 3], max = [9, 900, 4] }
body.hero.type = "walker"
${more}
`;

/** @param {TestContext} t @param {string} more */
async function startPlaytest(t, more) {
  const files = { "types.toml": TYPES, "it.scene.toml": scene(more) };
  const preview = await openPreview(t, files, { address: "#scene=it.scene.toml", width: 900 });
  await waitForText(preview.page, "#subject", "expects nothing");
  await preview.page.getByRole("button", { name: "Playtest" }).click();
  await preview.page.getByLabel("Drive").waitFor();
  return preview;
}

test("a saved scene keeps the body's place, stance and statuses, and a click keeps the keys", async (t) => {
  const vent = "solid.vent = { min = [-9, 0.6, 1], max = [9, 0.8, 3] }";
  const { page, save } = await startPlaytest(t, vent);
  await page.getByRole("button", { name: "shrunk" }).click();
  await page.locator("#legend").getByRole("button", { name: "Level" }).click();
  await page.locator("#subject h2").click();
  for (const key of ["c", "w"]) await page.keyboard.down(key);
  await waitForText(page, "#readout", "wall stopped it");
  for (const key of ["c", "w"]) await page.keyboard.up(key);
  await waitForText(page, "#readout", "crouch, 0.5 m, waiting for room");
  const before = await place(page);

  save(
    "it.scene.toml",
    scene(`${vent}\nbody.guest = { type = "walker", at = [0, 0, -9] }\nmarker.sign.at = [0, 0, 2.9]`),
  );
  await waitForText(page, "#labels", "sign");
  assert.deepEqual(await place(page), before);
  assert.match(await page.locator("#readout").innerText(), /walker \(shrunk\).*crouch, 0\.5 m/s);
});

test("the body starts looking level, under a crosshair, and its breath, stamina and rope are shown", async (t) => {
  const { page } = await startPlaytest(t, 'volume.ladder = { kind = "ladder", min = [-1, 0, 2.6], max = [1, 900, 3] }');
  const offCentre = async () => {
    const [cross, view] = await Promise.all(["#crosshair", "#viewport"].map((id) => page.locator(id).boundingBox()));
    assert(cross && view);
    return Math.round(cross.y + cross.height / 2 - view.y - view.height / 2);
  };
  // A following camera looks down on the head, so what is straight ahead of the eyes is above it.
  await until(offCentre, (pixels) => pixels < -10);
  await page.keyboard.press("v");
  await until(offCentre, (pixels) => Math.abs(pixels) <= 1);

  await waitForText(page, '[data-key="breath"]', /^89\d\.\d of 900 s/);
  await waitForText(page, '[data-key="stamina"]', "6.0 of 6 s");
  await page.keyboard.press("e");
  await waitForText(page, 'dd[data-key="rope"]', "attached");
  await page.keyboard.press("r");
  await page.locator('dd[data-key="rope"]').waitFor({ state: "detached" });
  await page.keyboard.down("w");
  await waitForText(page, '[data-key="speed"]', "3.00 up");
});
