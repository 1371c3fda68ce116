// The names of the project's types, records, statuses, levels and scenes, arranged by inheritance and searchable.

/** @import { Kind, ListedType, Names } from "./protocol.js" */

/**
 * @typedef {object} Entry
 * @property {Kind} kind
 * @property {string} name
 * @property {string} title The text that the list shows. It differs from `name` for a scene, whose name is its path.
 * @property {string} folded The name in lower case, for searching.
 * @property {string} tier `body` or `model` for a type, `record` for a record, which is listed with the types, and
 *   otherwise its kind.
 * @property {boolean} isTemplate
 * @property {Entry[]} parents
 * @property {Entry[]} heirs The types that extend it directly, sorted by name.
 */

const { compare } = new Intl.Collator("en", { numeric: true });

/** @param {string} text */
const fold = (text) => text.normalize("NFC").toLowerCase();

export class Catalogue {
  /** @param {Names} names */
  constructor(names = { types: [], records: [], statuses: [], levels: [], scenes: [] }) {
    const { types, records, statuses, levels, scenes } = names;
    /** The entries of each kind, sorted by name, and scenes by folder first. @type {Record<Kind, Entry[]>} */
    this.entries = {
      type: sorted([...linked(types), ...linked(records)]),
      status: sorted(statuses.map((name) => entry("status", name))),
      scene: [
        ...sorted(levels.map(level)),
        ...sorted(scenes.map(scene)).sort((a, b) => compare(folderOf(a), folderOf(b))),
      ],
    };
    for (const type of this.entries.type) for (const parent of type.parents) parent.heirs.push(type);
    this.index = new Map(
      Object.values(this.entries).flatMap((all) => all.map((entry) => [`${entry.kind} ${entry.name}`, entry])),
    );
  }

  /** @param {string} kind @param {string} name */
  find(kind, name) {
    return this.index.get(`${kind} ${name}`);
  }

  /**
   * The names that hold every word of `query`. An exact match comes first, then those that start with it.
   * @param {Kind} kind
   * @param {string} query
   */
  search(kind, query) {
    const words = fold(query).trim().split(/\s+/);
    const rank = (/** @type {Entry} */ { folded }) => (folded === words[0] ? 0 : folded.startsWith(words[0]) ? 1 : 2);
    const found = this.entries[kind].filter(({ folded }) => words.every((word) => folded.includes(word)));
    return found.sort((a, b) => rank(a) - rank(b));
  }

  /** Returns the body called `wanted`, or else `player`, or else the first body. @param {string} wanted */
  body(wanted) {
    const named = [wanted, "player"].map((name) => this.find("type", name));
    return named.find(isBakedBody) ?? this.entries.type.find(isBakedBody);
  }
}

/** @param {Entry | undefined} type */
export function isBakedBody(type) {
  return type?.tier === "body" && !type.isTemplate;
}

/** The folder of a scene's file, or nothing. @param {Entry} entry */
export function folderOf({ tier, name }) {
  return tier === "scene" ? name.slice(0, Math.max(name.lastIndexOf("/"), 0)) : "";
}

/** Returns every type that inherits from `type` and is not a template, nearest first. @param {Entry} type */
export function descendants(type) {
  const reached = new Set(type.heirs);
  for (const heir of reached) for (const next of heir.heirs) reached.add(next);
  return [...reached].filter((heir) => !heir.isTemplate);
}

/** @param {Kind} kind @param {string} name @returns {Entry} */
function entry(kind, name) {
  return { kind, name, title: name, folded: fold(name), tier: kind, isTemplate: false, parents: [], heirs: [] };
}

/** Makes an entry for each type or record, linked to its parents. @param {ListedType[]} rows @returns {Entry[]} */
function linked(rows) {
  const listed = rows.map(([name, tier, isTemplate]) => ({ ...entry("type", name), tier, isTemplate }));
  for (const [index, type] of listed.entries()) type.parents = rows[index][3].map((parent) => listed[parent]);
  return listed;
}

/** @param {string} path @returns {Entry} */
function scene(path) {
  const stem = path.replace(/\.scene\.toml$/i, "");
  return { ...entry("scene", path), title: stem.slice(stem.lastIndexOf("/") + 1), folded: fold(stem) };
}

/** A level is listed and shown as a scene is. @param {string} fullName Such as `level.keep`. @returns {Entry} */
function level(fullName) {
  return { ...entry("scene", fullName), title: fullName.slice("level.".length), tier: "level" };
}

/** @param {Entry[]} entries */
function sorted(entries) {
  return entries.toSorted((a, b) => compare(a.name, b.name));
}
