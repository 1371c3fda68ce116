// Tests what the page says of a scene's result, and of the reason for a failure.

import assert from "node:assert/strict";
import { test } from "node:test";
import { openPreview, row, until, waitForText } from "./support.js";

const TYPES = `[body.walker]
shape = { kind = "capsule", height = 1.8, radius = 0.4 }
movement.shore_height = 0.5
`;

/** @param {string} more */
const scene = (more) => `ticks = 60
solid.floor = { min = [-20, -1, -20], max = [20, 0, 20] }
body.hero.type = "walker"
${more}
`;

/** @param {number} health @param {number} tick */
const expect = (health, tick = 60) => `[[expect]]\nbody = "hero"\ntick = ${tick}\nhealth = ${health}\n`;

test("only a scene that expects something and gets it passes, and the list marks the others", async (t) => {
  const { page, save } = await openPreview(t, {
    "types.toml": TYPES,
    "good.scene.toml": scene(expect(100)),
    "idle.scene.toml": scene(""),
    "late.scene.toml": scene(expect(1, 50) + expect(1, 20)),
  });
  await page.getByRole("img", { name: "1 scene failing" }).waitFor();
  await page.locator("#kinds").getByText("Scenes").click();
  await waitForText(page, '[title="late.scene.toml"]', "fails");
  await waitForText(page, '[title="good.scene.toml"]', "✓");

  await row(page, "late").click();
  await waitForText(page, "#time", "tick 20");
  assert.match(await page.locator("#verdict-list li").first().innerText(), /tick 20/);
  await row(page, "idle").click();
  await waitForText(page, "#subject", "expects nothing");
  await row(page, "good").click();
  await waitForText(page, "#subject .good", "passes");

  save("types.toml", `${TYPES}hieght = 1`);
  await waitForText(page, "#subject", "passed before");
  save("types.toml", TYPES);
  await waitForText(page, "#subject .good", "passes");
  save("good.scene.toml", scene(`${expect(100)}hieght = 1`));
  await waitForText(page, "#subject .error", "has errors");
  await waitForText(page, '[title="good.scene.toml"]', "has errors");
  save("late.scene.toml", scene(expect(100)));
  await waitForText(page, '[title="late.scene.toml"]', "✓");
});

test("a door, a bank and a ladder are each measured, with the line to change", async (t) => {
  const names = ["hero", "swimmer", "climber"];
  const course = scene(`body.swimmer = { type = "walker", at = [10, 3, 0] }
body.climber = { type = "walker", at = [-10, 0, 0] }
solid.left = { min = [-3, 0, 2], max = [-0.35, 3, 3] }
solid.right = { min = [0.35, 0, 2], max = [3, 3, 3] }
solid.bank = { min = [5, 0, 2], max = [15, 4.9, 9] }
solid.tower = { min = [-15, 0, 2], max = [-5, 3.5, 9] }
volume.pool = { kind = "liquid", min = [5, 0, -5], max = [15, 4, 2] }
volume.ladder = { kind = "ladder", min = [-11, 0, 1.7], max = [-9, 3.5, 2] }
event = [${names.map((name) => `{ body = "${name}", move = [0, 1] }`)}]
expect = [${names.map((name) => `{ body = "${name}", at.z.min = 4 }`)}]`);
  const files = { "my types/walker.toml": TYPES, "course.scene.toml": course };
  const { page } = await openPreview(t, files, { address: "#scene=course.scene.toml" });
  for (const said of [
    /an opening 0.7 m wide, and it is 0.8 m wide.*shape.radius of walker, which is set to 0.4 at my types\/walker.toml:2/,
    /a shore 0.9 m above the surface, and its shore_height is 0.5 m.*walker.toml:3/,
    /climbing up tower, at 3 m\/s.*movement.climb_speed of walker, which is 3 by default/,
  ]) {
    await waitForText(page, "#verdict-list li", said);
    await waitForText(page, "#readout dl", said);
  }
  await page.locator("#verdict-list").getByRole("button", { name: "my types/walker.toml:2", exact: true }).waitFor();
  assert.doesNotMatch(await page.locator("#inspector").innerText(), /step_height/);
});

test("a failed reach is listed with the expectations", async (t) => {
  const cell = `ticks = 0
solid.floor = { min = [-1, -1, -1], max = [1, 0, 4] }
solid.lintel = { min = [-9, 1.5, 2], max = [9, 9, 2.5] }
reach = [{ type = "walker", from = [0, 0, 0], to = [0, 0, 3.5] }]
`;
  const files = { "types.toml": `${TYPES}movement.jump_speed = 0`, "cell.scene.toml": cell };
  const { page } = await openPreview(t, files, { address: "#scene=cell.scene.toml" });
  await waitForText(page, "#verdict-list .error", /1.5 m of headroom.*shape.height of walker.*types.toml:2/);
});

test("a crowd is counted and searched, and a narrow window keeps its slider, folders and labels", async (t) => {
  const crowd = Array.from(
    { length: 14 },
    (_, index) => `body.guard${index} = { type = "walker", at = [${index - 7}, 0, 3] }`,
  );
  const buried =
    'solid.rock = { min = [-19, 0, -19], max = [-5, 19, -5] }\nbody.mole = { type = "walker", at = [-12, 9, -12] }';
  const path = "scenes/the keep/a_crowd_in_the_yard.scene.toml";
  const files = { "types.toml": TYPES, [path]: scene(`${crowd.join("\n")}\n${buried}\n${expect(1)}`) };
  const { page } = await openPreview(t, files, { address: `#scene=${path}`, width: 880 });
  await waitForText(page, "#readout h3", "12 of 16 bodies");
  assert.equal(await page.locator("#readout h4").first().innerText(), "hero", "the body that fails is first");
  await page.getByLabel("Find a body").fill("mole");
  await waitForText(page, '#readout [data-key="mode"]', "stuck inside a solid");

  assert(Number((await page.getByRole("slider").boundingBox())?.width) > 300);
  const folder = page.locator(".row small", { hasText: "scenes/the keep" });
  assert(await folder.evaluate((text) => text.scrollWidth <= text.clientWidth));
  const boxes = await until(
    () =>
      page
        .locator(".label:visible, #angles, #notices p, #legend button")
        .evaluateAll((all) => all.map((box) => box.getBoundingClientRect().toJSON())),
    (boxes) => boxes.length > 10,
  );
  const view = await page.locator("#viewport").evaluate((box) => box.getBoundingClientRect().toJSON());
  for (const [index, box] of boxes.entries()) {
    assert(box.left >= view.left && box.right <= view.right + 1 && box.top >= view.top, "each is within the view");
    for (const other of boxes.slice(index + 1)) {
      const across = Math.min(box.right, other.right) - Math.max(box.left, other.left);
      const down = Math.min(box.bottom, other.bottom) - Math.max(box.top, other.top);
      assert(across <= 1 || down <= 1, "none lies over another");
    }
  }
});
