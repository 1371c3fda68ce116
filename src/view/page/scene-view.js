// Shows the selected scene: either its replay and expectations, or a playtest in it.

import { element, elementOf } from "./dom.js";
import { Playtest } from "./playtest.js";
import { asFault } from "./project.js";
import { ask } from "./protocol.js";
import { ReachPanel } from "./reach-panel.js";
import { Readout } from "./readout.js";
import { Replay, toneOf } from "./replay.js";
import { SceneMeshes } from "./scene-meshes.js";
import { badgeOf } from "./scene-results.js";
import { Timeline } from "./timeline.js";
import { failures, VerdictList } from "./verdict-list.js";
import { NOTHING } from "./viewport.js";

/** @import { Entry } from "./catalogue.js" */
/** @import { Inspector } from "./inspector.js" */
/** @import { Project } from "./project.js" */
/** @import { RenderObject, PlaytestCommand, ReachSubject } from "./protocol.js" */
/** @import { Notice, Viewport } from "./viewport.js" */

/** A level is first seen from this far above, in radians, so that its walls do not hide its rooms. */
const LEVEL_PITCH = 1.1;

export class SceneView {
  timeline = new Timeline(() => this.#showTick());
  #seat = elementOf(HTMLSelectElement, "seat");
  /** @type {{ entry: Entry, project: Project, version: string, replay?: Replay, notices: Notice[] } | undefined} */
  #scene;
  /** A way that was found, which is shown in place of the scene. @type {Replay | undefined} */
  #witness;
  /** @type {Playtest | undefined} */
  #playtest;
  /** The driven body's type and statuses as the inspector last showed them, as JSON. */
  #driven = "";
  #verdicts = new VerdictList((tick) => this.#showVerdict(tick));
  #readout = new Readout();

  /** @param {Viewport} viewport @param {Inspector} inspector */
  constructor(viewport, inspector) {
    this.viewport = viewport;
    this.inspector = inspector;
    this.reach = new ReachPanel(inspector.catalogue, {
      onchange: () => this.#showReplay(undefined),
      onplay: (subject, row) => this.#playWitness(subject, row),
    });
    element("drive").onclick = () => this.toggleDriving();
    this.#seat.onchange = () => this.#sendCommand(this.#startCommand());
  }

  get isShowing() {
    return this.#scene !== undefined;
  }

  /** @param {Entry} entry @param {Project} project */
  async show(entry, project) {
    const isNew = entry.name !== this.#scene?.entry.name;
    const version = [project.news.good, project.drawnRevision].join();
    if (!isNew && project === this.#scene?.project && version === this.#scene.version) return this.#showSubject();
    const recording = await ask("recording", { scene: entry.name }).catch(asFault);
    const sceneMeshes = new SceneMeshes();
    await sceneMeshes.add("fault" in recording ? [] : recording.looks, project);

    /** @type {Notice[]} */
    const notices = [...sceneMeshes.notices];
    const replay = "fault" in recording ? undefined : new Replay(recording, sceneMeshes);
    if (replay && entry.tier === "level") replay.home[1] = LEVEL_PITCH;
    if ("fault" in recording) notices.push({ text: `This scene cannot be shown: ${recording.fault}.`, tone: "error" });
    else notices.push(...recording.remarks.map((text) => /** @satisfies {Notice} */ ({ text, tone: "warning" })));

    if (isNew) this.leave();
    this.#scene = { entry, project, version, replay, notices };
    // A playtest learns of a save before the page does, so it may have loaded the old drawn meshes.
    this.#playtest?.order({ order: "redraw" });
    const { verdicts = [], seats = [] } = replay?.recording ?? {};
    const markers = replay?.objects(0).filter((object) => object.is_marker) ?? [];
    this.reach.show(
      entry.name,
      markers.map((marker) => marker.name),
    );
    this.#verdicts.show(verdicts);
    this.#readout.putFirst(failures(verdicts).map((verdict) => verdict.subject));
    const seat = this.#seat.value;
    this.#seat.replaceChildren(...seats.map((name) => new Option(name, name, false, !isNew && name === seat)));
    this.#updatePanels();
    // A scene that fails opens where it first goes wrong.
    if (isNew) this.timeline.seek(failures(verdicts)[0]?.shown_at ?? 0);
  }

  /** Goes to a tick of the scene's own replay, even if a witness was playing. @param {number} tick */
  #showVerdict(tick) {
    if (this.#witness) this.#showReplay(undefined);
    this.timeline.seek(tick);
  }

  /** Puts a witness on the timeline, or else the scene's own replay. @param {Replay | undefined} witness */
  #showReplay(witness) {
    this.#witness = witness;
    const { verdicts = [], frames = [[]], tick_rate = 1 } = (witness ?? this.#scene?.replay)?.recording ?? {};
    const marks = verdicts.map((verdict) => ({ tick: verdict.shown_at, tone: toneOf(verdict) }));
    this.timeline.setRange(
      frames.length - 1,
      tick_rate,
      marks.sort((a, b) => Number(a.tone === "error") - Number(b.tone === "error")),
    );
    this.#showTick();
  }

  /** @param {ReachSubject} subject @param {number} row */
  async #playWitness(subject, row) {
    const scene = this.#scene;
    const recording = await ask("witness", { subject, row }).catch(asFault);
    if (!scene || "fault" in recording) return;
    const sceneMeshes = new SceneMeshes();
    await sceneMeshes.add(recording.looks, scene.project);
    if (scene !== this.#scene) return;
    this.#showReplay(new Replay(recording, sceneMeshes));
    this.timeline.seek(0);
    this.timeline.toggle();
  }

  leave() {
    this.#playtest?.stop();
    this.timeline.pause();
    this.#playtest = this.#scene = undefined;
    document.body.dataset.mode = "type";
  }

  toggleDriving() {
    if (this.#playtest || !this.#scene?.replay) return this.#stopDriving();
    this.timeline.pause();
    this.#driven = "";
    this.#playtest = new Playtest(this.#startCommand(), this.viewport, this.#scene.project, {
      onstop: (why) => this.#stopDriving(why),
      ondriver: (driver) => this.#showDriver(driver),
    });
    this.#updatePanels();
  }

  /** Swaps the driven body to another type, where it stands. @param {string} body */
  become(body) {
    this.#sendCommand({ order: "become", body });
  }

  /** Sends a command to the playtest, and gives the keyboard focus back to the 3D view. @param {PlaytestCommand} order */
  #sendCommand(order) {
    this.#playtest?.order(order);
    this.viewport.canvas.focus();
  }

