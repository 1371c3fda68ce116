// Installs the packaged extension in code-server, and opens that in headless Chromium.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { launch } from "../support.js";

/** @import { Page } from "playwright-core" */

/** Every wait is for a condition, so this deadline matters only when a test fails. */
const DEADLINE_MS = 120_000;

/**
 * Opens a temporary folder that holds `files`.
 * @param {Record<string, string>} files
 */
export async function openEditor(files) {
  const home = fs.mkdtempSync(path.join(tmpdir(), "bodyc-vscode-"));
  const folder = path.join(home, "my game");
  /** @param {string} file @param {string} text */
  const write = (file, text) => {
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, text);
  };
  for (const [name, text] of Object.entries(files)) write(path.join(folder, name), text);
  const quiet = { "workbench.startupEditor": "none", "files.autoSave": "off", "chat.disableAIFeatures": true };
  const plainTerminal = { "terminal.integrated.gpuAcceleration": "off" };
  write(path.join(home, "data/User/settings.json"), JSON.stringify({ ...quiet, ...plainTerminal }));

  const vsix = process.env.VSIX;
  assert(vsix, "name the packaged extension in VSIX");
  // With no gallery, the editor asks no other server about extensions.
  const env = { ...process.env, EXTENSIONS_GALLERY: "{}" };
  const own = ["--config", path.join(home, "config.yaml"), "--user-data-dir", path.join(home, "data")];
  own.push("--extensions-dir", path.join(home, "extensions"));
  execFileSync("code-server", [...own, "--install-extension", vsix], { env });
  const offline = ["--disable-telemetry", "--disable-update-check", "--disable-workspace-trust"];
  const server = spawn("code-server", [...own, ...offline, "--auth", "none", "--bind-addr", "127.0.0.1:0"], {
    env,
    detached: true,
    stdio: ["ignore", "pipe", "ignore"],
  });
  const exit = once(server, "exit");
  let url = "";
  for await (const line of createInterface(server.stdout)) {
    url = /listening on (http:\S+)/.exec(line)?.[1] ?? "";
    if (url) break;
  }
  assert(url, "code-server did not start");
  server.stdout.resume();

  const browser = await launch();
  const context = await browser.newContext({ viewport: { width: 1280, height: 800 } });
  context.setDefaultTimeout(DEADLINE_MS);
  await context.route(
    (address) => address.hostname !== "127.0.0.1",
    (route) => route.abort(),
  );
  const page = await context.newPage();
  await page.goto(`${url}?folder=${encodeURIComponent(folder)}`);
  await page.locator(".explorer-folders-view .monaco-list-row").first().waitFor();

  const close = async () => {
    await browser.close();
    // The language server and the preview are in its process group.
    process.kill(-Number(server.pid), "SIGKILL");
    await exit;
    fs.rmSync(home, { recursive: true, maxRetries: 5 });
  };
  return { page, folder, close };
}

/**
 * Types into the box at the top of the window, and picks the row that has `label`.
 * @param {Page} page
 * @param {string} text
 * @param {string} label
 */
async function pick(page, text, label) {
  await page.keyboard.press("F1");
  await page.locator(".quick-input-box input").fill(text);
  await page.locator(".quick-input-list .monaco-list-row").filter({ hasText: label }).first().click();
}

/** @param {Page} page @param {string} title */
export function runCommand(page, title) {
  return pick(page, `>${title}`, title);
}

/** @param {Page} page @param {string} name */
export async function openFile(page, name) {
  await pick(page, name, name);
  await page.locator(".tab.active").filter({ hasText: name }).waitFor();
}

/** The piece of the open file's text that has `text`. @param {Page} page @param {string} text */
export function word(page, text) {
  return page.locator(".editor-instance .view-line span span").filter({ hasText: text }).first();
}
