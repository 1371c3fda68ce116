// What each body is doing just now.

import { element, make, prose } from "./dom.js";
import { metres, short } from "./words.js";

/** @import { Actor } from "./protocol.js" */

const MOST_BODIES = 12;

/** It is called every frame, so it touches only the text that has changed. @param {Actor[]} actors */
export function showReadout(actors) {
  const tables = actors
    .filter((actor) => actor.body)
    .slice(0, MOST_BODIES)
    .map(facts);
  const panel = element("readout-rows");
  const names = JSON.stringify(tables.map(({ name }) => name));
  element("readout").hidden = tables.length === 0;
  if (panel.dataset.names !== names) {
    panel.dataset.names = names;
    const blank = (/** @type {string} */ key) => [make("dt", {}, key), make("dd", { key })];
    panel.replaceChildren(
      ...tables.flatMap(({ name, rows }) => [
        make("h4", {}, name),
        make("dl", {}, ...Object.keys(rows).flatMap(blank)),
      ]),
    );
  }
  const texts = tables.flatMap(({ rows }) => Object.values(rows));
  for (const [index, cell] of [...panel.querySelectorAll("dd")].entries()) {
    if (cell.dataset.text === texts[index]) continue;
    cell.dataset.text = texts[index];
    cell.replaceChildren(...prose(texts[index]));
  }
}

/** @param {Actor} actor */
function facts({ name, at, body }) {
  const { velocity, wears, stance, height, is_waiting, mode, ground, stopped, health, statuses } =
    /** @type {NonNullable<Actor["body"]>} */ (body);
  /** Without the sign that rounding can leave on a zero. @param {number} value */
  const fixed = (value) => (Math.round(value * 100) / 100 + 0).toFixed(2);
  const rows = {
    at: at.map(fixed).join(", "),
    speed: `${fixed(Math.hypot(velocity[0], velocity[2]))} m/s, ${fixed(velocity[1])} up`,
    wears: statuses.length > 0 ? `${wears} (${statuses.join(", ")})` : wears,
    stance: `${stance}, ${metres(height)}${is_waiting ? ", waiting for room" : ""}`,
    mode: mode === "foot" ? (ground === null ? "in the air" : `on ${ground}`) : mode,
    health: short(health),
    stopped: stopped ?? "–",
  };
  return { name, rows };
}
