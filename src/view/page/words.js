// Numbers as people read them.

/**
 * Four figures, which is a millimetre on a person.
 * @param {number} value
 */
export function short(value) {
  return String(Number(Math.abs(value) < 1000 ? value.toPrecision(4) : value.toFixed(0)));
}

/** @param {number} length */
export function metres(length) {
  return `${short(length)} m`;
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}
