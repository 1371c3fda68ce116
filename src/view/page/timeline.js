// Play, pause and scrub.

import { element, elementOf, fill, make } from "./dom.js";
import { clamp } from "./math.js";

const TICKS_A_SECOND = 60;

export class Timeline {
  #slider = elementOf(HTMLInputElement, "tick");
  #speed = elementOf(HTMLSelectElement, "speed");
  /** While it plays, this may lie between two ticks. */
  #time = 0;
  #last = 0;
  /** The animation frame that has been asked for, while it plays. */
  #frame = 0;

  /** @param {() => void} onchange */
  constructor(onchange) {
    this.onchange = onchange;
    this.#slider.oninput = () => this.seek(this.#slider.valueAsNumber);
    element("play").onclick = () => this.toggle();
  }

  get tick() {
    return Math.floor(this.#time);
  }

  /** @param {number} last @param {{ tick: number, tone: string }[]} marks Later ones are drawn over earlier. */
  span(last, marks) {
    this.#last = last;
    this.#slider.max = String(last);
    const pips = marks.map(({ tick, tone }) => {
      const pip = make("i", { className: tone });
      pip.style.left = `${(100 * tick) / Math.max(last, 1)}%`;
      return pip;
    });
    fill(element("marks"), pips);
    this.#go(this.#time);
  }

  /** @param {number} tick */
  seek(tick) {
    this.pause();
    this.#go(tick);
    this.onchange();
  }

  pause() {
    cancelAnimationFrame(this.#frame);
    this.#frame = 0;
    element("play").textContent = "Play";
  }

  toggle() {
    if (this.#frame) return this.pause();
    if (this.#time >= this.#last) this.#time = 0;
    element("play").textContent = "Pause";
    /** @param {number | undefined} before */
    const next = (before) => {
      this.#frame = requestAnimationFrame((now) => {
        // A tab that was hidden carries on from where it was.
        const seconds = Math.min((now - (before ?? now)) / 1000, 0.25);
        this.#go(this.#time + seconds * TICKS_A_SECOND * Number(this.#speed.value));
        if (this.#time < this.#last) next(now);
        else this.pause();
        this.onchange();
      });
    };
    next(undefined);
  }

  /** @param {number} time */
  #go(time) {
    this.#time = clamp(time, 0, this.#last);
    this.#slider.valueAsNumber = this.tick;
    element("time").textContent = `tick ${this.tick} · ${(this.tick / TICKS_A_SECOND).toFixed(2)} s`;
  }
}
