// The VS Code extension, used as a designer would use it. The tests share one editor, and run in order.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { after, test } from "node:test";
import { bodyc, until, waitForText } from "../support.js";
import { openEditor, openFile, runCommand, word } from "./editor.js";

const TYPES = `[body.soldier]
shape = { kind = "capsule", height = 1.8, radius = 0.4 }
helth = 80

[body.captain]
extends = "soldier"
multiply.health = 2
`;

const SCENE = `ticks = 60
solid.floor = { min = [-9, -1, -9], max = [9, 0, 9] }
body.hero = { type = "captain", at = [0, 0, 0] }

[[expect]]
body = "hero"
health = 160
`;

const { page, folder, close } = await openEditor({
  "content/bodyc.toml": "",
  "content/humans.toml": TYPES,
  "content/stand.scene.toml": SCENE,
  // It would be an error in a project, so it shows whether files outside one are left alone.
  "elsewhere/other.toml": "[body.ghost]\n",
  ".vscode/settings.json": '{ "bodyc.path": "tools/bodyc" }',
});
after(close);

const problems = () => page.locator("#status\\.problems").innerText();

/** @param {number} count */
function waitForErrors(count) {
  return until(problems, (text) => Number.parseInt(text, 10) === count);
}

test("a missing program gets a message that says where it was looked for and what to do", async () => {
  const program = path.join(folder, "tools/bodyc");
  await waitForText(page, ".notification-toast", `The bodyc program was not found at "${program}". Unpack`);
  await waitForText(page, ".notification-toast .monaco-button", "Choose the program");

  fs.mkdirSync(path.dirname(program));
  fs.symlinkSync(bodyc, program);
  await runCommand(page, "Notifications: Clear All Notifications");
  await runCommand(page, "bodyc: Restart");
});

test("an error appears before its file is opened, and its quick fix mends it", async () => {
  await waitForErrors(1);
  await openFile(page, "humans.toml");
  await waitForText(page, "#status\\.editor\\.mode", "bodyc");
  await page.locator(".editor-instance .squiggly-error").waitFor();
  await word(page, "helth").click();
  await page.locator(".editor-instance .lightBulbWidget, .editor-instance [class*=gutter-lightbulb]").first().waitFor();
  await page.keyboard.press("Control+.");
  await waitForText(page, ".action-widget .monaco-list-row", "health");
  await page.keyboard.press("Enter");
  await waitForErrors(0);
  assert.match(await page.locator(".editor-instance .view-lines").innerText(), /^health\s=\s80$/m);
});

test("hover gives a value's final number", async () => {
  const key = word(page, "multiply.health");
  const box = await key.boundingBox();
  assert(box);
  await key.hover({ position: { x: box.width - 10, y: box.height / 2 } });
  await waitForText(page, ".monaco-hover", /\b160\b/);
});

test("a TOML file outside the project is left alone", async () => {
  await openFile(page, "other.toml");
  await waitForText(page, "#status\\.editor\\.mode", "Plain Text");
  assert.equal(await page.getByRole("button", { name: "Open Preview" }).count(), 0);
  // The server has answered about a later edit, so any error in the other file would have come by now.
  await openFile(page, "humans.toml");
  await page.keyboard.press("Control+End");
  await page.keyboard.insertText("scale = 0");
  await waitForErrors(1);
  await page.keyboard.insertText(".5");
  await waitForErrors(0);
});

test("a scene runs from its button, with the edits that were not yet saved", async () => {
  assert.match(fs.readFileSync(path.join(folder, "content/humans.toml"), "utf8"), /helth/);
  await openFile(page, "stand.scene.toml");
  await page.getByRole("button", { name: "Run Scene" }).click();
  await waitForText(page, ".xterm-rows", "1 expectation held");
  await runCommand(page, "bodyc: Run All Scenes");
  await waitForText(page, ".xterm-rows", /ok\s+stand/);
});

test("the preview opens on the project", async () => {
  const opened = page.context().waitForEvent("page");
  await page.getByRole("button", { name: "Open Preview" }).click();
  const preview = await opened;
  // code-server passes a local address through its own proxy, so the port is taken from that address.
  await preview.waitForURL(/\/proxy\/\d+/);
  await preview.goto(`http://127.0.0.1:${/\/proxy\/(\d+)/.exec(preview.url())?.[1]}/`);
  await waitForText(preview, "body", "captain");
});
