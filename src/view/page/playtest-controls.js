// Reads the keyboard and mouse during a playtest.

import { Camera } from "./camera.js";
import { isTyping } from "./dom.js";

/** @import { Input } from "./protocol.js" */

/** @typedef {"rope" | "restart" | "camera" | "stop"} Action */

/**
 * Keys are matched by physical position, so WASD works on every layout. Crouch is not Ctrl, because Ctrl-W would close
 * the tab.
 */
const HELD_KEYS = {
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

const RADIANS_PER_PIXEL = 0.0025;
const RADIANS_PER_SECOND = 2.2;

export class PlaytestControls {
  /** The way that the body looks. Only its angles are used. */
  gaze = new Camera();
  /** @type {Set<string>} */
  #down = new Set();
  /** The keys pressed since the last reading, so that a tap between two frames still counts. @type {Set<string>} */
  #tapped = new Set();

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {(action: Action) => void} act
   * @param {AbortSignal} signal Removes the listeners when it is aborted.
   */
  constructor(canvas, act, signal) {
    const options = { signal };
    const isLocked = () => document.pointerLockElement === canvas;
    const press = (/** @type {KeyboardEvent} */ event) => {
      const action = ACTIONS[event.code];
      if (isTyping(event)) return;
      if (event.ctrlKey || event.metaKey || event.altKey || !(action || event.code in HELD_KEYS)) return;
      event.preventDefault();
      event.stopPropagation();
      if (action && !event.repeat) act(action);
      for (const keys of [this.#down, this.#tapped]) keys.add(event.code);
    };
    const click = async () => {
      if (isLocked()) return act("rope");
      // Browsers refuse pointer lock for a moment after Escape. Dragging still turns the camera.
      await canvas.requestPointerLock()?.catch(() => {});
    };
    const move = (/** @type {MouseEvent} */ { movementX, movementY, buttons }) => {
      if (isLocked() || buttons) this.gaze.orbit(movementX * RADIANS_PER_PIXEL, movementY * RADIANS_PER_PIXEL);
    };
    // The keys drive wherever the focus is, so that a click on the legend or a panel does not take them away.
    addEventListener("keydown", press, { signal, capture: true });
    addEventListener("keyup", (event) => this.#down.delete(event.code), options);
    addEventListener("blur", () => this.#down.clear(), options);
    canvas.addEventListener("mousedown", click, options);
    canvas.addEventListener("mousemove", move, options);
    signal.addEventListener("abort", () => isLocked() && document.exitPointerLock());
  }

  /** @param {number} seconds The time since the last reading. @returns {Input} */
  read(seconds) {
    const codes = /** @type {(keyof typeof HELD_KEYS)[]} */ ([...this.#down, ...this.#tapped]);
    const held = new Set(codes.map((code) => HELD_KEYS[code]));
    this.#tapped.clear();
    /** @param {string} more @param {string} less */
    const axis = (more, less) => Number(held.has(more)) - Number(held.has(less));
    const turn = RADIANS_PER_SECOND * Math.min(seconds, 0.1);
    this.gaze.orbit(axis("lookRight", "lookLeft") * turn, axis("lookDown", "lookUp") * turn);
    return {
      seconds,
      forward: axis("ahead", "back"),
      right: axis("right", "left"),
      jump: held.has("jump"),
      crouch: held.has("crouch"),
      sprint: held.has("sprint"),
      yaw: (this.gaze.yaw * 180) / Math.PI - 180,
      pitch: (-this.gaze.pitch * 180) / Math.PI,
    };
  }
}
