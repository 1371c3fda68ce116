// Starts `bodyc view` on a project in a temporary folder, and opens its page in headless Chromium.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { chromium } from "playwright-core";

/** @import { TestContext } from "node:test" */
/** @import { Browser, Page } from "playwright-core" */

const repository = path.resolve(import.meta.dirname, "../..");
export const bodyc = process.env.BODYC ?? path.join(repository, "target/debug/bodyc");
/** Every wait is for a condition, so this deadline matters only when a test fails. */
const DEADLINE_MS = 60_000;

/** @type {Promise<Browser> | undefined} */
let browser;
after(async () => (await browser)?.close());

export function launch() {
  const onPath = (process.env.PATH ?? "").split(path.delimiter).map((folder) => path.join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find((file) => fs.existsSync(file));
  assert(executablePath, "install chromium, or name a browser in CHROMIUM");
  return chromium.launch({ executablePath, args: ["--disable-quic", "--enable-unsafe-swiftshader"] });
}

/** @param {string} name */
export function fixture(name) {
  return fs.readFileSync(path.join(repository, "tests/fixtures/gltf/exports", name));
}

/** @param {string} name */
export function cryptPiece(name) {
  return fs.readFileSync(path.join(repository, "content/models/crypt", name));
}

/**
 * Serves `files` and opens the page. The test fails if the page throws, logs an error, or sends a request to any other
 * server.
 * @param {TestContext} test
 * @param {Record<string, string | Uint8Array>} files
 * @param {{ address?: string, width?: number, beforeLoad?: () => void }} options `beforeLoad` runs in the page.
 */
export async function openPreview(test, files, { address = "", width = 1280, beforeLoad } = {}) {
  const folder = fs.mkdtempSync(path.join(tmpdir(), "bodyc view "));
  /** @param {string} name @param {string | Uint8Array} content */
  const save = (name, content) => {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), content);
  };
  for (const [name, content] of Object.entries(files)) save(name, content);
  let server = await serve(folder, "0");

  browser ??= launch();
  const page = await (await browser).newPage({ viewport: { width, height: 720 }, colorScheme: "light" });
  page.setDefaultTimeout(DEADLINE_MS);
  /** @type {string[]} */
  const faults = [];
  page.on("pageerror", (error) => faults.push(String(error)));
  page.on("console", (line) => line.type() === "error" && !/net::ERR_/.test(line.text()) && faults.push(line.text()));
  page.on("request", (request) => request.url().startsWith(server.url) || faults.push(request.url()));
  test.after(async () => {
    await page.close();
    await server.stop();
    fs.rmSync(folder, { recursive: true });
    assert.deepEqual(faults, []);
  });
  if (beforeLoad) await page.addInitScript(beforeLoad);
  await page.goto(server.url + address);

  const restart = async () => {
    server = await serve(folder, new URL(server.url).port);
  };
  return { page, save, stop: () => server.stop(), restart };
}

/** @param {string} folder @param {string} port */
async function serve(folder, port) {
  const child = spawn(bodyc, ["view", folder, "--port", port], { stdio: ["ignore", "pipe", "ignore"] });
  const exit = once(child, "exit");
  const [url] = await Promise.race([once(createInterface(child.stdout), "line"), exit]);
  assert.match(String(url), /^http:/, "bodyc view did not start");
  const stop = async () => {
    child.kill();
    await exit;
  };
  return { url: String(url), stop };
}

/**
 * Polls `read` until its result passes, and returns that result.
 * @template Reading
 * @param {() => Promise<Reading>} read
 * @param {(reading: Reading) => boolean} passes
 */
export async function until(read, passes) {
  for (const start = Date.now(); ; await new Promise((resolve) => setTimeout(resolve, 30))) {
    const reading = await read();
    if (passes(reading)) return reading;
    assert(Date.now() - start < DEADLINE_MS, `it never happened, and the last reading was ${JSON.stringify(reading)}`);
  }
}

/** Waits for an element to hold a text. @param {Page} page @param {string} selector @param {string | RegExp} hasText */
export function waitForText(page, selector, hasText) {
  return page.locator(selector).filter({ hasText }).first().waitFor();
}

/**
 * How many pixels of the 3D view have about this hue, and the size of the box around them.
 * @param {Page} page
 * @param {number} hue In degrees.
 */
export function pixelsOfHue(page, hue) {
  return page.evaluate(async (hue) => {
    await new Promise(requestAnimationFrame);
    const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
    const copy = /** @type {OffscreenCanvasRenderingContext2D} */ (
      new OffscreenCanvas(canvas.width, canvas.height).getContext("2d")
    );
    copy.drawImage(canvas, 0, 0);
    const { data } = copy.getImageData(0, 0, canvas.width, canvas.height);
    let count = 0;
    let left = canvas.width;
    let right = 0;
    let top = canvas.height;
    let bottom = 0;
    for (let pixel = 0; pixel < data.length / 4; pixel++) {
      const [red, green, blue, alpha] = data.subarray(4 * pixel, 4 * pixel + 4);
      const angle = (Math.atan2(Math.sqrt(3) * (green - blue), 2 * red - green - blue) * 180) / Math.PI;
      const isVivid = alpha > 30 && Math.max(red, green, blue) - Math.min(red, green, blue) > 90;
      if (!isVivid || Math.abs(((angle - hue + 540) % 360) - 180) > 10) continue;
      const [x, y] = [pixel % canvas.width, Math.floor(pixel / canvas.width)];
      count += 1;
      left = Math.min(left, x);
      right = Math.max(right, x);
      top = Math.min(top, y);
      bottom = Math.max(bottom, y);
    }
    return { count, width: right - left + 1, height: bottom - top + 1, left, bottom };
  }, hue);
}

/** Finds an entry of the list. @param {Page} page @param {string} name */
export function row(page, name) {
  return page.getByRole("treeitem", { name, exact: true });
}

/** Where the only body in the "Now" panel is. @param {Page} page */
export async function place(page) {
  const [x, y, z] = (await page.locator('#readout [data-key="at"]').innerText()).split(",").map(Number);
  return { x, y, z };
}

/** The hues of the roles in `palette.js`. */
export const HUES = { stance: 215, walkable: 163, steep: 25, culprit: 350, met: 147, error: 318 };
