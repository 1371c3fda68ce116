// Making elements. A string only ever becomes a text node, so nothing that a user wrote can be markup.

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
  element.append(...present(children));
  return element;
}

/** @param {Child[]} children */
function present(children) {
  return /** @type {(Node | string)[]} */ (children.filter(Boolean));
}

/**
 * Replaces the children, and moves the focus to whichever has the key of the one that had it.
 * @param {Element} parent
 * @param {Child[]} children
 */
export function fill(parent, children) {
  const focused = document.activeElement;
  const key = focused instanceof HTMLElement && parent.contains(focused) && focused.dataset.key;
  parent.replaceChildren(...present(children));
  const heir = key && parent.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (heir instanceof HTMLElement) heir.focus({ preventScroll: true });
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

/**
 * `file:line`, which a click copies for an editor's "go to file" box.
 * @param {string} place
 */
export function placeLink(place) {
  const button = link(place, async () => {
    await navigator.clipboard.writeText(place);
    button.textContent = `${place} (copied)`;
    setTimeout(() => button.replaceChildren(place), 1200);
  });
  button.title = "Copy";
  return button;
}

/**
 * The compiler's words, with what it put in backticks set as code.
 * @param {string} text
 */
export function prose(text) {
  return text.split(/`([^`]*)`/).map((run, index) => (index % 2 ? make("code", {}, run) : run));
}

/**
 * Whether a key press is a shortcut's to take, and not the browser's or a text box's.
 * @param {KeyboardEvent} event
 */
export function isShortcut(event) {
  const { target } = event;
  const isTyping = target instanceof Element && target.matches('input:not([type]), [type="search"], select');
  const isPressing =
    event.key === " " && target instanceof Element && target.matches('button, summary, [type="checkbox"]');
  const isBehindDialog = document.querySelector("dialog[open]") !== null;
  return !(
    isTyping ||
    isPressing ||
    isBehindDialog ||
    event.defaultPrevented ||
    event.ctrlKey ||
    event.metaKey ||
    event.altKey
  );
}
