// A scene that has been run, and its picture at any tick.

import { diamond, path } from "./marks.js";
import { around, corners, ORIGIN, plus } from "./math.js";
import { nameTag } from "./stage.js";

/** @import { Label } from "./labels.js" */
/** @import { Vec3 } from "./math.js" */
/** @import { Actor, Recording, Verdict } from "./protocol.js" */
/** @import { Item } from "./renderer.js" */
/** @import { Stage } from "./stage.js" */
/** @import { Picture } from "./viewport.js" */

/** @typedef {{ tick: number, actor: Actor | null }} Key A thing's state from this tick on. */

/** Metres of the level that are framed around the action. */
const MARGIN = 1.5;

export class Film {
  /** @type {Key[][]} */
  #tracks;
  /** @type {Item[]} */
  #traces;

  /** @param {Recording} recording @param {Stage} stage */
  constructor(recording, stage) {
    this.recording = recording;
    this.stage = stage;
    const keys = recording.frames.flatMap((changes, tick) => changes.map(([id, actor]) => ({ id, tick, actor })));
    this.#tracks = [...Map.groupBy(keys, (key) => key.id).values()];
    const ways = this.#tracks.map((track) => track.flatMap(({ actor }) => (actor ? [actor.at] : [])));
    this.#traces = ways.filter((way) => way.length > 1).map((way) => ({ role: "trace", mesh: path(way), at: ORIGIN }));

    this.home = viewpoint(ways);

    const bodies = keys.flatMap(({ actor }) =>
      actor?.body ? [actor.at, plus(actor.at, [0, actor.body.height, 0])] : [],
    );
    const action = [
      ...bodies,
      ...this.#traces.flatMap(({ mesh }) => corners(mesh)),
      ...recording.queries.flatMap(({ from, end }) => [from, end]),
    ];
    const { min, max } = around(action);
    /** @type {Vec3} */
    const margin = [MARGIN, 0, MARGIN];
    this.focus = action.length > 0 ? { min: plus(min, margin, -1), max: plus(max, margin) } : undefined;
  }

  /** @param {number} tick */
  actors(tick) {
    return this.#tracks.flatMap((track) => track[lastBefore(track, tick)]?.actor ?? []);
  }

  /** The expectations that hold at `tick`, or else the next to come. @param {number} tick */
  due(tick) {
    const pending = this.recording.verdicts.filter((it) => it.until >= tick);
    const next = pending.reduce((least, it) => Math.min(least, Math.max(it.tick, tick)), Infinity);
    return pending.filter((it) => it.tick <= next);
  }

  /** @param {number} tick @returns {Picture} */
  picture(tick) {
    const actors = this.actors(tick);
    /** @type {Item[]} */
    const items = [...actors.flatMap((actor) => this.stage.items(actor)), ...this.#traces];
    /** @type {Label[]} */
    const labels = actors.flatMap(nameTag);

    const due = new Set(this.due(tick));
    for (const verdict of this.recording.verdicts) {
      const { at, region, faults, place } = verdict;
      const role = faults.length > 0 ? "unmet" : "met";
      if (region && (due.has(verdict) || role === "unmet")) items.push({ role, mesh: region.mesh, at: ORIGIN });
      if (at) items.push({ role, mesh: DIAMOND, at, scale: 0.2 });
      if (at && role === "unmet")
        labels.push({ at, text: `unmet: line ${place.split(":").at(-1)}`, side: "below", role, tone: "error" });
    }

    // A query is there from when it is answered until it is asked again.
    const answered = new Map(this.recording.queries.filter((it) => it.tick <= tick).map((it) => [it.name, it]));
    for (const { name, from, end, answer, shape } of answered.values()) {
      items.push(
        { role: "query", mesh: path([from, end]), at: ORIGIN },
        { role: "query", mesh: DIAMOND, at: end, scale: 0.1 },
      );
      if (shape) items.push({ role: "query", mesh: shape.mesh, at: end });
      labels.push({ at: end, title: name, text: answer, side: "right", role: "query" });
    }
    return { items, labels, hasGrid: false, focus: this.focus, home: this.home };
  }
}

const DIAMOND = diamond();

/**
 * From behind and beside whatever goes farthest, so that it is seen to go, and the walls that stop it hide nothing.
 * @param {Vec3[][]} ways
 * @returns {[number, number]}
 */
function viewpoint(ways) {
  const reach = (/** @type {Vec3} */ [x, , z]) => Math.hypot(x, z);
  const journeys = ways.filter((way) => way.length > 0).map((way) => plus(way[way.length - 1], way[0], -1));
  const [x, , z] = journeys.reduce((best, it) => (reach(it) > reach(best) ? it : best), [0, 0, -0.01]);
  const quarter = Math.PI / 2;
  return [Math.round(Math.atan2(x, z) / quarter) * quarter + Math.PI + 0.8, 0.45];
}

/** @param {Verdict} verdict */
export function toneOf({ faults, is_reached }) {
  return faults.length > 0 ? "error" : is_reached ? "good" : "warning";
}

/** The position of the last key at or before `tick`, or -1. @param {Key[]} track @param {number} tick */
function lastBefore(track, tick) {
  let [low, high] = [0, track.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (track[middle].tick <= tick) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}
