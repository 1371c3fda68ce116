// The table of final values. A row opens to show every source line that contributed to its value.

import { element, elementOf, fill, make, placeLink, richText } from "./dom.js";
import { counted, formatNumber } from "./format.js";

/** @import { Value, Values } from "./protocol.js" */

/** @typedef {Values & { name: string, speed?: number }} Column `speed` is the multiplier that its statuses give. */

export class ValueTable {
  #brief = elementOf(HTMLInputElement, "brief");
  /** @type {Column[]} */
  #columns = [];
  /** @type {Set<string>} */
  #open = new Set();

  /** @param {(part: string) => void} onpoint Gets the part under the pointer or the focus, or nothing. */
  constructor(onpoint) {
    this.onpoint = onpoint;
    this.#brief.onchange = () => this.show(this.#columns);
  }

  /** @param {Column[]} columns One type or status, two types, or none. */
  show(columns) {
    const hasSpeed = columns.some(({ speed = 1 }) => speed !== 1);
    const byPath = (/** @type {Column} */ { values, speed }) =>
      new Map(
        [...values, ...(hasSpeed && speed !== undefined ? [speedRow(speed)] : [])].map((value) => [value.path, value]),
      );
    const isSameSubject = columns[0]?.name === this.#columns[0]?.name;
    const before = isSameSubject && columns.length > 0 ? byPath(this.#columns[0]) : null;
    const wasComplete = this.#columns[0]?.left_out === 0;
    const tables = columns.map(byPath);
    const isPair = columns.length === 2;
    this.#columns = columns;
    if (!isSameSubject) this.onpoint("");
    element("values").hidden = columns.length === 0;
    element("brief-caption").textContent = isPair ? "Only differences" : "Hide defaults";

    const rows = [...new Set(tables.flatMap((table) => [...table.keys()]))].map((path) => {
      const cells = tables.map((table) => table.get(path));
      const isKnown = before !== null && (wasComplete || before.has(path));
      const isChanged = isKnown && before.get(path)?.value !== cells[0]?.value;
      const isNotable = isPair
        ? cells[0]?.value !== cells[1]?.value
        : Boolean(source(cells[0]) || cells[0]?.is_derived);
      return { path, cells, isChanged, isNotable };
    });
    const wanted = rows.filter((row) => row.isNotable || row.isChanged || !this.#brief.checked);
    const groups = Map.groupBy(wanted, ({ path }) => split(path)[0]);
    // Top-level keys come first, as they must in a TOML file.
    const sections = [...groups]
      .sort(([a], [b]) => Number(b === "") - Number(a === ""))
      .map(([table, members]) => {
        const lines = members.map((row) => this.#row(row.path, row.cells, row.isChanged, row.isNotable));
        const section = make("div", {}, table && make("h4", {}, table), ...lines);
        section.onpointerenter = () => this.onpoint(table.startsWith("part.") ? table.slice("part.".length) : "");
        section.onpointerleave = () => this.onpoint("");
        return section;
      });

    const moreDifferences = columns[0]?.differences_left_out ?? 0;
    const note = (/** @type {string} */ text) => make("p", { className: "faint" }, ...richText(text));
    fill(element("value-rows"), [
      isPair &&
        make("div", { className: "columns" }, make("span"), ...columns.map(({ name }) => make("span", {}, name))),
      ...columns.flatMap(({ notes = [] }) => notes.map((text) => note(`${text}.`))),
      ...sections,
      wanted.length === 0 && note(isPair ? "Every value is the same." : "Every value is the default."),
      moreDifferences > 0 && note(`${counted(moreDifferences, "more difference")} did not fit.`),
      ...(isPair && this.#brief.checked && moreDifferences === 0 ? [] : columns).map(
        ({ name, left_out }) =>
          left_out > 0 && note(`\`bodyc explain ${name}\` has ${counted(left_out, "more value")}.`),
      ),
    ]);
  }

  /** @param {string} path @param {(Value | undefined)[]} cells @param {boolean} isChanged @param {boolean} isNotable */
  #row(path, cells, isChanged, isNotable) {
    const isPair = cells.length === 2;
    const summary = make(
      "summary",
      { key: path },
      make("code", { className: "key" }, split(path)[1]),
      ...cells.map((cell) => make("code", { className: isPair && isNotable ? "differs" : "" }, ...shown(cell))),
      !isPair && make("span", { className: "place" }, ...describeSource(cells[0])),
    );
    const histories = cells.flatMap((cell, index) => [
      isPair && cell && make("h5", {}, this.#columns[index].name),
      ...(cell?.reasons ?? []).flatMap(({ change, place, why }) => [
        make("code", {}, change),
        make("div", {}, place && placeLink(place), make("span", { className: "faint" }, ...richText(why))),
      ]),
    ]);
    const row = make(
      "details",
      { className: isChanged ? "value changed" : "value", open: this.#open.has(path) },
      summary,
      make("div", { className: "history" }, ...histories),
    );
    row.dataset.path = path;
    row.ontoggle = () => (row.open ? this.#open.add(path) : this.#open.delete(path));
    return row;
  }
}

/**
 * A status's `speed` is no value of the type, but it sets two bodies apart as one would.
 * @param {number} speed @returns {Value}
 */
function speedRow(speed) {
  const value = `× ${formatNumber(speed)}`;
  const reasons = [{ change: value, place: "", why: "the `speed` of its statuses, on top of each speed here" }];
  return { path: "movement.by statuses", value, is_derived: true, reasons };
}

/** Says where a value comes from. A long path may be broken after any folder. @param {Value | undefined} value */
function describeSource(value) {
  const place = source(value);
  if (!place) return [value?.is_derived ? "derived" : "default"];
  return place.split(/(?<=\/)/).flatMap((step) => [step, make("wbr")]);
}

/**
 * Returns the place of the last line that contributed to a value, or "" for a default.
 * @param {Value | undefined} value
 */
function source(value) {
  const places = value?.reasons.filter((reason) => reason.place) ?? [];
  // `scale` is the last change to every length, so the line that it multiplies is more useful to show.
  return (places.findLast((reason) => !/^(the )?`scale`/.test(reason.why)) ?? places[0])?.place ?? "";
}

/** `part.head.data.severable` is the key `data.severable` of the table `part.head`. @param {string} path */
function split(path) {
  const [, table = "", key = path] = /^((?:part|stance)\..+?(?:\.\d{3,})*|[^.]+)\.(\D.*)$/.exec(path) ?? [];
  return [table, key];
}

/** @param {Value | undefined} cell */
function shown(cell) {
  const colour = /^"(#[0-9a-f]{6})"$/i.exec(cell?.value ?? "")?.[1];
  const swatch = colour && make("span", { className: "colour" });
  if (swatch) swatch.style.background = colour;
  return [swatch, cell?.value ?? "–"];
}
