// The timeline of a replay, which plays, pauses and scrubs.

import { element, elementOf, fill, make } from "./dom.js";
import { clamp } from "./math.js";

export class Timeline {
  #slider = elementOf(HTMLInputElement, "tick");
  #speed = elementOf(HTMLSelectElement, "speed");
  /** The current time in ticks. During playback it may lie between two ticks. */
  #time = 0;
  #lastTick = 0;
  /** How many ticks make a second. */
  #tickRate = 1;
  /** The id of the requested animation frame during playback, or 0. */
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

  /**
   * @param {number} last
   * @param {number} tickRate
   * @param {{ tick: number, tone: string }[]} marks Later ones are drawn over earlier.
   */
  setRange(last, tickRate, marks) {
    this.#tickRate = tickRate;
    this.#lastTick = last;
    this.#slider.max = String(last);
    const markers = marks.map(({ tick, tone }) => {
      const marker = make("i", { className: tone });
      marker.style.left = `${(100 * tick) / Math.max(last, 1)}%`;
      return marker;
    });
    fill(element("marks"), markers);
    this.#setTime(this.#time);
  }

  /** @param {number} tick */
  seek(tick) {
    this.pause();
    this.#setTime(tick);
    this.onchange();
  }

  pause() {
    cancelAnimationFrame(this.#frame);
    this.#frame = 0;
    element("play").textContent = "Play";
  }

  toggle() {
    if (this.#frame) return this.pause();
    if (this.#time >= this.#lastTick) this.#time = 0;
    element("play").textContent = "Pause";
    /** @param {number | undefined} before */
    const next = (before) => {
      this.#frame = requestAnimationFrame((now) => {
        // A tab that was hidden carries on from where it was.
        const seconds = Math.min((now - (before ?? now)) / 1000, 0.25);
        this.#setTime(this.#time + seconds * this.#tickRate * Number(this.#speed.value));
        if (this.#time < this.#lastTick) next(now);
        else this.pause();
        this.onchange();
      });
    };
    next(undefined);
  }

  /** @param {number} time */
  #setTime(time) {
    this.#time = clamp(time, 0, this.#lastTick);
    this.#slider.valueAsNumber = this.tick;
    element("time").textContent = `tick ${this.tick} · ${(this.tick / this.#tickRate).toFixed(2)} s`;
  }
}
