// The page's cache of the project: its names, its problems, and the drawn meshes, which are kept across saves.

import { Catalogue } from "./catalogue.js";
import { ask, Refusal } from "./protocol.js";

/** @import { ClipTime, Mesh, News, Problems } from "./protocol.js" */

/** @typedef {{ mesh: Mesh, fault?: undefined } | { mesh?: undefined, fault: string }} Surface */

/**
 * The size of the mesh cache, in coordinates and indices. It holds a scene's models and a few recent selections without
 * filling memory.
 */
const MAX_CACHED_NUMBERS = 30e6;

export class Project {
  /** @type {News} */
  news = { project: "", revision: 0, good: 0, models: 0, generating: null };
  catalogue = new Catalogue();
  /** @type {Problems} */
  problems = { errors: 0, warnings: 0, problems: [] };
  /** @type {Mesh | undefined} */
  reference;
  /** The cached meshes, least recently used first. @type {Map<string, Surface>} */
  #surfaces = new Map();
  /** The revision of the drawn meshes in use. While the project has errors, it stays that of the last good build. */
  drawnRevision = 0;

  /** Whether the shapes, values and runs are those of an earlier build, because the latest has errors. */
  get isOutOfDate() {
    return this.news.good !== this.news.revision;
  }

  /** Fetches whatever `news` has made stale. @param {News} news */
  async catchUp(news) {
    const [problems, names, reference] = await Promise.all([
      news.revision !== this.news.revision && ask("problems", {}),
      news.good !== this.news.good && ask("catalogue", {}),
      !this.reference && ask("reference", {}),
    ]);
    if (problems) this.problems = problems;
    if (names) this.catalogue = new Catalogue(names);
    if (reference) this.reference = reference.mesh;
    if (news.good === news.revision || !news.good) this.drawnRevision = news.models;
    this.news = news;
  }

  /**
   * Returns a model's drawn mesh, or some of its nodes.
   * @param {string} model
   * @param {{ nodes?: string[], pose?: ClipTime, isLatest: boolean }} which Unless `isLatest`, the mesh may be the last
   *   good build's.
   * @returns {Promise<Surface>}
   */
  async surface(model, { nodes, pose, isLatest }) {
    const key = JSON.stringify([model, nodes, pose, isLatest ? this.news.models : this.drawnRevision]);
    const surface = this.#surfaces.get(key) ?? (await ask("surface", { model, nodes, pose }).catch(asFault));
    this.#surfaces.delete(key);
    this.#surfaces.set(key, surface);

    let numbers = 0;
    for (const [old, { mesh }] of [...this.#surfaces].reverse()) {
      if (numbers > MAX_CACHED_NUMBERS) this.#surfaces.delete(old);
      numbers += mesh ? mesh.points.length + mesh.triangles.length : 0;
    }
    return surface;
  }
}

/** @param {unknown} error */
export function asFault(error) {
  if (error instanceof Refusal) return { fault: error.message };
  throw error;
}
