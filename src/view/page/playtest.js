// Driving a body through a scene. The simulation runs in the server: each frame sends keys and gets places.

import { Controls } from "./controls.js";
import { clamp } from "./math.js";
import { connect, Refusal, unwrap } from "./protocol.js";
import { showReadout } from "./readout.js";
import { nameTag, Stage } from "./stage.js";

/** @import { Action } from "./controls.js" */
/** @import { Project } from "./project.js" */
/** @import { Actor, Order, Take } from "./protocol.js" */
/** @import { Viewport } from "./viewport.js" */

const FIELD = 65;
/** How far behind the camera follows, in heights of the body. */
const USUAL_LEASH = 2.4;
const REMARK_MS = 4000;

export class Playtest {
  #socket = connect("playtest");
  #ending = new AbortController();
  #stage = new Stage();
  /** @type {Map<string, Actor>} */
  #actors = new Map();
  /** @type {Order[]} */
  #orders = [];
  /** @type {Take | undefined} */
  #take;
  #isFirstPerson = false;
  #leash = USUAL_LEASH;
  #remark = { text: "", until: 0 };
  /** When the input that is awaiting its answer was read, or else the last one. */
  #sent = performance.now();
  #isAwaiting = true;
  /** The camera as it was last painted, unless something has changed since. */
  #painted = "";

  /**
   * @param {Order} start
   * @param {Viewport} viewport
   * @param {Project} project
   * @param {{ onstop: (why?: string) => void, ondriver: (driver: Actor) => void }} listeners
   */
  constructor(start, viewport, project, listeners) {
    this.viewport = viewport;
    this.project = project;
    this.listeners = listeners;
    const { canvas, camera } = viewport;
    const { signal } = this.#ending;
    const before = { ...camera };
    signal.addEventListener("abort", () => Object.assign(camera, before));
    viewport.isOrbiting = false;
    this.controls = new Controls(canvas, camera, (action) => this.#act(action), signal);
    const reel = (/** @type {WheelEvent} */ { deltaY }) => {
      this.#leash = clamp(this.#leash * 1.15 ** Math.sign(deltaY), 0.6, 30);
    };
    canvas.addEventListener("wheel", reel, { signal, passive: true });

    this.#socket.onopen = () => this.#socket.send(JSON.stringify({ orders: [start] }));
    this.#socket.onmessage = ({ data }) => this.#hear(data);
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

  /** It goes with the next frame. @param {Order} order */
  order(order) {
    this.#orders.push(order);
  }

  stop() {
    Object.assign(this.#socket, { onopen: null, onmessage: null, onclose: null });
    this.#socket.close();
    this.#ending.abort();
    this.viewport.isOrbiting = true;
  }

  /** @param {Action} action */
  #act(action) {
    if (action === "stop") this.listeners.onstop();
    else if (action === "camera") this.#isFirstPerson = !this.#isFirstPerson;
    else this.order({ order: action });
  }

  /** One message is in flight at a time, so a slow server gives longer frames and never a backlog. */
  #send() {
    if (this.#isAwaiting) return;
    const now = performance.now();
    const input = this.controls.read((now - this.#sent) / 1000);
    this.#socket.send(JSON.stringify({ input, leash: this.#leash, orders: this.#orders.splice(0) }));
    this.#sent = now;
    this.#isAwaiting = true;
  }

  /** @param {ArrayBuffer} parcel */
  #hear(parcel) {
    try {
      this.#accept(unwrap(parcel));
    } catch (error) {
      this.listeners.onstop(error instanceof Refusal ? error.message : String(error));
    }
  }

  /** @param {Take} take */
  #accept(take) {
    if (take.is_fresh) {
      this.#stage = new Stage();
      this.#actors.clear();
    }
    const spoil = () => {
      this.#painted = "";
    };
    if (take.changes.length > 0) spoil();
    // If that fails the server has gone, and the socket says so.
    if (take.looks.length > 0) this.#stage.add(take.looks, this.project).then(spoil, spoil);
    for (const [id, actor] of take.changes) {
      if (actor) this.#actors.set(id, actor);
      else this.#actors.delete(id);
    }
    if (take.yaw !== null)
      Object.assign(this.viewport.camera, { yaw: ((take.yaw + 180) * Math.PI) / 180, pitch: 0.25 });
    if (take.remark) this.#remark = { text: take.remark, until: performance.now() + REMARK_MS };
    this.#take = take;
    this.#isAwaiting = false;
  }

  #paint() {
    const [take, { viewport }] = [this.#take, this];
    const driver = take && this.#actors.get(take.driver);
    if (!take || !driver?.body) return;
    const distance = this.#isFirstPerson ? 0 : take.clearance;
    Object.assign(viewport.camera, { target: take.eye, distance, field: FIELD });

    const { body } = driver;
    const isRemarking = performance.now() < this.#remark.until;
    const remark = body.health <= 0 ? "Dead. `R` starts again." : isRemarking && this.#remark.text;
    viewport.notify("subject", [...this.#stage.notices, ...(remark ? [{ text: remark }] : [])]);
    this.listeners.ondriver(driver);
    if (this.#painted === JSON.stringify(viewport.camera)) return;

    const others = [...this.#actors.values()].filter((actor) => actor !== driver);
    // From inside, its own head would fill the view.
    const isInside = distance < 0.3 * body.height;
    const own = this.#stage.items(driver).filter((item) => !isInside || item.role === "rope");
    const items = [...others.flatMap((actor) => this.#stage.items(actor)), ...own];
    viewport.show({ items, labels: others.flatMap(nameTag), hasGrid: false });
    viewport.paint();
    showReadout([driver]);
    this.#painted = JSON.stringify(viewport.camera);
  }
}
