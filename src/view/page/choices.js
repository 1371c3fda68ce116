// What the user has chosen. It lives in the address, so it outlasts a reload and can be sent to a colleague.

/** @import { Kind } from "./protocol.js" */

/**
 * @typedef {object} Chosen
 * @property {Kind | "file"} kind A `file` is a model that no good build has, shown for its faults.
 * @property {string} name Empty until something is selected.
 * @property {string} other The type that it is compared with, or empty.
 * @property {string} body Whose footing is shown on models, and who is given a selected status.
 * @property {string[]} statuses
 */

/** @type {Chosen["kind"][]} */
const KINDS = ["type", "status", "scene", "file"];

export class Choices {
  now = fromAddress();
  #timer = 0;

  /** @param {() => void} onchange */
  constructor(onchange) {
    this.onchange = onchange;
    addEventListener("hashchange", () => this.change(fromAddress()));
  }

  /** @param {Partial<Chosen>} changes */
  change(changes) {
    this.now = { ...this.now, ...changes };
    this.onchange();
    // Browsers limit how often the address may change, and a held arrow key would pass the limit.
    clearTimeout(this.#timer);
    this.#timer = window.setTimeout(() => history.replaceState(null, "", toAddress(this.now)), 150);
  }

  /** @param {string} status */
  toggle(status) {
    const rest = this.now.statuses.filter((name) => name !== status);
    this.change({ statuses: rest.length < this.now.statuses.length ? rest : [...rest, status] });
  }
}

/** @returns {Chosen} */
function fromAddress() {
  const fields = new URLSearchParams(location.hash.slice(1));
  const kind = KINDS.find((it) => fields.has(it)) ?? "type";
  const [name, other, body] = [kind, "beside", "body"].map((key) => fields.get(key) ?? "");
  return { kind, name, other, body, statuses: fields.getAll("with") };
}

/** @param {Chosen} chosen */
function toAddress({ kind, name, other, body, statuses }) {
  const fields = [[kind, name], ["beside", other], ["body", body], ...statuses.map((status) => ["with", status])];
  return `#${new URLSearchParams(fields.filter(([, value]) => value))}`;
}
