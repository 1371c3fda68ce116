// The "Now" panel, which shows the position and state of each body in a scene.

import { element, elementOf, make, textWithPlaces } from "./dom.js";
import { formatNumber, metres } from "./format.js";

/** @import { BodyState, RenderObject } from "./protocol.js" */

const MAX_BODIES = 12;

export class Readout {
  #filter = elementOf(HTMLInputElement, "readout-filter");
  /** @type {RenderObject[]} */
  #bodies = [];
  /** @type {Set<string>} */
  #first = new Set();

  constructor() {
    this.#filter.oninput = () => this.show(this.#bodies);
  }

  /** Names the bodies to list before the others. @param {string[]} names */
  putFirst(names) {
    this.#first = new Set(names);
  }

  /**
   * Updates the panel. This is called on every frame, so it touches only the text that has changed.
   * @param {RenderObject[]} objects
   */
  show(objects) {
    const bodies = objects.filter((object) => object.body);
    const isCrowd = bodies.length > MAX_BODIES;
    const query = isCrowd ? this.#filter.value.trim().toLowerCase() : "";
    const tables = bodies
      .filter(({ name }) => name.toLowerCase().includes(query))
      .sort((a, b) => Number(this.#first.has(b.name)) - Number(this.#first.has(a.name)))
      .slice(0, MAX_BODIES)
      .map(bodyTable);
    this.#bodies = bodies;
    element("readout").hidden = bodies.length === 0;
    this.#filter.hidden = !isCrowd;
    setText(
      element("readout-count"),
      isCrowd ? `${tables.length} of ${bodies.length.toLocaleString("en")} bodies` : "",
    );

    const panel = element("readout-rows");
    const layout = JSON.stringify(tables.map(({ name, rows }) => [name, rows.map(([key]) => key)]));
    if (panel.dataset.layout !== layout) {
      panel.dataset.layout = layout;
      const blank = (/** @type {string[]} */ [key]) => [make("dt", {}, key), make("dd", { key })];
      panel.replaceChildren(
        ...tables.flatMap(({ name, rows }) => [make("h4", {}, name), make("dl", {}, ...rows.flatMap(blank))]),
      );
    }
    const texts = tables.flatMap(({ rows }) => rows.map(([, text]) => text));
    for (const [index, cell] of [...panel.querySelectorAll("dd")].entries()) setText(cell, texts[index]);
  }
}

/** @param {HTMLElement} cell @param {string} text */
function setText(cell, text) {
  if (cell.dataset.text === text) return;
  cell.dataset.text = text;
  cell.replaceChildren(...textWithPlaces(text));
}

/** Formats a number to two places, and never as "-0.00". @param {number} value */
function fixed(value) {
  return (Math.round(value * 100) / 100 + 0).toFixed(2);
}

/** @param {[left: number, most: number]} seconds */
function timeLeft([left, most]) {
  return `${left.toFixed(1)} of ${formatNumber(most)} s`;
}

/** @param {BodyState} body */
function footing({ is_stuck, is_pinned, mode, ground }) {
  if (is_pinned) return is_stuck ? "pinned and stuck by a moving solid" : "pinned by a moving solid";
  if (is_stuck) return "stuck inside a solid";
  if (mode !== "foot") return mode;
  return ground === null ? "in the air" : `on ${ground}`;
}

/** A row that does not concern the body now is left out. @param {RenderObject} object */
function bodyTable({ name, at, body: state }) {
  const body = /** @type {BodyState} */ (state);
  const { velocity, wears, stance, height, is_waiting, stopped, help, health, statuses, breath, stamina, rope } = body;
  const rows = {
    at: at.map(fixed).join(", "),
    speed: `${fixed(Math.hypot(velocity[0], velocity[2]))} m/s, ${fixed(velocity[1])} up`,
    wears: statuses.length > 0 ? `${wears} (${statuses.join(", ")})` : wears,
    stance: `${stance}, ${metres(height)}${is_waiting ? ", waiting for room" : ""}`,
    mode: footing(body),
    health: formatNumber(health),
    breath: timeLeft(breath),
    stamina: stamina ? timeLeft(stamina) : "",
    rope: rope === "none" ? "" : rope,
    stopped: stopped ?? "–",
    help: help ?? "",
  };
  return { name, rows: Object.entries(rows).filter(([, text]) => text) };
}
