// Lays out types in a row, each in all of its stances, with a human figure beside them for scale.

import { formatNumber, metres } from "./format.js";
import { arrow, diamond, rectangle } from "./gizmos.js";
import { boundsOfItems, centre, ORIGIN, plus } from "./math.js";

/** @import { Label } from "./labels.js" */
/** @import { Vec3 } from "./math.js" */
/** @import { GreatestError, Mesh, Pose, Problem, Stance } from "./protocol.js" */
/** @import { Item } from "./renderer.js" */
/** @import { Picture } from "./viewport.js" */

/**
 * @typedef {object} LineupEntry
 * @property {string} title
 * @property {Pose[]} poses
 * @property {number} scale The scale of the meshes that come from its model file.
 * @property {number} [stepHeight]
 * @property {Mesh} [drawn]
 * @property {(Mesh | undefined)[]} [posedMeshes] For each pose that comes from a clip, the drawn mesh in that frame.
 * @property {GreatestError | null} [greatestError]
 * @property {{ problem: Problem, mesh?: Mesh }[]} faults Each either names a part or brings a mesh.
 */

/**
 * The first pose stays on the origin, so that a model's coordinates can be read off the grid.
 * @param {LineupEntry[]} entries
 * @param {Mesh | undefined} reference
 * @returns {Picture}
 */
export function lineUp(entries, reference) {
  const layouts = entries.flatMap((entry) =>
    entry.poses.map((pose, index) => layOutPose(entry, pose, index, entries.length > 1)),
  );
  const gap = Math.max(0.5, ...layouts.map(({ box }) => 0.12 * (box.max[0] - box.min[0])));
  /** @type {Picture} */
  const picture = { items: [], labels: [], hasGrid: true };
  /** @type {Label[]} */
  const minorLabels = [];
  let edge = layouts[0]?.box.min[0];
  for (const [index, { items, caption, notes, box, isFirst }] of layouts.entries()) {
    if (index > 0) edge += isFirst && layouts.length > entries.length ? 2 * gap : gap;
    /** @type {Vec3} */
    const shift = [edge - box.min[0], 0, 0];
    /** @template {{ at: Vec3 }} Placed @param {Placed} placed */
    const moved = (placed) => ({ ...placed, at: plus(placed.at, shift) });
    picture.items.push(...items.map(moved));
    picture.labels.push(...notes.filter((note) => note.tone).map(moved), moved(caption));
    minorLabels.push(...notes.filter((note) => !note.tone).map(moved));
    edge += box.max[0] - box.min[0];
  }
  if (reference && layouts.length > 0) {
    const { min, max } = layouts[0].box;
    // Beside a deep model, the human figure stands at the near corner, where nothing hides it.
    const x = min[0] - 0.5 - reference.max[0];
    const z = max[2] > 3 ? max[2] + 0.5 : 0;
    picture.items.push({ role: "reference", mesh: reference, at: [x, 0, z] });
    minorLabels.unshift({ at: [x, reference.max[1], z], text: "1.8 m", side: "above", role: "reference" });
  }
  picture.labels.push(...minorLabels);
  return picture;
}

/**
 * Lays out one pose at the origin. The measurements are shown only with a type's first pose. So is the drawn mesh,
 * unless a clip poses it.
 * @param {LineupEntry} entry
 * @param {Pose} pose
 * @param {number} index
 * @param {boolean} hasOtherTypes
 */
function layOutPose(entry, pose, index, hasOtherTypes) {
  const { title, poses, scale, stepHeight, drawn, posedMeshes, greatestError, faults } = entry;
  const isFirst = index === 0;
  /** @type {Item[]} */
  const items = pose.pieces.map((piece) => ({ ...piece, at: ORIGIN }));
  /** @type {Label[]} */
  const notes = [];
  const solid = boundsOfItems(items);
  // With generated hulls, the mesh is opaque and the hulls are translucent, since a translucent mesh would be lost
  // among their faces.
  const role = items.some((item) => item.role === "generated") ? "source" : "drawn";
  const shown = posedMeshes?.[index] ?? (isFirst ? drawn : undefined);
  if (shown?.points.length) items.push({ role, mesh: shown, at: ORIGIN, scale });
  if (isFirst && greatestError) {
    const { at, distance, is_loose } = greatestError;
    const size = 0.015 * Math.hypot(...plus(solid.max, solid.min, -1));
    items.push({ role: "error", mesh: diamond(), at, scale: size });
    const text = metres(Number(distance.toFixed(3)));
    notes.push({
      at,
      title: "greatest error",
      text,
      side: "right",
      role: "error",
      tone: is_loose ? "warning" : "good",
    });
  }

  for (const { problem, mesh } of faults) {
    const parts = items.filter((item) => item.part && item.part === problem.part?.part);
    /** @type {Item[]} */
    const culprits = (mesh?.points.length && isFirst ? [{ mesh, at: ORIGIN, scale }] : parts).map((item) => ({
      ...item,
      role: "culprit",
    }));
    if (culprits.length === 0) continue;
    items.push(...culprits);
    const name = problem.part?.part ?? problem.node?.name;
    const at = centre(boundsOfItems(culprits));
    if (isFirst)
      notes.push({ at, title: name, text: problem.code, side: "right", role: "culprit", tone: problem.severity });
  }

  if (pose.stance && stepHeight !== undefined) {
    const { size, eye_height } = pose.stance;
    const [x, z] = [size[0], size[2]].map((length) => length / 2 + 0.1 * Math.min(size[0], size[2]));
    items.push({ role: "step", mesh: rectangle(x, stepHeight, z), at: ORIGIN });
    items.push({ role: "eye", mesh: arrow(eye_height, size[2] / 2 + 0.25 * size[1]), at: ORIGIN });
    if (isFirst) notes.push({ at: [0, 0, z], text: `step ${metres(stepHeight)}`, side: "below", role: "step" });
  }

  const box = boundsOfItems(items);
  const names = [
    (hasOtherTypes && isFirst) || !pose.name ? title : "",
    poses.length > 1 || !hasOtherTypes ? pose.name : "",
  ];
  const size = pose.pieces.length > 0 ? formatSize(plus(solid.max, solid.min, -1)) : "";
  /** @type {Label} */
  const caption = {
    at: [pose.stance ? 0 : centre(box)[0], box.max[1], -box.min[2] > box.max[1] || !pose.stance ? box.min[2] : 0],
    title: names.filter(Boolean).join(" · "),
    text: pose.stance ? describe(pose.stance) : size && `${drawn ? "collision " : ""}${size}`,
    side: "above",
  };
  return { items, caption, notes, box, isFirst };
}

/** @param {Stance} stance */
function describe({ kind, size }) {
  if (kind === "box") return formatSize(size);
  return `${kind === "sphere" ? "" : `${metres(size[1])}, `}r ${metres(size[0] / 2)}`;
}

/** @param {Vec3} size */
function formatSize(size) {
  return `${size.map((length) => formatNumber(Number(length.toFixed(4)))).join(" × ")} m`;
}
