// Shows the selected type or record, a template's descendants, a body with and without a status, or a model file that
// has errors.

import { descendants } from "./catalogue.js";
import { counted, formatNumber } from "./format.js";
import { lineUp } from "./lineup.js";
import { asFault } from "./project.js";
import { ask } from "./protocol.js";
import { ValueTable } from "./values.js";

/** @import { Entry } from "./catalogue.js" */
/** @import { Selected } from "./selection.js" */
/** @import { Inspector } from "./inspector.js" */
/** @import { LineupEntry } from "./lineup.js" */
/** @import { Project } from "./project.js" */
/** @import { Drawn, Pose, TypePreview, Problem } from "./protocol.js" */
/** @import { Notice, Viewport } from "./viewport.js" */

/** @typedef {{ name: string, statuses: string[], title: string }} PreviewSubject */

const MAX_DESCENDANTS = 8;

export class TypeView {
  /** @param {Viewport} viewport @param {Inspector} inspector */
  constructor(viewport, inspector) {
    this.viewport = viewport;
    this.inspector = inspector;
    this.values = new ValueTable((part) => viewport.highlightPart(part));
  }

  /** @param {Entry} entry @param {Selected} selected @param {Project} project */
  async show(entry, selected, project) {
    const walker = project.catalogue.body(selected.body)?.name ?? "";
    const { subjects, notices } = chooseSubjects(entry, selected, walker, project);
    const isPlainType = entry.kind === "type" && !entry.isTemplate;
    const drawable = subjects.filter(({ name }) => project.catalogue.find("type", name)?.tier !== "record");
    const previews = await Promise.all(drawable.map((subject) => fetchPreview(subject, walker, notices)));
    if (entry.tier === "record") notices.push({ text: `\`${entry.name}\` is a record, and has no shape.` });

    const question = entry.kind === "status" ? "status_values" : "type_values";
    /** A body's column has its values under its statuses, and the name of the type that it then wears.
     * @param {{ name: string, statuses: string[] }} subject @param {number} index */
    const fetchColumn = async ({ name, statuses }, index) => ({
      name: (isPlainType && previews[index]?.body?.wears) || name,
      speed: isPlainType ? previews[index]?.body?.speed : undefined,
      ...(await ask(question, { name, statuses, beside: isPlainType ? subjects[1 - index]?.name : undefined })),
    });
    const [{ place }, columns, lineupEntries] = await Promise.all([
      ask(question, { name: entry.name }),
      Promise.all((isPlainType ? subjects : [{ name: entry.name, statuses: [] }]).map(fetchColumn)),
      Promise.all(previews.map((preview, index) => buildLineupEntry(preview, drawable[index].title, project, notices))),
    ]);
    const changed = entry.kind === "status" ? changedStances(previews) : new Set();
    for (const lineupEntry of isPlainType ? [] : lineupEntries) {
      const isShown = lineupEntry.poses.map(({ name }, index) => index === 0 || changed.has(name));
      lineupEntry.poses = lineupEntry.poses.filter((_, index) => isShown[index]);
      lineupEntry.posedMeshes = lineupEntry.posedMeshes?.filter((_, index) => isShown[index]);
    }

    const isWalk = (/** @type {{ role: string }} */ { role }) => role === "walkable" || role === "steep";
    const ground = previews.find((preview) => preview.poses[0]?.pieces.some(isWalk));
    if (ground) {
      const who = walker ? `\`${walker}\`` : "A body";
      notices.push({ text: `${who} stands on slopes of up to ${formatNumber(ground.max_slope)}°.` });
    }
    if (entry.kind === "status" && previews[0]?.body?.idle.includes(entry.name)) {
      notices.push({ text: `\`${entry.name}\` does not apply to \`${walker}\`. Try another body.`, tone: "warning" });
    } else if (entry.kind === "status" && walker && changed.size === 0) {
      notices.push({ text: `\`${entry.name}\` changes none of the shapes of \`${walker}\`.` });
    }

    const bodyCaption = entry.kind === "status" ? "Try it on" : ground ? "Walked by" : "";
    this.inspector.showSubject(entry, place);
    this.inspector.showChoices({ canCompare: isPlainType, bodyCaption });
    this.inspector.showStatuses(isPlainType ? previews : []);
    this.values.show(columns);
    this.viewport.notify("subject", notices);
    const framing = [entry.kind, entry.name, isPlainType ? selected.other : entry.kind === "status" && walker].join(
      " ",
    );
    this.viewport.show(lineUp(lineupEntries, project.reference), framing);
  }

  /**
   * Shows a model file that is in no good build, with its faulty nodes.
   * @param {string} model @param {Project} project
   */
  async showFile(model, project) {
    /** @type {Notice[]} */
    const notices = [];
    const meshes = await fetchModelMeshes({ model, scale: 1 }, project, notices, true);
    const poses = [{ name: "", pieces: [] }];
    this.viewport.notify("subject", notices);
    this.viewport.show(lineUp([{ title: model, poses, ...meshes }], project.reference), `file ${model}`);
  }
}

