// Shows a scene: its replay with its expectations, or a playtest in it.

import { element, elementOf, fill, make, placeLink, prose } from "./dom.js";
import { Film, toneOf } from "./film.js";
import { Playtest } from "./playtest.js";
import { asFault } from "./project.js";
import { ask } from "./protocol.js";
import { showReadout } from "./readout.js";
import { Stage } from "./stage.js";
import { Timeline } from "./timeline.js";
import { NOTHING } from "./viewport.js";

/** @import { Entry } from "./catalogue.js" */
/** @import { Inspector } from "./inspector.js" */
/** @import { Project } from "./project.js" */
/** @import { Actor, Order, Verdict } from "./protocol.js" */
/** @import { Notice, Viewport } from "./viewport.js" */

const MOST_LISTED = 200;

export class Theatre {
  timeline = new Timeline(() => this.#project());
  #seat = elementOf(HTMLSelectElement, "seat");
  /** @type {{ entry: Entry, project: Project, version: string, film?: Film, notices: Notice[] } | undefined} */
  #scene;
  /** @type {Playtest | undefined} */
  #playtest;
  /** What the inspector was last told of the body that is being driven. */
  #driven = "";
  /** @type {Map<Verdict, HTMLElement>} */
  #rows = new Map();

  /** @param {Viewport} viewport @param {Inspector} inspector */
  constructor(viewport, inspector) {
    this.viewport = viewport;
    this.inspector = inspector;
    element("drive").onclick = () => this.toggleDriving();
    this.#seat.onchange = () => this.#order(this.#start());
  }

  get isShowing() {
    return this.#scene !== undefined;
  }

  /** @param {Entry} entry @param {Project} project */
  async show(entry, project) {
    const isNew = entry.name !== this.#scene?.entry.name;
    const version = [project.news.good, project.drawnRevision].join();
    if (!isNew && project === this.#scene?.project && version === this.#scene.version) return;
    const recording = await ask("recording", { scene: entry.name }).catch(asFault);
    const stage = new Stage();
    await stage.add("fault" in recording ? [] : recording.looks, project);

    /** @type {Notice[]} */
    const notices = [...stage.notices];
    const film = "fault" in recording ? undefined : new Film(recording, stage);
    if ("fault" in recording) notices.push({ text: `This scene cannot be shown: ${recording.fault}.`, tone: "error" });
    else notices.push(...recording.remarks.map((text) => /** @satisfies {Notice} */ ({ text, tone: "warning" })));

    if (isNew) this.leave();
    this.#scene = { entry, project, version, film, notices };
    // A playtest hears of a save before the page does, and so may have been given the old drawn meshes.
    this.#playtest?.order({ order: "redraw" });
    const { verdicts = [], frames = [[]], seats = [] } = film?.recording ?? {};
    const marks = verdicts.map((verdict) => ({ tick: verdict.shown_at, tone: toneOf(verdict) }));
    this.timeline.span(
      frames.length - 1,
      marks.sort((a, b) => Number(a.tone === "error") - Number(b.tone === "error")),
    );
    this.#listVerdicts(verdicts);
    const seat = this.#seat.value;
    this.#seat.replaceChildren(...seats.map((name) => new Option(name, name, false, !isNew && name === seat)));
    this.#arrange();
    // A scene that fails opens where it goes wrong.
    if (isNew) this.timeline.seek(verdicts.find((it) => it.faults.length > 0)?.shown_at ?? 0);
  }

  leave() {
    this.#playtest?.stop();
    this.timeline.pause();
    this.#playtest = this.#scene = undefined;
    document.body.dataset.mode = "gallery";
  }

  toggleDriving() {
    if (this.#playtest || !this.#scene?.film) return this.#stopDriving();
    this.timeline.pause();
    this.#driven = "";
    this.#playtest = new Playtest(this.#start(), this.viewport, this.#scene.project, {
      onstop: (why) => this.#stopDriving(why),
      ondriver: (driver) => this.#showDriver(driver),
    });
    this.#arrange();
  }

  /** Makes the body that is being driven one of another type, where it stands. @param {string} body */
  become(body) {
    this.#order({ order: "become", body });
  }

  /** The keys go back to the body at once. @param {Order} order */
  #order(order) {
    this.#playtest?.order(order);
    this.viewport.canvas.focus();
  }

