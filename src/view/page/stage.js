// A simulation's things as items to paint, for both a replay and a playtest.

import { path } from "./marks.js";
import { ORIGIN, plus } from "./math.js";

/** @import { Label } from "./labels.js" */
/** @import { Project } from "./project.js" */
/** @import { Actor, Look, Piece } from "./protocol.js" */
/** @import { Item } from "./renderer.js" */
/** @import { Notice } from "./viewport.js" */

export class Stage {
  /** By the numbers that the server gave them. @type {(Piece & { scale?: number })[][]} */
  #looks = [];
  /** What could not be drawn. @type {Notice[]} */
  notices = [];

  /**
   * The looks can be used at once. What their models draw joins them when the promise is kept.
   * @param {Look[]} looks
   * @param {Project} project
   */
  add(looks, project) {
    const complete = async (/** @type {Look} */ { pieces, drawn }) => {
      const all = this.#looks[this.#looks.push([...pieces]) - 1];
      if (!drawn) return;
      const { mesh, fault } = await project.surface(drawn.model, { isLatest: false });
      if (mesh?.points.length) all.push({ role: "scenery", name: "", mesh, scale: drawn.scale });
      if (fault) this.notices.push({ text: `\`${drawn.model}\` is not drawn: ${fault}`, tone: "warning" });
    };
    return Promise.all(looks.map(complete));
  }

  /** @param {Actor} actor @returns {Item[]} */
  items({ at, guises, body }) {
    /** @type {Item[]} */
    const items = guises.flatMap(({ look, rotation, scale }) =>
      this.#looks[look].map((piece) => ({ ...piece, at, rotation, scale: scale * (piece.scale ?? 1) })),
    );
    if (body?.hook)
      items.push({ role: "rope", mesh: path([plus(at, [0, body.height / 2, 0]), body.hook]), at: ORIGIN });
    return items;
  }
}

/** @param {Actor} actor @returns {Label[]} */
export function nameTag({ name, at, body }) {
  if (!body) return [];
  return [{ at: plus(at, [0, body.height, 0]), title: name, text: body.health > 0 ? "" : "dead", side: "above" }];
}
