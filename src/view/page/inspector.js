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
  /** @param {Choices} choices @param {() => Catalogue} catalogue */
  constructor(choices, catalogue) {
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
        choices.change({ body });
      },
    );
    this.more = new Picker(
      "more-statuses",
      (query) => catalogue().search("status", query),
      (status) => status && choices.toggle(status),
    );
  }

  /** @param {Entry} entry @param {string} place Where it is defined. */
  showSubject(entry, place) {
    const badges = [entry.tier, entry.isTemplate && "template"].map(
      (it) => it && make("span", { className: "badge" }, it),
    );
    fill(element("subject"), [
      make("h2", {}, make("span", {}, entry.name), ...badges),
      make("p", {}, placeLink(place)),
      this.#relatives("Extends", entry.parents),
      this.#relatives("Extended by", entry.heirs),
    ]);
  }

  /** @param {{ canCompare: boolean, bodyCaption: string }} offers With no caption, no body can be chosen. */
  showChoices({ canCompare, bodyCaption }) {
    const { other, body } = this.choices.now;
    this.other.show(other);
    this.body.show(this.catalogue().body(body)?.name ?? "");
    element("choices").hidden = !canCompare && !bodyCaption;
    element("other-field").hidden = !canCompare;
    element("body-field").hidden = !bodyCaption;
    element("body-caption").textContent = bodyCaption;
  }

  /** @param {Figure[]} figures The statuses are offered if there is a body among them. */
  showStatuses(figures) {
    const all = this.catalogue().entries.status.map((status) => status.name);
    const active = new Set(this.choices.now.statuses);
    const bodies = figures.flatMap(({ name, body }) => (body ? [{ name, ...body, idle: new Set(body.idle) }] : []));
    element("statuses").hidden = bodies.length === 0 || all.length === 0;
    element("more-statuses").hidden = all.length <= MOST_CHIPS;

    const chips = all
      .filter((name, index) => index < MOST_CHIPS || active.has(name))
      .map((name) => {
        const isIdle = bodies.every((body) => body.idle.has(name));
        const properties = {
          key: name,
          className: isIdle ? "idle" : "",
          title: isIdle ? "It does not apply to this body" : "",
        };
        const onclick = () => this.choices.toggle(name);
        return make("button", { type: "button", ariaPressed: String(active.has(name)), onclick, ...properties }, name);
      });
    fill(element("status-chips"), chips);

    const sentences = bodies.map(({ name, wears, scale, speed, idle }) => {
      const spared = [...active].filter((status) => idle.has(status));
      return [
        `\`${name}\` wears ${wears === name ? "its own type" : `\`${wears}\``}.`,
        scale !== 1 && `Its size is × ${short(scale)}, on top of the lengths below.`,
        speed !== 1 && `Its speed is × ${short(speed)}, on top of the speeds below.`,
        spared.length > 0 && `It is not reached by ${spared.map((status) => `\`${status}\``).join(" or ")}.`,
      ];
    });
    const isAnyOn = all.some((name) => active.has(name));
    fill(element("worn"), isAnyOn ? prose(sentences.flat().filter(Boolean).join(" ")) : []);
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
