// What the user has selected. It is stored in the URL's hash, so it survives a reload and can be sent to a colleague.

/** @import { Kind } from "./protocol.js" */

/**
 * @typedef {object} Selected
 * @property {Kind | "file"} kind A `file` is a model file that is in no good build, and is shown for its errors.
 * @property {string} name Empty until something is selected.
 * @property {string} owner For a `file`, the type or level that uses it, which is selected once the file is mended.
 * @property {string} other The type that it is compared with, or empty.
 * @property {string} body The body whose slope limit colours a model's ground, and on which a status is tried.
 * @property {string[]} statuses
 */

/**
 * How a subject came to be selected. A run of steps through the list counts as one visit, and what the page selects by
 * itself counts as none.
 * @typedef {"chosen" | "stepped" | "automatic"} Visit
 */

/** @type {Selected["kind"][]} */
const KINDS = ["type", "status", "scene", "file"];

/**
 * Browsers refuse to change the URL more than about 100 times in ten seconds, which a held arrow key would exceed. After
 * this many recent changes, the next one waits for a pause.
 */
const MAX_RECENT_WRITES = 30;
const RECENT_MS = 10_000;
const PAUSE_MS = 150;

export class SelectionStore {
  now = fromUrl();
  #timer = 0;
  #recentWrites = 0;
  /** @type {Visit} */
  #lastVisit = "chosen";

  /** @param {() => void} onchange */
  constructor(onchange) {
    this.onchange = onchange;
    // `hashchange` comes some time after the URL has changed, so a waiting write could overwrite the URL before then.
    addEventListener("popstate", () => this.change(fromUrl(), "automatic"));
  }

  /**
   * Each new subject that the user chooses is an entry in the browser's history, so that Back returns to the last.
   * @param {Partial<Selected>} changes
   * @param {Visit} visit
   */
  change(changes, visit = "chosen") {
    const before = this.now;
    this.now = { ...before, ...changes };
    const hasMoved = this.now.kind !== before.kind || this.now.name !== before.name;
    const isNewEntry = visit === "chosen" || (visit === "stepped" && this.#lastVisit !== "stepped");
    clearTimeout(this.#timer);
    if (hasMoved && isNewEntry && before.name) {
      this.#writeUrl("replaceState", before);
      this.#writeUrl("pushState", this.now);
    } else if (this.#recentWrites < MAX_RECENT_WRITES) {
      this.#writeUrl("replaceState", this.now);
    } else {
      this.#timer = window.setTimeout(() => this.#writeUrl("replaceState", this.now), PAUSE_MS);
    }
    if (hasMoved) this.#lastVisit = visit;
    this.onchange();
  }

  /** @param {string} status */
  toggle(status) {
    const rest = this.now.statuses.filter((name) => name !== status);
    this.change({ statuses: rest.length < this.now.statuses.length ? rest : [...rest, status] });
  }

  /** @param {"pushState" | "replaceState"} method @param {Selected} selected */
  #writeUrl(method, selected) {
    const url = toUrl(selected);
    if (url === location.hash) return;
    history[method](null, "", url);
    this.#recentWrites += 1;
    setTimeout(() => this.#recentWrites--, RECENT_MS);
  }
}

/** @returns {Selected} */
function fromUrl() {
  const fields = new URLSearchParams(location.hash.slice(1));
  const kind = KINDS.find((key) => fields.has(key)) ?? "type";
  const [name, owner, other, body] = [kind, "of", "beside", "body"].map((key) => fields.get(key) ?? "");
  return { kind, name, owner, other, body, statuses: fields.getAll("with") };
}

/** @param {Selected} selected */
function toUrl({ kind, name, owner, other, body, statuses }) {
  const fields = [
    [kind, name],
    ["of", kind === "file" ? owner : ""],
    ["beside", other],
    ["body", body],
    ...statuses.map((status) => ["with", status]),
  ];
  return `#${new URLSearchParams(fields.filter(([, value]) => value))}`;
}
