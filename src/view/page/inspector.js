// The panel on the right: what is selected, and what it is shown with.

import { isBakedBody } from "./catalogue.js";
import { element, fill, link, make, placeLink, prose } from "./dom.js";
import { Picker } from "./picker.js";
import { short } from "./words.js";

/** @import { Catalogue, Entry } from "./catalogue.js" */
/** @import { Choices } from "./choices.js" */
/** @import { Figure } from "./protocol.js" */

const MOST_RELATIVES = 8;
const MOST_CHIPS = 24;

export class Inspector {
  /** @type {(status: string) => void} */
  #toggle = () => {};

  /** @param {Choices} choices @param {() => Catalogue} catalogue @param {(body: string) => void} onbody */
  constructor(choices, catalogue, onbody) {
    this.choices = choices;
    this.catalogue = catalogue;
    const types = (/** @type {string} */ query) => catalogue().search("type", query);
    this.other = new Picker(
      "other",
      (query) => types(query).filter((type) => !type.isTemplate),
      (other) => {
        this.other.show(other);
        choices.change({ other });
      },
    );
    this.body = new Picker(
      "body",
      (query) => types(query).filter(isBakedBody),
      (body) => {
        if (!body) return;
        this.body.show(body);
        onbody(body);
      },
    );
    this.more = new Picker(
      "more-statuses",
      (query) => catalogue().search("status", query),
      (status) => status && this.#toggle(status),
    );
  }

  /** @param {Entry} entry @param {string} place Where it is defined. @param {{ text: string, tone: string }} [result] */
  showSubject(entry, place, result) {
    const badges = [entry.tier, entry.isTemplate && "template"].map(
      (it) => it && make("span", { className: "badge" }, it),
    );
    fill(element("subject"), [
      make(
        "h2",
        {},
        make("span", {}, entry.title),
        ...badges,
        result && make("span", { className: `badge ${result.tone}` }, result.text),
      ),
      make("p", {}, placeLink(place)),
      this.#relatives("Extends", entry.parents),
      this.#relatives("Extended by", entry.heirs),
    ]);
  }

  chosenBody() {
    return this.catalogue().body(this.choices.now.body)?.name ?? "";
  }

  /** @param {string} type @param {string[]} statuses @param {(status: string, isOn: boolean) => void} onstatus */
  showDriver(type, statuses, onstatus) {
    this.showChoices({ canCompare: false, bodyCaption: "Drive" });
    this.body.show(type);
    this.#toggle = (status) => onstatus(status, !statuses.includes(status));
    this.#showChips(new Set(statuses), () => false);
    fill(element("worn"), []);
  }

  /** @param {{ canCompare: boolean, bodyCaption: string }} offers With no caption, no body can be chosen. */
  showChoices({ canCompare, bodyCaption }) {
    this.other.show(this.choices.now.other);
    this.body.show(this.chosenBody());
    element("choices").hidden = !canCompare && !bodyCaption;
    element("other-field").hidden = !canCompare;
    element("body-field").hidden = !bodyCaption;
    element("body-caption").textContent = bodyCaption;
  }

  /** @param {Figure[]} figures The statuses are offered if there is a body among them. */
  showStatuses(figures) {
    const active = new Set(this.choices.now.statuses.filter((name) => this.catalogue().find("status", name)));
    const bodies = figures.flatMap(({ name, body }) => (body ? [{ name, ...body, idle: new Set(body.idle) }] : []));
    this.#toggle = (status) => this.choices.toggle(status);
    this.#showChips(active, (status) => bodies.every((body) => body.idle.has(status)));
    element("statuses").hidden ||= bodies.length === 0;

    const sentences = bodies.map(({ name, wears, scale, speed, idle }) => {
      const spared = [...active].filter((status) => idle.has(status));
      return [
        `\`${name}\` wears ${wears === name ? "its own type" : `\`${wears}\``}.`,
        scale !== 1 && `Its size is × ${short(scale)}, on top of the lengths below.`,
        speed !== 1 && `Its speed is × ${short(speed)}, on top of the speeds below.`,
        spared.length > 0 && `It is not reached by ${spared.map((status) => `\`${status}\``).join(" or ")}.`,
      ];
    });
    fill(element("worn"), active.size > 0 ? prose(sentences.flat().filter(Boolean).join(" ")) : []);
  }

  /** @param {Set<string>} active @param {(status: string) => boolean} isIdle */
  #showChips(active, isIdle) {
    const all = this.catalogue().entries.status.map((status) => status.name);
    element("statuses").hidden = all.length === 0;
    element("more-statuses").hidden = all.length <= MOST_CHIPS;
    const chip = (/** @type {string} */ name) => {
      const idle = isIdle(name) ? { className: "idle", title: "It does not apply to this body" } : {};
      const onclick = () => this.#toggle(name);
      return make(
        "button",
        { type: "button", key: name, ariaPressed: String(active.has(name)), onclick, ...idle },
        name,
      );
    };
    fill(element("status-chips"), all.filter((name, index) => index < MOST_CHIPS || active.has(name)).map(chip));
  }

  /** @param {string} caption @param {Entry[]} types */
  #relatives(caption, types) {
    const links = types
      .slice(0, MOST_RELATIVES)
      .flatMap(({ name }, index) => [index > 0 && ", ", link(name, () => this.choices.change({ kind: "type", name }))]);
    const more = types.length > MOST_RELATIVES && ` and ${types.length - MOST_RELATIVES} more`;
    return types.length > 0 && make("p", { className: "faint" }, `${caption} `, ...links, more);
  }
}
