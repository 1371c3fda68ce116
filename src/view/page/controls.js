// The keyboard and mouse of a playtest. The camera's angles are the way that the body looks.

/** @import { Camera } from "./camera.js" */
/** @import { Input } from "./protocol.js" */

/** @typedef {"rope" | "restart" | "camera" | "stop"} Action */

/** Keys go by where they are, so WASD is the same shape on every layout. Ctrl-W would close the tab. */
const HELD = {
  KeyW: "ahead",
  KeyS: "back",
  KeyA: "left",
  KeyD: "right",
  Space: "jump",
  KeyC: "crouch",
  ShiftLeft: "sprint",
  ShiftRight: "sprint",
  ArrowLeft: "lookLeft",
  ArrowRight: "lookRight",
  ArrowUp: "lookUp",
  ArrowDown: "lookDown",
};
/** @type {Record<string, Action | undefined>} */
const ACTIONS = { KeyE: "rope", KeyR: "restart", KeyV: "camera", Escape: "stop" };

const RADIANS_A_PIXEL = 0.0025;
const RADIANS_A_SECOND = 2.2;

export class Controls {
  /** @type {Set<string>} */
  #down = new Set();
  /** Since the last reading, so that a tap between two frames still counts. @type {Set<string>} */
  #tapped = new Set();

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Camera} camera
   * @param {(action: Action) => void} act
   * @param {AbortSignal} signal Ends it.
   */
  constructor(canvas, camera, act, signal) {
    this.camera = camera;
    const options = { signal };
    const isLocked = () => document.pointerLockElement === canvas;
    const press = (/** @type {KeyboardEvent} */ event) => {
      const action = ACTIONS[event.code];
      if (event.ctrlKey || event.metaKey || event.altKey || !(action || event.code in HELD)) return;
      event.preventDefault();
      if (action && !event.repeat) act(action);
      for (const keys of [this.#down, this.#tapped]) keys.add(event.code);
    };
    const click = async () => {
      if (isLocked()) return act("rope");
      // Browsers refuse for a moment after Escape. Dragging looks about all the same.
      await canvas.requestPointerLock()?.catch(() => {});
    };
    const move = (/** @type {MouseEvent} */ { movementX, movementY, buttons }) => {
      if (isLocked() || buttons) camera.orbit(movementX * RADIANS_A_PIXEL, movementY * RADIANS_A_PIXEL);
    };
    canvas.addEventListener("keydown", press, options);
    canvas.addEventListener("keyup", (event) => this.#down.delete(event.code), options);
    canvas.addEventListener("blur", () => this.#down.clear(), options);
    canvas.addEventListener("mousedown", click, options);
    canvas.addEventListener("mousemove", move, options);
    signal.addEventListener("abort", () => isLocked() && document.exitPointerLock());
  }

  /** @param {number} seconds Since the last reading. @returns {Input} */
  read(seconds) {
    const codes = /** @type {(keyof typeof HELD)[]} */ ([...this.#down, ...this.#tapped]);
    const held = new Set(codes.map((code) => HELD[code]));
    this.#tapped.clear();
    /** @param {string} more @param {string} less */
    const axis = (more, less) => Number(held.has(more)) - Number(held.has(less));
    const turn = RADIANS_A_SECOND * Math.min(seconds, 0.1);
    this.camera.orbit(axis("lookRight", "lookLeft") * turn, axis("lookDown", "lookUp") * turn);
    return {
      seconds,
      forward: axis("ahead", "back"),
      right: axis("right", "left"),
      jump: held.has("jump"),
      crouch: held.has("crouch"),
      sprint: held.has("sprint"),
      yaw: (this.camera.yaw * 180) / Math.PI - 180,
      pitch: (-this.camera.pitch * 180) / Math.PI,
    };
  }
}
