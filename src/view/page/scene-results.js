// Finds out which scenes pass, so that the list can mark them without each being opened.

import { ask } from "./protocol.js";

/** @import { Project } from "./project.js" */
/** @import { SceneResult } from "./protocol.js" */

/** @typedef {{ text: string, tone: "good" | "warning" | "error" | "" }} Badge */

/** @type {Record<SceneResult, Badge>} */
const BADGES = {
  passes: { text: "passes", tone: "good" },
  fails: { text: "fails", tone: "error" },
  has_errors: { text: "has errors", tone: "error" },
  expects_nothing: { text: "expects nothing", tone: "" },
  cut_short: { text: "cut short", tone: "warning" },
};

/**
 * Says how a scene stands now. While the project has errors, `result` is that of the last good build.
 * @param {string} scene @param {SceneResult | null | undefined} result @param {Project} project
 * @returns {Badge | undefined}
 */
export function badgeOf(scene, result, project) {
  if (!result) return undefined;
  const hasErrors = project.problems.problems.some(
    ({ severity, owner }) => severity === "error" && owner?.kind === "scene" && owner.name === scene,
  );
  if (hasErrors) return BADGES.has_errors;
  return result === "passes" && project.isOutOfDate ? { text: "passed before", tone: "" } : BADGES[result];
}

export class SceneResults {
  /** @type {Map<string, SceneResult | null>} */
  #results = new Map();
  /** The catalogue whose scenes are being run. Each good build has its own. @type {Project["catalogue"] | undefined} */
  #catalogue;

  /** @param {() => string} selected The name of what is selected now. @param {() => void} onchange */
  constructor(selected, onchange) {
    this.selected = selected;
    this.onchange = onchange;
  }

  /** @param {string} scene */
  of(scene) {
    return this.#results.get(scene);
  }

  /**
   * Runs the scenes of a new build one at a time, which leaves the server free for what the user is looking at. The
   * selected one and those that did not pass go first. The others lose their marks meanwhile, since they may no
   * longer pass.
   * @param {Project} project
   */
  async follow({ catalogue }) {
    if (catalogue === this.#catalogue) return;
    this.#catalogue = catalogue;
    const names = catalogue.entries.scene.filter(({ tier }) => tier === "scene").map(({ name }) => name);
    const wasBad = (/** @type {string} */ name) => ["fails", "has_errors"].includes(this.of(name) ?? "");
    this.#results = new Map(names.filter(wasBad).map((name) => [name, this.of(name) ?? null]));
    const pending = new Set(names.toSorted((a, b) => Number(wasBad(b)) - Number(wasBad(a))));
    while (pending.size > 0) {
      const [scene] = pending.has(this.selected()) ? [this.selected()] : pending;
      pending.delete(scene);
      // A request fails if the scene or the server has gone, and news of that is then on its way.
      const answer = await ask("scene_result", { scene }).catch(() => undefined);
      if (catalogue !== this.#catalogue) return;
      this.#results.set(scene, answer?.result ?? null);
      this.onchange();
    }
  }
}
