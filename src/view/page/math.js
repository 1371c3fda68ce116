// Vectors, boxes and column-major matrices. Y is up, and yaw 0 faces +Z.

/**
 * @typedef {[number, number, number]} Vec3
 * @typedef {{ min: Vec3, max: Vec3 }} Box
 * @typedef {{ at: Vec3, rotation?: number[], scale?: number }} Placement `rotation` is a unit quaternion.
 */

/** @type {Vec3} */
export const ORIGIN = [0, 0, 0];

/** @param {(axis: number) => number} along @returns {Vec3} */
const vector = (along) => [along(0), along(1), along(2)];

/** `a + b × factor`. @param {Vec3} a @param {Vec3} b */
export const plus = (a, b, factor = 1) => vector((axis) => a[axis] + b[axis] * factor);

/** @param {Vec3} a @param {Vec3} b */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/** @param {Vec3} a @param {Vec3} b @param {number} fraction */
const lerp = (a, b, fraction) => plus(a, plus(b, a, -1), fraction);

/** @param {number} value @param {number} least @param {number} most */
export const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

/** @param {Box} box */
export const centre = ({ min, max }) => lerp(min, max, 0.5);

/** @param {Box} box */
export function corners({ min, max }) {
  return Array.from({ length: 8 }, (_, corner) => vector((axis) => ((corner >> axis) & 1 ? max : min)[axis]));
}

/** @param {Vec3[]} points @returns {Box} */
export function boundsOfPoints(points) {
  const first = points[0] ?? [0, 0, 0];
  return {
    min: vector((axis) => points.reduce((least, point) => Math.min(least, point[axis]), first[axis])),
    max: vector((axis) => points.reduce((most, point) => Math.max(most, point[axis]), first[axis])),
  };
}

/** Returns the bounding box of meshes that have been placed. @param {(Placement & { mesh: Box })[]} items */
export function boundsOfItems(items) {
  return boundsOfPoints(items.flatMap((item) => corners(item.mesh).map((corner) => transform(matrix(item), corner))));
}

/** @param {Placement} placement */
export function matrix({ at, rotation: [x, y, z, w] = [0, 0, 0, 1], scale = 1 }) {
  const axes = [
    [1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w), 0],
    [2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w), 0],
    [2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y), 0],
  ];
  return [...axes.flat().map((number) => number * scale), ...at, 1];
}

/** @param {number[]} by @param {Vec3} point */
function transform(by, [x, y, z]) {
  return vector((row) => by[row] * x + by[4 + row] * y + by[8 + row] * z + by[12 + row]);
}