/**
 * Decides which types to draw for `entry`, and which notices to show with them.
 * @param {Entry} entry @param {Selected} selected @param {string} walker @param {Project} project
 * @returns {{ subjects: PreviewSubject[], notices: Notice[] }}
 */
function chooseSubjects(entry, { other, statuses }, walker, { catalogue }) {
  /** @param {string} name @param {string[]} statuses @returns {PreviewSubject} */
  const subjectOf = (name, statuses = [], title = name) => ({ name, statuses, title });
  if (entry.kind === "status") {
    if (!walker) return { subjects: [], notices: [{ text: "There is no body to try this status on." }] };
    return { subjects: [subjectOf(walker), subjectOf(walker, [entry.name], `with ${entry.name}`)], notices: [] };
  }
  if (entry.isTemplate && entry.tier === "record") return { subjects: [], notices: [] };
  if (entry.isTemplate) {
    const heirs = descendants(entry);
    const which = heirs.length > MAX_DESCENDANTS ? `${MAX_DESCENDANTS} of the ` : "the ";
    const rest =
      heirs.length > 0 ? `Here: ${which}${counted(heirs.length, "type")} made from it.` : "No type is made from it.";
    const subjects = heirs.slice(0, MAX_DESCENDANTS).map(({ name }) => subjectOf(name));
    return { subjects, notices: [{ text: `\`${entry.name}\` is a template, and is not baked. ${rest}` }] };
  }
  // A record is compared only with a record, and a type with a type.
  const compared = catalogue.find("type", other);
  const isComparable = compared?.isTemplate === false && (compared.tier === "record") === (entry.tier === "record");
  const isPair = other !== entry.name && isComparable;
  const notices = other && !compared ? [{ text: `There is no type \`${other}\` to compare with.` }] : [];
  return { subjects: [entry.name, ...(isPair ? [other] : [])].map((name) => subjectOf(name, statuses)), notices };
}

/** Returns the names of the stances that are not alike in all of `previews`. @param {TypePreview[]} previews */
function changedStances(previews) {
  const outline = (/** @type {Pose | undefined} */ pose) =>
    JSON.stringify([pose?.stance, pose?.pieces.map(({ role, part, mesh }) => [role, part, mesh.min, mesh.max])]);
  const isAlike = (/** @type {Pose} */ pose) =>
    previews.every(({ poses }) => outline(poses.find(({ name }) => name === pose.name)) === outline(pose));
  return new Set(previews.flatMap(({ poses }) => poses.filter((pose) => !isAlike(pose)).map(({ name }) => name)));
}

/**
 * Requests one type's meshes. If it cannot be drawn, adds a notice and returns a preview with no poses.
 * @param {PreviewSubject} subject @param {string} walker @param {Notice[]} notices
 * @returns {Promise<TypePreview>}
 */
async function fetchPreview({ name, statuses }, walker, notices) {
  const preview = await ask("figure", { name, statuses, walker }).catch(asFault);
  if (!("fault" in preview)) return preview;
  notices.push({ text: `\`${name}\` is not drawn: ${preview.fault}`, tone: "warning" });
  return { name, drawn: null, greatest_error: null, max_slope: 0, poses: [] };
}

/**
 * @param {TypePreview} preview @param {string} title @param {Project} project @param {Notice[]} notices
 * @returns {Promise<LineupEntry>}
 */
async function buildLineupEntry({ name, poses, drawn, greatest_error, body }, title, project, notices) {
  const meshes = drawn ? await fetchModelMeshes(drawn, project, notices) : { scale: 1, faults: [] };
  const isAboutThisType = (/** @type {Problem} */ { owner, part }) =>
    owner && part && owner.name + (part.status ? `+${part.status}` : "") === (body?.wears ?? name);
  const faults = [
    ...meshes.faults,
    ...project.problems.problems.filter(isAboutThisType).map((problem) => ({ problem })),
  ];
  const animated = await Promise.all(
    poses.map(({ frame }) => drawn && frame && project.surface(drawn.model, { pose: frame, isLatest: false })),
  );
  const posedMeshes = animated.map((surface) => surface?.mesh);
  return { title, poses, posedMeshes, stepHeight: body?.step_height, greatestError: greatest_error, ...meshes, faults };
}

/**
 * Requests a model's drawn mesh, and each of its nodes that a diagnostic points at.
 * @param {Drawn} drawn @param {Project} project @param {Notice[]} notices Receives any read errors.
 */
async function fetchModelMeshes({ model, scale }, project, notices, isLatest = false) {
  const nodeProblems = project.problems.problems.filter((problem) => problem.node?.model === model);
  const [surface, ...nodes] = await Promise.all([
    project.surface(model, { isLatest }),
    ...nodeProblems.map(({ node }) =>
      project.surface(model, { nodes: node && [node.name, ...node.copies], isLatest: true }),
    ),
  ]);
  if (surface.fault) notices.push({ text: `\`${model}\` is not drawn: ${surface.fault}`, tone: "warning" });
  return {
    scale,
    drawn: surface.mesh,
    faults: nodeProblems.map((problem, index) => ({ problem, mesh: nodes[index].mesh })),
  };
}