  /** @returns {PlaytestCommand} */
  #startCommand() {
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
    this.#updatePanels();
    if (why) this.viewport.notify("subject", [{ text: `The playtest stopped: ${why}.`, tone: "error" }]);
  }

  #updatePanels() {
    if (!this.#scene) return;
    const { replay, notices } = this.#scene;
    document.body.dataset.mode = this.#playtest ? "playtest" : "replay";
    element("drive").textContent = this.#playtest ? "Stop" : "Playtest";
    elementOf(HTMLButtonElement, "drive").disabled = !replay && !this.#playtest;
    element("seat-field").hidden = this.#seat.length < 2;
    this.#showSubject();
    if (this.#playtest) return;
    this.inspector.showChoices({ canCompare: false, bodyCaption: "" });
    this.inspector.showStatuses([]);
    this.viewport.notify("subject", notices);
    this.#showTick();
  }

  #showSubject() {
    if (!this.#scene) return;
    const { entry, replay, project } = this.#scene;
    const result = replay ? replay.recording.result : "has_errors";
    this.inspector.showSubject(entry, entry.name, badgeOf(entry.name, result, project));
  }

  /** @param {RenderObject} driver */
  #showDriver(driver) {
    const { body } = driver;
    this.#readout.show([driver]);
    const driven = JSON.stringify([body?.own, body?.statuses, this.#scene?.version]);
    if (!body || driven === this.#driven) return;
    this.#driven = driven;
    this.inspector.showDriver(body.own, body.statuses, (status, is_on) =>
      this.#sendCommand({ order: "status", status, is_on }),
    );
  }

  /** Shows the replay's current tick. */
  #showTick() {
    if (!this.#scene || this.#playtest) return;
    const replay = this.#witness ?? this.#scene.replay;
    const { tick } = this.timeline;
    this.viewport.show(this.reach.paint(replay?.picture(tick) ?? NOTHING), `scene ${this.#scene.entry.name}`);
    this.#readout.show(replay?.objects(tick) ?? []);
    this.#verdicts.markDue(replay?.due(tick) ?? []);
  }
}
