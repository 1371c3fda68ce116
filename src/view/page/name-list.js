// The searchable tree of names. Only the visible rows are in the document, so a long list costs no more than a short
// one.

import { Catalogue, folderOf } from "./catalogue.js";
import { element, elementOf, make } from "./dom.js";
import { counted } from "./format.js";
import { clamp } from "./math.js";

/** @import { Entry } from "./catalogue.js" */
/** @import { Badge } from "./scene-results.js" */
/** @import { Selected, Visit } from "./selection.js" */
/** @import { Kind, Problem } from "./protocol.js" */

/** @typedef {{ entry: Entry, depth: number, isOpen: boolean | null }} Row `isOpen` is null for a leaf. */

/** In pixels. A scene in a folder has a second line for it. */
const ROW_HEIGHT = 26;
const TALL_ROW_HEIGHT = 38;

/** The order in which the roots of the tree are listed. */
const TIERS = ["body", "model", "record"];

export class NameList {
  #box = element("list");
  #search = elementOf(HTMLInputElement, "search");
  #tabs = [...element("kinds").querySelectorAll("input")];
  #catalogue = new Catalogue();
  /** @type {Kind} */
  #kind = "type";
  /** @type {Row[]} */
  #rows = [];
  #rowHeight = ROW_HEIGHT;
  /** The names of the types whose rows are collapsed. @type {Set<string>} */
  #collapsed = new Set();
  /** @type {Entry | undefined} */
  #selected;
  /** @type {Entry | undefined} */
  #compared;
  /** @type {Map<Entry | undefined, string>} */
  #severities = new Map();

