// Helpers that build DOM elements. A string only ever becomes a text node, so a user's text can never become markup.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]> & { key?: string }} properties A `key` lets `fill` keep its focus.
 * @param {Child[]} children
 */
export function make(tag, { key, ...properties } = {}, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  if (key) element.dataset.key = key;
  element.append(...withoutBlanks(children));
  return element;
}

/** @param {Child[]} children */
function withoutBlanks(children) {
  return /** @type {(Node | string)[]} */ (children.filter(Boolean));
}

/**
 * Replaces an element's children. If an old child had the focus, the new child with the same key gets it.
 * @param {Element} parent
 * @param {Child[]} children
 */
export function fill(parent, children) {
  const focused = document.activeElement;
  const key = focused instanceof HTMLElement && parent.contains(focused) && focused.dataset.key;
  parent.replaceChildren(...withoutBlanks(children));
  const successor = key && parent.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (successor instanceof HTMLElement) successor.focus({ preventScroll: true });
}

/** @param {string} id */
export function element(id) {
  return elementOf(HTMLElement, id);
}

/**
 * @template {HTMLElement} Wanted
 * @param {new () => Wanted} type
 * @param {string} id
 */
export function elementOf(type, id) {
  const found = document.getElementById(id);
  if (found instanceof type) return found;
  throw new Error(`the page has no ${type.name} called ${id}`);
}

/**
 * @param {string} text
 * @param {() => void} onclick
 */
export function link(text, onclick) {
  return make("button", { type: "button", className: "link", key: text, onclick }, text);
}

/** Makes a `file:line` link. A click copies it, for an editor's "go to file" box. @param {string} place */
export function placeLink(place) {
  const button = link(place, async () => {
    await navigator.clipboard.writeText(place);
    button.textContent = `${place} (copied)`;
    setTimeout(() => button.replaceChildren(place), 1200);
  });
  button.title = "Copy";
  return button;
}

/** Turns a message from the compiler into nodes, with the text in backticks shown as code. @param {string} text */
export function richText(text) {
  return text.split(/`([^`]*)`/).map((run, index) => (index % 2 ? make("code", {}, run) : run));
}

/** As `richText`, and each "at file.toml:12" becomes a link. @param {string} text */
export function textWithPlaces(text) {
  const runs = text.split(/(?<= at )((?:(?! at ).)+?\.toml:\d+)/i);
  return runs.flatMap((run, index) => (index % 2 ? [placeLink(run)] : richText(run)));
}

/** Whether a key press belongs to a text box, a menu or a dialog. @param {KeyboardEvent} event */
export function isTyping({ target }) {
  const isInField = target instanceof Element && target.matches('input:not([type]), [type="search"], select');
  return isInField || document.querySelector("dialog[open]") !== null;
}

/**
 * Whether a key press may act as a shortcut, and does not belong to the browser or to a text box.
 * @param {KeyboardEvent} event
 */
export function isShortcut(event) {
  const { target } = event;
  const isPressing =
    event.key === " " && target instanceof Element && target.matches('button, summary, [type="checkbox"]');
  return !(isTyping(event) || isPressing || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey);
}
