// A playtest, in which the user drives a body through a scene. The simulation runs in the server: on each frame the
// page sends the input and receives the new positions.

import { element } from "./dom.js";
import { clamp, plus } from "./math.js";
import { PlaytestControls } from "./playtest-controls.js";
import { connect, decodeResponse, Refusal } from "./protocol.js";
import { nameTag, SceneMeshes } from "./scene-meshes.js";

/** @import { Action } from "./playtest-controls.js" */
/** @import { Project } from "./project.js" */
/** @import { RenderObject, PlaytestCommand, FrameUpdate } from "./protocol.js" */
/** @import { Viewport } from "./viewport.js" */

const FIELD_OF_VIEW = 65;
/** How far behind the camera follows, in heights of the body. */
const DEFAULT_CAMERA_DISTANCE = 2.4;
/** How many degrees further down than the body a following camera looks, so that the head hides nothing ahead. */
const TILT = 14;
const REMARK_MS = 4000;

export class Playtest {
  #socket = connect("playtest");
  #abortController = new AbortController();
  #sceneMeshes = new SceneMeshes();
  /** @type {Map<string, RenderObject>} */
  #objects = new Map();
  /** @type {PlaytestCommand[]} */
  #orders = [];
  /** @type {FrameUpdate | undefined} */
  #lastUpdate;
  #isFirstPerson = false;
  #cameraDistance = DEFAULT_CAMERA_DISTANCE;
  #remark = { text: "", until: 0 };
  /** The time at which the last input was read and sent. */
  #sentAt = performance.now();
  #isAwaiting = true;
  /** The camera's state at the last paint, as JSON. It is empty if the scene has changed since. */
  #paintedCamera = "";

  /**
   * @param {PlaytestCommand} start
   * @param {Viewport} viewport
   * @param {Project} project
   * @param {{ onstop: (why?: string) => void, ondriver: (driver: RenderObject) => void }} listeners
   */
  constructor(start, viewport, project, listeners) {
    this.viewport = viewport;
    this.project = project;
    this.listeners = listeners;
    const { canvas, camera } = viewport;
    const { signal } = this.#abortController;
    const before = { ...camera };
    signal.addEventListener("abort", () => Object.assign(camera, before));
    viewport.isOrbiting = false;
    this.controls = new PlaytestControls(canvas, (action) => this.#act(action), signal);
    const zoom = (/** @type {WheelEvent} */ { deltaY }) => {
      this.#cameraDistance = clamp(this.#cameraDistance * 1.15 ** Math.sign(deltaY), 0.6, 30);
    };
    canvas.addEventListener("wheel", zoom, { signal, passive: true });

    this.#socket.onopen = () => this.#socket.send(JSON.stringify({ orders: [start] }));
    this.#socket.onmessage = ({ data }) => this.#receive(data);
    this.#socket.onclose = () => listeners.onstop("the server has gone");
    const frame = () => {
      if (signal.aborted) return;
      requestAnimationFrame(frame);
      this.#send();
      this.#paint();
    };
    requestAnimationFrame(frame);
    canvas.focus();
  }

  /** Queues a command to be sent with the next frame. @param {PlaytestCommand} order */
  order(order) {
    this.#orders.push(order);
  }

  stop() {
    Object.assign(this.#socket, { onopen: null, onmessage: null, onclose: null });
    this.#socket.close();
    this.#abortController.abort();
    this.viewport.isOrbiting = true;
  }

  /** @param {Action} action */
  #act(action) {
    if (action === "stop") this.listeners.onstop();
    else if (action === "camera") this.#isFirstPerson = !this.#isFirstPerson;
    else this.order({ order: action });
  }

  /**
   * Sends the input. Only one message is in flight at a time, so a slow server gives longer frames and never a backlog.
   */
  #send() {
    if (this.#isAwaiting) return;
    const now = performance.now();
    const input = this.controls.read((now - this.#sentAt) / 1000);
    const orders = this.#orders.splice(0);
    this.#socket.send(JSON.stringify({ input, leash: this.#cameraDistance, tilt: TILT, orders }));
    this.#sentAt = now;
    this.#isAwaiting = true;
  }

  /** @param {ArrayBuffer} bytes */
  #receive(bytes) {
    try {
      this.#applyUpdate(decodeResponse(bytes));
    } catch (error) {
      this.listeners.onstop(error instanceof Refusal ? error.message : String(error));
    }
  }

  /** @param {FrameUpdate} update */
  #applyUpdate(update) {
    if (update.is_fresh) {
      this.#sceneMeshes = new SceneMeshes();
      this.#objects.clear();
    }
    const invalidate = () => {
      this.#paintedCamera = "";
    };
    if (update.changes.length > 0 || update.aim !== this.#lastUpdate?.aim) invalidate();
    // If loading the meshes fails then the server has gone, which the socket's `onclose` reports.
    if (update.looks.length > 0) this.#sceneMeshes.add(update.looks, this.project).then(invalidate, invalidate);
    for (const [id, object] of update.changes) {
      if (object) this.#objects.set(id, object);
      else this.#objects.delete(id);
    }
    const { gaze } = this.controls;
    gaze.yaw += (update.turn * Math.PI) / 180;
    if (update.yaw !== null) Object.assign(gaze, { yaw: ((update.yaw + 180) * Math.PI) / 180, pitch: 0 });
    if (update.remark) this.#remark = { text: update.remark, until: performance.now() + REMARK_MS };
    this.#lastUpdate = update;
    this.#isAwaiting = false;
  }

  #paint() {
    const update = this.#lastUpdate;
    const { viewport } = this;
    const driver = update && this.#objects.get(update.driver);
    if (!update || !driver?.body) return;
    const distance = this.#isFirstPerson ? 0 : update.clearance;
    const { yaw, pitch } = this.controls.gaze;
    Object.assign(viewport.camera, { target: update.eye, yaw, pitch, distance, fieldOfView: FIELD_OF_VIEW });
    if (!this.#isFirstPerson) viewport.camera.orbit(0, (TILT * Math.PI) / 180);

    const { body } = driver;
    const isRemarking = performance.now() < this.#remark.until;
    const remark = body.health <= 0 ? "Dead. `R` starts again." : isRemarking && this.#remark.text;
    viewport.notify("subject", [...this.#sceneMeshes.notices, ...(remark ? [{ text: remark }] : [])]);
    this.listeners.ondriver(driver);
    if (this.#paintedCamera === JSON.stringify(viewport.camera)) return;

    const others = [...this.#objects.values()].filter((object) => object !== driver);
    // When the camera is inside the body, the body is hidden, or its head would fill the view.
    const isInside = distance < 0.3 * body.height;
    const own = this.#sceneMeshes.items(driver).filter((item) => !isInside || item.role === "rope");
    const items = [...others.flatMap((object) => this.#sceneMeshes.items(object)), ...own];
    viewport.show({ items, labels: others.flatMap(nameTag), hasGrid: false });
    viewport.paint();
    this.#placeCrosshair(update);
    this.#paintedCamera = JSON.stringify(viewport.camera);
  }

  /** Puts the crosshair over what the body looks at, which is where its rope would go. @param {FrameUpdate} update */
  #placeCrosshair({ eye, aim }) {
    const [x, y] = this.viewport.camera.project(plus(eye, this.controls.gaze.axes.back, -aim)) ?? [0.5, 0.5];
    Object.assign(element("crosshair").style, { left: `${100 * x}%`, top: `${100 * y}%` });
  }
}
