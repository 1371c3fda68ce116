// The 3D view: its contents, its camera and the camera's controls. It repaints only when something has changed.

import { ANGLES, Camera } from "./camera.js";
import { element, elementOf, fill, make, richText } from "./dom.js";
import { Labels } from "./labels.js";
import { Legend } from "./legend.js";
import { boundsOfItems } from "./math.js";
import { Renderer } from "./renderer.js";
import { isDark } from "./theme.js";

/** @import { Label } from "./labels.js" */
/** @import { Box } from "./math.js" */
/** @import { Item } from "./renderer.js" */

/**
 * @typedef {object} Picture
 * @property {Item[]} items
 * @property {Label[]} labels
 * @property {boolean} hasGrid
 * @property {Box} [focus] What to frame, if not all of it.
 * @property {[yaw: number, pitch: number]} [home] The camera's default angles.
 *
 * @typedef {{ text: string, tone?: "good" | "warning" | "error" }} Notice
 */

/** @type {Picture} */
export const NOTHING = { items: [], labels: [], hasGrid: true };

/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** @type {Record<string, number>} */
const ZOOMS = { "+": 0.85, "=": 0.85, "-": 1 / 0.85 };

export class Viewport {
  canvas = elementOf(HTMLCanvasElement, "canvas");
  camera = new Camera();
  /** False while a playtest controls the camera. */
  isOrbiting = true;
  #labels = new Labels();
  #legend = new Legend(() => this.repaint());
  #picture = NOTHING;
  #framedSubject = "";
  /** The preset view in use, or `null` once the user has orbited. @type {keyof typeof ANGLES | null} */
  #angle = "home";
  #highlightedPart = "";
  #isRepaintPending = false;
  /** @type {Map<string, Notice[]>} */
  #notices = new Map();
  /** @type {Renderer | null} */
  #renderer = null;

  constructor() {
    const { canvas } = this;
    const start = () => {
      // Keeping the buffer lets "Copy image" work between paintings.
      const gl = canvas.getContext("webgl2", { preserveDrawingBuffer: true });
      this.#renderer = gl && new Renderer(gl);
      element("no-webgl").hidden = gl !== null;
      this.notify("webgl", []);
      this.repaint();
    };
    start();
    canvas.addEventListener("webglcontextrestored", start);
    canvas.addEventListener("webglcontextlost", (event) => {
      event.preventDefault();
      this.#renderer = null;
      this.notify("webgl", [{ text: "The browser took WebGL away. Reload if it does not come back.", tone: "error" }]);
    });
    new ResizeObserver(() => this.paint()).observe(canvas);
    this.#listen();
  }

  /**
   * Shows a picture. The camera is reframed only when `subject` changes.
   * @param {Picture} picture
   * @param {string} [subject]
   */
  show(picture, subject = this.#framedSubject) {
    this.#picture = picture;
    if (subject !== this.#framedSubject && picture.items.length > 0) {
      this.#framedSubject = subject;
      this.#frame();
    }
    this.repaint();
  }

