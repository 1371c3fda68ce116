// The list of a scene's expectations, with those that are unmet first and explained.

import { element, fill, make, placeLink, richText, textWithPlaces } from "./dom.js";
import { toneOf } from "./replay.js";

/** @import { Verdict } from "./protocol.js" */

const MAX_LISTED = 200;

/** Returns the unmet expectations, earliest failure first. @param {Verdict[]} verdicts */
export function failures(verdicts) {
  return verdicts.filter((verdict) => verdict.faults.length > 0).sort((a, b) => a.shown_at - b.shown_at);
}

export class VerdictList {
  /** @type {Map<Verdict, HTMLElement>} */
  #rows = new Map();

  /** @param {(tick: number) => void} onseek */
  constructor(onseek) {
    this.onseek = onseek;
  }

  /** @param {Verdict[]} verdicts */
  show(verdicts) {
    const ordered = [...failures(verdicts), ...verdicts.filter((verdict) => verdict.faults.length === 0)];
    this.#rows = new Map(ordered.slice(0, MAX_LISTED).map((verdict, index) => [verdict, this.#row(verdict, index)]));
    const more = verdicts.length - this.#rows.size;
    element("verdicts").hidden = verdicts.length === 0;
    fill(element("verdict-list"), [
      ...this.#rows.values(),
      more > 0 && make("li", { className: "faint" }, `and ${more} more`),
    ]);
  }

  /** Picks out the expectations that are being tested, or are next. @param {Verdict[]} verdicts */
  markDue(verdicts) {
    const due = new Set(verdicts);
    for (const [verdict, row] of this.#rows) row.classList.toggle("due", due.has(verdict));
  }

  /** @param {Verdict} verdict @param {number} index */
  #row(verdict, index) {
    const { tick, until, shown_at, subject, lines, place, faults, help } = verdict;
    const word = { good: "met", error: "unmet", warning: "not run" }[toneOf(verdict)];
    return make(
      "li",
      { className: toneOf(verdict) },
      make(
        "button",
        { type: "button", key: `verdict ${index}`, onclick: () => this.onseek(shown_at) },
        make("span", { className: "badge" }, word),
        make("strong", {}, subject),
        make("span", { className: "faint" }, tick === until ? `tick ${tick}` : `ticks ${tick} to ${until}`),
        make("code", {}, lines.join("\n")),
      ),
      faults.length > 0 && placeLink(place),
      ...faults.map((fault, line) => make("p", { className: line > 0 ? "faint" : "fault" }, ...richText(fault))),
      help && make("p", { className: "help" }, ...textWithPlaces(help)),
    );
  }
}