  /** @returns {Order} */
  #start() {
    return {
      order: "start",
      scene: this.#scene?.entry.name ?? "",
      seat: this.#seat.value,
      spare: this.inspector.chosenBody(),
    };
  }

  /** @param {string} [why] */
  #stopDriving(why) {
    if (!this.#playtest) return;
    this.#playtest.stop();
    this.#playtest = undefined;
    this.#arrange();
    if (why) this.viewport.notify("subject", [{ text: `The playtest stopped: ${why}.`, tone: "error" }]);
  }

  #arrange() {
    if (!this.#scene) return;
    const { entry, film, notices } = this.#scene;
    const isPassed = film?.recording.is_passed ?? null;
    const result = isPassed ? { text: "passes", tone: "good" } : { text: "fails", tone: "error" };
    document.body.dataset.mode = this.#playtest ? "playtest" : "replay";
    element("drive").textContent = this.#playtest ? "Stop" : "Playtest";
    elementOf(HTMLButtonElement, "drive").disabled = !film && !this.#playtest;
    element("seat-field").hidden = this.#seat.length < 2;
    this.inspector.showSubject(entry, entry.name, isPassed === null ? undefined : result);
    if (this.#playtest) return;
    this.inspector.showChoices({ canCompare: false, bodyCaption: "" });
    this.inspector.showStatuses([]);
    this.viewport.notify("subject", notices);
    this.#project();
  }

  /** @param {Actor} driver */
  #showDriver({ body }) {
    const driven = JSON.stringify([body?.own, body?.statuses, this.#scene?.version]);
    if (!body || driven === this.#driven) return;
    this.#driven = driven;
    this.inspector.showDriver(body.own, body.statuses, (status, is_on) =>
      this.#order({ order: "status", status, is_on }),
    );
  }

  /** Shows the replay's present tick. */
  #project() {
    if (!this.#scene || this.#playtest) return;
    const [{ entry, film }, { tick }] = [this.#scene, this.timeline];
    this.viewport.show(film?.picture(tick) ?? NOTHING, `scene ${entry.name}`);
    showReadout(film?.actors(tick) ?? []);
    const due = new Set(film?.due(tick));
    for (const [verdict, row] of this.#rows) row.classList.toggle("due", due.has(verdict));
  }

  /** @param {Verdict[]} verdicts */
  #listVerdicts(verdicts) {
    const row = (/** @type {Verdict} */ verdict, /** @type {number} */ index) => {
      const { tick, until, shown_at, subject, lines, place, faults } = verdict;
      const word = { good: "met", error: "unmet", warning: "not run" }[toneOf(verdict)];
      const onclick = () => this.timeline.seek(shown_at);
      return make(
        "li",
        { className: toneOf(verdict) },
        make(
          "button",
          { type: "button", key: `verdict ${index}`, onclick },
          make("span", { className: "badge" }, word),
          make("strong", {}, subject),
          make("span", { className: "faint" }, tick === until ? `tick ${tick}` : `ticks ${tick} to ${until}`),
          make("code", {}, lines.join("\n")),
        ),
        ...faults.map((fault, line) => make("p", { className: line > 0 ? "faint" : "fault" }, ...prose(fault))),
        faults.length > 0 && placeLink(place),
      );
    };
    const [unmet, rest] = [true, false].map((isUnmet) => verdicts.filter((it) => it.faults.length > 0 === isUnmet));
    this.#rows = new Map([...unmet, ...rest].slice(0, MOST_LISTED).map((it, index) => [it, row(it, index)]));
    const more = verdicts.length - this.#rows.size;
    element("verdicts").hidden = verdicts.length === 0;
    fill(element("verdict-list"), [
      ...this.#rows.values(),
      more > 0 && make("li", { className: "faint" }, `and ${more} more`),
    ]);
  }
}