  /** Replaces the notices from one `source`. @param {string} source @param {Notice[]} notices */
  notify(source, notices) {
    if (JSON.stringify(notices) === JSON.stringify(this.#notices.get(source) ?? [])) return;
    this.#notices.set(source, notices);
    const all = [...this.#notices.values()].flat();
    fill(
      element("notices"),
      all.map(({ text, tone = "" }) => make("p", { className: tone }, ...richText(text))),
    );
    this.repaint();
  }

  /** Highlights the parts with this name. An empty name clears the highlight. @param {string} part */
  highlightPart(part) {
    this.#highlightedPart = part;
    this.repaint();
  }

  /** @param {keyof typeof ANGLES} angle */
  lookFrom(angle) {
    if (!this.isOrbiting) return;
    this.#angle = angle;
    this.#frame();
    this.repaint();
  }

  repaint() {
    if (this.#isRepaintPending) return;
    this.#isRepaintPending = true;
    requestAnimationFrame(() => this.#isRepaintPending && this.paint());
  }

  /** Paints at once, for a caller that is already in an animation frame. */
  paint() {
    this.#isRepaintPending = false;
    const { canvas, camera } = this;
    const [width, height] = this.#measure().map((length) => Math.round(length * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });

    const { items, labels, hasGrid } = this.#picture;
    const highlighted = items.filter((item) => item.part && item.part === this.#highlightedPart);
    const shown = items.filter((item) => this.#legend.shows(item.role));
    shown.push(...highlighted.map((item) => /** @satisfies {Item} */ ({ ...item, role: "pointed" })));
    this.#renderer?.paint(shown, camera, { isDark: isDark(), hasGrid });
    this.#legend.list(
      items.map((item) => item.role),
      isDark(),
    );
    this.#labels.place(
      labels.filter((label) => this.#legend.shows(label.role)),
      camera,
    );
  }

  #measure() {
    const size = [this.canvas.clientWidth, this.canvas.clientHeight].map((length) => Math.max(length, 1));
    this.camera.aspect = size[0] / size[1];
    return size;
  }

  #frame() {
    this.#measure();
    const { items, focus, home } = this.#picture;
    if (items.length === 0) return;
    const box = focus ?? boundsOfItems(items);
    // A wide, flat model is viewed from above, since from low down its near wall would hide the rest.
    const isLevel = box.max[2] - box.min[2] > 3 * (box.max[1] - box.min[1]);
    const angles = { ...ANGLES, home: home ?? (isLevel ? ANGLES.above : ANGLES.home) };
    if (this.#angle) [this.camera.yaw, this.camera.pitch] = angles[this.#angle];
    this.camera.frame(box);
  }

  #listen() {
    const { canvas, camera } = this;
    /** Distances are in view heights. @param {number} rightward @param {number} downward @param {boolean} isPan */
    const drag = (rightward, downward, isPan) => {
      if (isPan) camera.pan(rightward, downward);
      else camera.orbit(4 * rightward, 4 * downward);
      if (!isPan) this.#angle = null;
      this.repaint();
    };
    const zoom = (/** @type {number} */ factor) => {
      camera.zoom(factor);
      this.repaint();
    };

    canvas.oncontextmenu = (event) => event.shiftKey || event.preventDefault();
    canvas.addEventListener("pointerdown", (event) => this.isOrbiting && canvas.setPointerCapture(event.pointerId));
    canvas.addEventListener("pointermove", ({ pointerId, movementX, movementY, shiftKey, buttons }) => {
      if (!canvas.hasPointerCapture(pointerId)) return;
      drag(movementX / canvas.clientHeight, movementY / canvas.clientHeight, shiftKey || buttons > 1);
    });
    canvas.addEventListener(
      "wheel",
      (event) => {
        event.preventDefault();
        if (this.isOrbiting)
          zoom(Math.exp(event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 0.0015 : 0.05)));
      },
      { passive: false },
    );
    canvas.addEventListener("keydown", (event) => {
      if (!this.isOrbiting || event.ctrlKey || event.metaKey || event.altKey) return;
      const arrow = ARROWS[event.key];
      const factor = ZOOMS[event.key];
      if (arrow) drag(arrow[0] / 32, arrow[1] / 32, event.shiftKey);
      if (factor) zoom(factor);
      if (arrow || factor) event.preventDefault();
    });
    // A button that was clicked would keep the focus, and with it Space and the arrows.
    for (const id of ["legend", "angles"]) {
      element(id).onmousedown = (event) => {
        event.preventDefault();
        canvas.focus();
      };
    }
    for (const button of element("angles").querySelectorAll("button")) {
      button.onclick = () => this.lookFrom(/** @type {keyof typeof ANGLES} */ (button.dataset.angle));
    }
  }
}
