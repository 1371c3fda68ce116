// The key to the colours, each of which is also a switch.

import { element, fill, make } from "./dom.js";
import { PAINTS } from "./palette.js";

/** @import { Role } from "./palette.js" */

export class Legend {
  /** @type {Set<string>} */
  #hidden = new Set();
  #written = "";

  /** @param {() => void} onchange */
  constructor(onchange) {
    this.onchange = onchange;
  }

  /** @param {Role | undefined} role */
  shows(role) {
    return !role || !this.#hidden.has(PAINTS[role].name);
  }

  /** Lists just the roles that are in the picture. @param {Role[]} roles @param {boolean} isDark */
  list(roles, isDark) {
    const present = new Set(roles.map((role) => PAINTS[role]));
    const paints = Object.values(PAINTS).filter((paint) => paint.name && present.has(paint));
    const entries = paints.map(({ name, colours }) => ({
      name,
      colour: colours[+isDark],
      isOn: !this.#hidden.has(name),
    }));
    if (JSON.stringify(entries) === this.#written) return;
    this.#written = JSON.stringify(entries);

    const buttons = entries.map(({ name, colour, isOn }) => {
      const swatch = make("span", { className: "swatch" });
      swatch.style.color = colour;
      const onclick = () => {
        if (!this.#hidden.delete(name)) this.#hidden.add(name);
        this.onchange();
      };
      return make("button", { type: "button", key: name, ariaPressed: String(isOn), onclick }, swatch, name);
    });
    fill(element("legend"), buttons);
  }
}
