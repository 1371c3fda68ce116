// Text labels that follow points in the 3D view.

import { element, make } from "./dom.js";
import { clamp } from "./math.js";

/** @import { Camera } from "./camera.js" */
/** @import { Vec3 } from "./math.js" */
/** @import { Role } from "./palette.js" */

/**
 * @typedef {object} Label
 * @property {Vec3} at
 * @property {string} [title]
 * @property {string} [text]
 * @property {"above" | "below" | "left" | "right"} side Which side of its point the label is on.
 * @property {Role} [role] The label is hidden when this role is switched off in the legend.
 * @property {"good" | "warning" | "error"} [tone]
 */

const MAX_LABELS = 60;
const GAP = 6;
/** The places that a label tries in turn, in its own heights above where it belongs. */
const ROWS = [0, 1, 2, -1, -2];
/** For each side, the offset from a label's point to its top left corner, in widths and heights of the label. */
const SHIFTS = { above: [-0.5, -1], below: [-0.5, 0], left: [-1, -0.5], right: [0, -0.5] };

export class Labels {
  #layer = element("labels");
  #shownText = "";

  /**
   * Positions the labels. If two would overlap, the later one moves up or down if it has a title, and is otherwise
   * hidden. Labels also keep within the view, and off the buttons and notices that float over it.
   * @param {Label[]} all
   * @param {Camera} camera
   */
  place(all, camera) {
    const labels = all.slice(0, MAX_LABELS);
    this.#write(labels);
    const boxes = /** @type {HTMLElement[]} */ ([...this.#layer.children]);
    const { clientWidth, clientHeight } = this.#layer;
    const sizes = boxes.map((box) => [box.offsetWidth, box.offsetHeight]);
    const origin = this.#layer.getBoundingClientRect();
    const taken = [...document.querySelectorAll("#angles, #notices p, #legend button")].map((overlay) => {
      const { x, y, width, height } = overlay.getBoundingClientRect();
      return new DOMRect(x - origin.x, y - origin.y, width, height);
    });
    for (const [index, { at, side, title }] of labels.entries()) {
      const [width, height] = sizes[index];
      const [across, down] = SHIFTS[side];
      const [x, y] = camera.project(at) ?? [Number.NaN, Number.NaN];
      const centred = Math.round(x * clientWidth + across * width + (2 * across + 1) * GAP);
      const left = clamp(centred, 0, Math.max(clientWidth - width, 0));
      const top = Math.round(y * clientHeight + down * height + (2 * down + 1) * GAP);
      const tries = ROWS.slice(0, title ? ROWS.length : 1).map(
        (row) => new DOMRect(left, top - row * (height + 2), width, height),
      );
      const isFree = (/** @type {DOMRect} */ candidate) =>
        candidate.top >= 0 && candidate.bottom <= clientHeight && !taken.some((other) => overlap(candidate, other));
      const isInView = x >= 0 && x <= 1 && y >= 0 && y <= 1;
      const rect = isInView ? tries.find(isFree) : undefined;
      if (rect) taken.push(rect);
      Object.assign(boxes[index].style, {
        translate: `${rect?.left ?? 0}px ${rect?.top ?? 0}px`,
        visibility: rect ? "" : "hidden",
      });
    }
  }

  /** @param {Label[]} labels */
  #write(labels) {
    const content = JSON.stringify(labels.map(({ title, text, tone }) => [title, text, tone]));
    if (content === this.#shownText) return;
    this.#shownText = content;
    const boxes = labels.map(({ title, text, tone = "" }) =>
      make("div", { className: `label ${tone}` }, title && make("strong", {}, title), text),
    );
    this.#layer.replaceChildren(...boxes);
  }
}

/** @param {DOMRect} a @param {DOMRect} b */
function overlap(a, b) {
  return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}
