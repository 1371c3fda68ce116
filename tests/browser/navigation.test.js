// Tests that the page goes to the right place, and keeps the user's.

import assert from "node:assert/strict";
import { test } from "node:test";
import { fixture, HUES, openPreview, pixelsOfHue, row, until, waitForText } from "./support.js";

/** @param {string} name */
const ball = (name) => `[body.${name}]\nshape = { kind = "sphere", radius = 1 }\n`;

/**
 * A model of four tetrahedra in a row, 2 m apart, which are copies of `Wall_COL`.
 * @param {number[]} flat The copies that are squashed flat.
 */
function walls(flat) {
  const file = JSON.parse(String(fixture("../edge/ok_plain.gltf")));
  file.scenes[0].nodes = [0, 1, 2, 3];
  file.nodes = [0, 1, 2, 3].map((copy) => ({
    name: copy ? `Wall_COL.00${copy}` : "Wall_COL",
    mesh: 0,
    translation: [2 * copy, 0, 0],
    scale: [1, 1, flat.includes(copy) ? 0 : 1],
  }));
  return JSON.stringify(file);
}

test("only the copy at fault is red, and Show leads to its model once that is mended", async (t) => {
  const files = { "types.toml": `${ball("ant")}[model.keep]\nmesh = "keep.gltf"\n`, "keep.gltf": walls([]) };
  const { page, save } = await openPreview(t, files);
  await waitForText(page, "#subject h2", "ant");
  save("keep.gltf", walls([3]));
  await page.getByRole("button", { name: "Show" }).click();
  await waitForText(page, ".label", /Wall_COL\.003\s*flat-collider/);
  await page.getByRole("button", { name: "Front" }).click();
  // From the front, one copy is as wide as it is tall, and all four are seven times as wide.
  await until(
    () => pixelsOfHue(page, HUES.culprit),
    ({ count, width, height }) => count > 100 && Math.abs(width / height - 1) < 0.2,
  );

  save("keep.gltf", walls([]));
  await waitForText(page, "#state", "Up to date");
  await waitForText(page, "#subject h2", "keep");
});

test("Show on a broken header opens the type that it was meant for", async (t) => {
  const types = ball("ant") + ball("bee") + ball("cat");
  const { page, save } = await openPreview(t, { "types.toml": types });
  await waitForText(page, "#subject h2", "ant");
  save("types.toml", types.replace("[body.cat]", "[body.cat"));
  await page.getByRole("button", { name: "Show" }).first().click();
  await waitForText(page, "#subject h2", "cat");
  assert.doesNotMatch((await row(page, "bee").getAttribute("class")) ?? "", /error/);
});

/**
 * Presses keys in the list with no time between them, and returns the URL's hash after each.
 * @param {import("playwright-core").Page} page
 * @param {string[]} keys
 */
function hashesAfter(page, keys) {
  return page.locator("#list").evaluate(
    (list, keys) =>
      keys.map((key) => {
        list.dispatchEvent(new KeyboardEvent("keydown", { key }));
        return location.hash;
      }),
    keys,
  );
}

test("Back and Forward move between selections, and a run of arrow keys is one of them", async (t) => {
  const { page } = await openPreview(t, { "types.toml": ["ant", "bee", "cat", "dog"].map(ball).join("") });
  await waitForText(page, "#subject h2", "ant");
  await row(page, "bee").click();
  // The URL must follow at once, since Back may be the very next thing that the user does.
  assert.deepEqual(await hashesAfter(page, ["ArrowDown", "ArrowDown"]), ["#type=cat&body=cat", "#type=dog&body=dog"]);
  for (const name of ["bee", "ant"]) {
    await page.goBack();
    await waitForText(page, "#subject h2", name);
  }
  for (const name of ["bee", "dog"]) {
    await page.goForward();
    await waitForText(page, "#subject h2", name);
  }
  await page.evaluate(() => location.assign("#type=cat"));
  await waitForText(page, "#subject h2", "cat");
});

test("a held arrow key changes the URL less often than browsers allow, and it ends on the selection", async (t) => {
  const names = Array.from({ length: 300 }, (_, index) => `ball_${100 + index}`);
  const { page } = await openPreview(t, { "types.toml": names.map(ball).join("") });
  await waitForText(page, "#subject h2", "ball_100");
  const hashes = await hashesAfter(page, Array(250).fill("ArrowDown"));
  assert(new Set(hashes).size < 100);
  await page.waitForURL(/#type=ball_350&/);
});
