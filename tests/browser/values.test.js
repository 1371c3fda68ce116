// Tests that what the page says of values, comparisons and statuses is true.

import assert from "node:assert/strict";
import { test } from "node:test";
import { fixture, openPreview, row, waitForText } from "./support.js";

/** @param {string} path */
const value = (path) => `[data-path="${path}"] summary`;

test("a value that is fitted or derived is shown, with its folder and line in full in a narrow window", async (t) => {
  const file = "creatures/of the deep/training_dummies.toml";
  const dummy = `[body.dummy]
mesh = "crate.glb"
shape.kind = "box"
shape.fit = "Crate_COL"
shape.eye_height = 0.5
stance.crouch.height = 0.3
`;
  const files = { [file]: dummy, "creatures/of the deep/crate.glb": fixture("crate.glb") };
  const { page } = await openPreview(t, files, { width: 880 });
  await waitForText(page, value("shape.height"), `${file}:4`);
  await waitForText(page, value("stance.crouch.eye_height"), `${file}:5`);
  await waitForText(page, value("step_height"), "derived");
  assert.equal(await page.locator(value("health")).count(), 0, "a true default is hidden");
  const isCut = (/** @type {Element} */ place) =>
    place.scrollWidth > place.clientWidth || place.getBoundingClientRect().right > innerWidth;
  assert.equal(await page.locator(`${value("shape.height")} .place`).evaluate(isCut), false);
});

const TWINS = `[body.human]
abstract = true
shape = { kind = "capsule", height = 1.8, radius = 0.4 }
stance.crouch.height = 1.1
stance.prone.height = 0.9
[body.abel]
extends = "human"
[body.cain]
extends = "human"
[status.shrunk]
applies_to = ["abel"]
scale = 0.5
[status.hasted]
applies_to = ["abel"]
speed = 2
[status.stiff]
override.stance.crouch.height = 1.4
`;

test("twins differ under a status that reaches only one of them", async (t) => {
  const { page } = await openPreview(t, { "types.toml": TWINS }, { address: "#type=abel&beside=cain" });
  await waitForText(page, "#values", "Every value is the same");
  await page.getByRole("button", { name: "hasted" }).click();
  await waitForText(page, value("movement.by statuses"), /× 2\s*× 1/);
  await page.getByRole("button", { name: "shrunk" }).click();
  await waitForText(page, value("shape.height"), /0\.9\s*1\.8/);
  await waitForText(page, value("stance.crouch.height"), /0\.55\s*1\.1/);
});

test("a status shows each stance that it changes, or says that it changes none", async (t) => {
  const { page } = await openPreview(t, { "types.toml": TWINS }, { address: "#status=stiff&body=abel" });
  await waitForText(page, ".label", /crouch\s*1\.4 m/);
  await waitForText(page, ".label", /crouch\s*1\.1 m/);
  assert.equal(await page.locator(".label", { hasText: "prone" }).count(), 0);
  await row(page, "hasted").click();
  await waitForText(page, "#notices", "hasted changes none of the shapes of abel");
});

test("two types with thousands of values differ only where they do", async (t) => {
  const parts = Array.from(
    { length: 300 },
    (_, index) => `part.p${index} = { kind = "box", width = 1, height = 1, depth = 1 }\n`,
  );
  // The first part gains two written values, which moves every later one down the list.
  const heir = '[model.heir]\nextends = "wall"\npart.p0 = { damage = 2, surface.grip = 3 }\npart.p99.width = 2\n';
  const files = { "types.toml": `[model.wall]\n${parts.join("")}${heir}` };
  const { page } = await openPreview(t, files, { address: "#type=wall&beside=heir" });
  await waitForText(page, value("part.p99.width"), /1\s*2/);
  const paths = await page.locator(".value").evaluateAll((rows) => rows.map((row) => row.dataset.path));
  assert.deepEqual(paths.toSorted(), ["part.p0.damage", "part.p0.surface.grip", "part.p99.width"]);
});
