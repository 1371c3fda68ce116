// The panel that asks where a body can get to in the shown scene or level, and what the answer adds to the 3D view.

import { isBakedBody } from "./catalogue.js";
import { element, elementOf, fill, make, richText } from "./dom.js";
import { diamond } from "./gizmos.js";
import { ORIGIN } from "./math.js";
import { NamePicker } from "./name-picker.js";
import { asFault } from "./project.js";
import { ask } from "./protocol.js";

/** @import { Catalogue } from "./catalogue.js" */
/** @import { Label } from "./labels.js" */
/** @import { Reach, ReachRow, ReachSubject } from "./protocol.js" */
/** @import { Item } from "./renderer.js" */
/** @import { Picture } from "./viewport.js" */

/** The markers that a level is likeliest to be entered by. */
const ENTRANCES = ["start", "entrance", "spawn"];
const TONES = { yes: "good", no: "error", undecided: "warning", leak: "error", trap: "warning" };
const AIDS = ["rope", "blasts", "root_motion"];
const DIAMOND = diamond();

export class ReachPanel {
  #from = elementOf(HTMLSelectElement, "reach-from");
  #isPlayer = elementOf(HTMLInputElement, "reach-player");
  #scene = "";
  #body = "";
  /** @type {Set<string>} */
  #statuses = new Set();
  /** @type {Set<string>} */
  #aids = new Set();
  /** Counts the questions, so that a late answer to an earlier one is dropped. */
  #asked = 0;
  /** @type {Reach | undefined} */
  #answer;

  /**
   * @param {() => Catalogue} catalogue
   * @param {object} handlers
   * @param {() => void} handlers.onchange Called when the question changes, and again when it is answered.
   * @param {(subject: ReachSubject, row: number) => void} handlers.onplay
   */
  constructor(catalogue, { onchange, onplay }) {
    this.catalogue = catalogue;
    this.onchange = onchange;
    this.onplay = onplay;
    const bodies = (/** @type {string} */ query) => catalogue().search("type", query).filter(isBakedBody);
    this.picker = new NamePicker("reach-body", bodies, (body) => {
      this.#body = body;
      this.picker.show(body);
      this.#search();
    });
    this.statusPicker = new NamePicker(
      "reach-status",
      (query) => catalogue().search("status", query),
      (status) => status && this.#toggle(this.#statuses, status),
    );
    this.#from.onchange = this.#isPlayer.onchange = () => this.#search();
  }

  /** Asks again, about another scene or a new version of it. @param {string} scene @param {string[]} markers */
  show(scene, markers) {
    const from = [this.#from.value, ...ENTRANCES].find((name) => markers.includes(name));
    this.#scene = scene;
    this.#from.replaceChildren(...markers.toSorted().map((name) => new Option(name, name, false, name === from)));
    element("reach").hidden = markers.length === 0;
    this.#search();
  }

  /** Adds the reachable ground, and each blocker, leak and trap. @param {Picture} picture @returns {Picture} */
  paint(picture) {
    if (!this.#answer) return picture;
    /** @type {Item[]} */
    const items = [...picture.items, { role: "reachable", mesh: this.#answer.ground.mesh, at: ORIGIN }];
    /** @type {Label[]} */
    const labels = [...picture.labels];
    for (const { name, answer, at } of this.#answer.rows) {
      if (!at) continue;
      items.push({ role: "blocker", mesh: DIAMOND, at, scale: 0.25 });
      labels.push({ at, title: name ? `blocks ${name}` : answer, side: "right", role: "blocker", tone: "error" });
    }
    return { ...picture, items, labels };
  }

  /** @param {Set<string>} chosen @param {string} name */
  #toggle(chosen, name) {
    if (!chosen.delete(name)) chosen.add(name);
    this.#search();
  }

  /** @param {string} id @param {string[]} names @param {Set<string>} chosen */
  #showChips(id, names, chosen) {
    const chip = (/** @type {string} */ name) => {
      const onclick = () => this.#toggle(chosen, name);
      return make("button", { type: "button", key: name, ariaPressed: String(chosen.has(name)), onclick }, name);
    };
    fill(element(id), names.map(chip));
  }

  async #search() {
    const asked = ++this.#asked;
    // A save may have deleted a status that was chosen.
    const statuses = [...this.#statuses].filter((name) => this.catalogue().find("status", name));
    this.#showChips("reach-statuses", statuses, this.#statuses);
    this.#showChips("reach-aids", AIDS, this.#aids);
    const subject = {
      scene: this.#scene,
      body: this.#body,
      from: this.#from.value,
      is_player: this.#isPlayer.checked,
      statuses,
      aids: [...this.#aids],
    };
    const isComplete = subject.body !== "" && subject.from !== "";
    this.#answer = undefined;
    this.#list(subject, isComplete ? ["Searching…"] : []);
    if (!isComplete) return;
    const answer = await ask("reach", subject).catch(asFault);
    if (asked !== this.#asked) return;
    this.#answer = "fault" in answer ? undefined : answer;
    this.#list(subject, "fault" in answer ? [answer.fault] : answer.notes);
  }

  /** @param {ReachSubject} subject @param {string[]} notes */
  #list(subject, notes) {
    const row = (/** @type {ReachRow} */ { name, answer, text }, /** @type {number} */ index) => {
      const hasWitness = answer !== "no" && answer !== "undecided";
      const onclick = () => this.onplay(subject, index);
      return make(
        "li",
        { className: TONES[answer] },
        make(
          "button",
          { type: "button", key: `reach ${index}`, disabled: !hasWitness, onclick },
          make("span", { className: "badge" }, answer),
          make("strong", {}, name),
          make("span", { className: "faint" }, hasWitness && "play"),
        ),
        text && make("p", { className: "fault" }, ...richText(text)),
      );
    };
    fill(element("reach-list"), [
      ...(this.#answer?.rows.map(row) ?? []),
      ...notes.map((note) => make("li", { className: "faint" }, ...richText(note))),
    ]);
    this.onchange();
  }
}