  /**
   * @param {(entry: Entry, how: Visit | "compared") => void} onpick
   * @param {(scene: string) => Badge | undefined} resultOf
   */
  constructor(onpick, resultOf) {
    this.resultOf = resultOf;
    this.onpick = onpick;
    this.#box.onscroll = () => this.#draw();
    this.#box.onkeydown = (event) => this.#onKey(event);
    this.#box.onclick = (event) => this.#onClick(event);
    new ResizeObserver(() => this.#draw()).observe(this.#box);
    this.#search.oninput = () => this.#refilter();
    this.#search.onkeydown = (event) => {
      if (!["Enter", "ArrowDown"].includes(event.key) || this.#rows.length === 0) return;
      event.preventDefault();
      this.#box.focus();
      onpick(this.#rows[0].entry, "chosen");
    };
    for (const tab of this.#tabs) {
      tab.onchange = () => {
        this.#kind = /** @type {Kind} */ (tab.value);
        this.#buildRows();
        this.#reveal();
      };
    }
  }

  /** @param {Catalogue} catalogue @param {Selected} selection @param {Problem[]} problems */
  show(catalogue, selection, problems) {
    const before = this.#selected;
    const isNewList = catalogue !== this.#catalogue;
    const selected = catalogue.find(selection.kind, selection.name);
    this.#catalogue = catalogue;
    this.#selected = selected;
    this.#compared = catalogue.find("type", selection.other);
    // Errors come first in `problems`, so reversing the list lets an error overwrite a warning for the same entry.
    const owned = problems.toReversed().flatMap(({ owner, severity }) => (owner ? [{ ...owner, severity }] : []));
    this.#severities = new Map(owned.map((owner) => [catalogue.find(owner.kind, owner.name), owner.severity]));

    const hasMoved = selected && (selected.name !== before?.name || selected.kind !== before.kind);
    if (hasMoved && (isNewList || this.#selectedIndex() < 0)) {
      this.#kind = selected.kind;
      for (let above = selected.parents[0]; above; above = above.parents[0]) this.#collapsed.delete(above.name);
      this.#buildRows();
    } else if (isNewList) {
      this.#buildRows();
    }
    const failing = catalogue.entries.scene.filter(({ name }) => this.resultOf(name)?.tone === "error").length;
    const title = `${counted(failing, "scene")} failing`;
    Object.assign(element("failing"), { hidden: failing === 0, title, ariaLabel: title });
    if (hasMoved) this.#reveal();
    else this.#draw();
  }

  #refilter() {
    const has = (/** @type {Kind} */ kind) => this.#catalogue.search(kind, this.#search.value).length > 0;
    this.#kind = [this.#kind, ...this.#tabs.map((tab) => /** @type {Kind} */ (tab.value))].find(has) ?? this.#kind;
    this.#buildRows();
    this.#box.scrollTop = 0;
    if (this.#search.value) this.#draw();
    else this.#reveal();
  }

  /** Works out the rows: the matches while there is a search, and otherwise each type under its first parent. */
  #buildRows() {
    const query = this.#search.value.trim();
    const matching = (/** @type {Kind} */ kind) =>
      query ? this.#catalogue.search(kind, query) : this.#catalogue.entries[kind];
    for (const tab of this.#tabs) {
      tab.checked = tab.value === this.#kind;
      tab.nextElementSibling?.replaceChildren(matching(/** @type {Kind} */ (tab.value)).length.toLocaleString("en"));
    }
    this.#rows = [];
    /** @param {Entry} entry @param {number} depth */
    const add = (entry, depth) => {
      const below = query ? [] : entry.heirs.filter((heir) => heir.parents[0] === entry);
      const isOpen = below.length > 0 ? !this.#collapsed.has(entry.name) : null;
      this.#rows.push({ entry, depth, isOpen });
      if (isOpen) for (const heir of below) add(heir, depth + 1);
    };
    const roots = matching(this.#kind).filter((entry) => query || entry.parents.length === 0);
    if (!query) roots.sort((a, b) => TIERS.indexOf(a.tier) - TIERS.indexOf(b.tier));
    for (const root of roots) add(root, 0);
    this.#rowHeight = this.#rows.some(({ entry }) => folderOf(entry)) ? TALL_ROW_HEIGHT : ROW_HEIGHT;
    this.#box.style.setProperty("--row-height", `${this.#rowHeight}px`);
    Object.assign(element("list-empty"), {
      hidden: this.#rows.length > 0,
      textContent: query ? "Nothing has that in its name." : "There is nothing to list.",
    });
  }

  #selectedIndex() {
    return this.#rows.findIndex((row) => row.entry === this.#selected);
  }

  #reveal() {
    this.#draw();
    const top = Math.max(this.#selectedIndex(), 0) * this.#rowHeight;
    this.#box.scrollTop = clamp(this.#box.scrollTop, top + this.#rowHeight - this.#box.clientHeight, top);
    this.#draw();
  }

  #draw() {
    const box = this.#box;
    const height = this.#rows.length * this.#rowHeight;
    const first = Math.floor(clamp(box.scrollTop, 0, Math.max(height - box.clientHeight, 0)) / this.#rowHeight);
    const visible = this.#rows.slice(first, first + Math.ceil(box.clientHeight / this.#rowHeight) + 1);
    const container = make("div", { role: "none" }, ...visible.map((row, index) => this.#row(row, first + index)));
    container.style.height = `${height}px`;
    // Unchanged rows are not replaced, because that would lose a click that has begun on one of them.
    if (!container.isEqualNode(box.firstChild)) box.replaceChildren(container);
    box.ariaActiveDescendantElement = box.querySelector('[aria-selected="true"]');
  }

  /** @param {Row} row @param {number} position */
  #row({ entry, depth, isOpen }, position) {
    const parents = entry.parents.map((parent) => parent.name);
    const aside =
      depth > 0
        ? parents
            .slice(1)
            .map((name) => `+ ${name}`)
            .join(" ")
        : parents.join(", ");
    const marks = [entry.isTemplate && "template", entry === this.#compared && "compared", this.#severities.get(entry)];
    const folder = folderOf(entry);
    const result = entry.kind === "scene" ? this.resultOf(entry.name) : undefined;
    const name = make("span", { className: "name" }, entry.title);
    const row = make(
      "div",
      {
        id: `row-${position}`,
        className: ["row", ...marks].filter(Boolean).join(" "),
        role: "treeitem",
        title: entry.name,
        ariaLabel: entry.title,
        ariaDescription: result?.text ?? null,
        ariaLevel: String(depth + 1),
        ariaSelected: String(entry === this.#selected),
        ariaExpanded: isOpen === null ? null : String(isOpen),
      },
      make("span", { className: "twist" }),
      make("span", { className: `glyph ${entry.tier}` }),
      folder ? make("span", { className: "lines" }, name, make("small", {}, make("bdi", {}, folder))) : name,
      !folder && make("small", {}, entry.tier === "level" ? "level" : aside),
      result && resultMark(result),
    );
    row.style.top = `${position * this.#rowHeight}px`;
    row.style.setProperty("--depth", String(depth));
    return row;
  }

  /** @param {MouseEvent} event */
  #onClick({ target, shiftKey }) {
    if (!(target instanceof Element)) return;
    const row = this.#rows[Number(target.closest(".row")?.id.replace("row-", ""))];
    if (row && row.isOpen !== null && target.matches(".twist")) this.#toggleCollapsed(row);
    else if (row) this.onpick(row.entry, shiftKey ? "compared" : "chosen");
  }

  /** @param {Row} row */
  #toggleCollapsed({ entry }) {
    if (!this.#collapsed.delete(entry.name)) this.#collapsed.add(entry.name);
    this.#buildRows();
    this.#draw();
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const rows = this.#rows;
    const at = this.#selectedIndex();
    const page = Math.floor(this.#box.clientHeight / this.#rowHeight);
    const parent = rows.findIndex((row) => row.entry === this.#selected?.parents[0]);
    /** @type {Record<string, number | undefined>} */
    const moves = {
      ArrowDown: at + 1,
      ArrowUp: at - 1,
      PageDown: at + page,
      PageUp: at - page,
      Home: 0,
      End: rows.length - 1,
      ArrowLeft: parent < 0 ? at : parent,
      ArrowRight: rows[at]?.isOpen ? at + 1 : at,
    };
    const to = moves[event.key];
    if (to === undefined || rows.length === 0 || event.altKey) return;
    event.preventDefault();
    const isOpen = rows[at]?.isOpen;
    const isFold = event.key === "ArrowLeft" ? isOpen === true : event.key === "ArrowRight" && isOpen === false;
    if (isFold) this.#toggleCollapsed(rows[at]);
    else this.onpick(rows[clamp(to, 0, rows.length - 1)].entry, "stepped");
  }
}

/** A scene that passes gets only a tick, so that those which fail stand out. @param {Badge} result */
function resultMark({ text, tone }) {
  if (tone === "good") return make("span", { className: "passes good", title: text }, "✓");
  return tone && make("span", { className: `badge ${tone}` }, text);
}
