// The colours and drawing style of each mesh role, and the role's name in the legend.

/**
 * @typedef {object} DrawStyle
 * @property {string} name The name in the legend. Roles with the same name are switched on and off together.
 * @property {[light: string, dark: string]} colours
 * @property {number} [fill] Makes it translucent: a face has this opacity seen head on, and more at the rim.
 * @property {number} [occludedOpacity] The fraction of its opacity that it keeps behind something opaque.
 * @property {boolean} [losesDepthTies] Whether it is drawn behind a face that it coincides with.
 * @property {number} [outline] The opacity of its lines.
 * @property {boolean} [hasGridLines] Whether the metre grid is drawn on its faces.
 * @property {boolean} [isDotted] Whether its points are drawn.
 */

/** The styles, in the order in which the legend lists them. @satisfies {Record<string, DrawStyle>} */
const ROLES = {
  stance: { name: "Shape", colours: ["#2f7df0", "#4d9aff"], fill: 0.09, outline: 0.8 },
  mover: { name: "Shape", colours: ["#2f7df0", "#4d9aff"], fill: 0.14, outline: 0.9, occludedOpacity: 0.45 },
  hit: { name: "Hit parts", colours: ["#f2b544", "#e0a63a"], outline: 0.25 },
  weak: { name: "Weak spots", colours: ["#f0703c", "#f0703c"], outline: 0.25 },
  solid: { name: "Solids", colours: ["#b1abe6", "#7c75c0"], outline: 0.9 },
  level: { name: "Level", colours: ["#d9dcea", "#515772"], outline: 0.9, hasGridLines: true },
  clip: { name: "See-through", colours: ["#7d84a3", "#a3aac9"], fill: 0.05, outline: 0.6 },
  prop: { name: "Props", colours: ["#b1abe6", "#7c75c0"], outline: 0.9 },
  generated: { name: "Generated", colours: ["#6a5be0", "#a79df5"], fill: 0.1, outline: 0.9, occludedOpacity: 0.2 },
  source: { name: "Drawn mesh", colours: ["#c9ced8", "#69738a"], outline: 0.3, losesDepthTies: true },
  error: { name: "Greatest error", colours: ["#c2188f", "#ff7ad1"], fill: 0.7, outline: 1, occludedOpacity: 0.7 },
  walkable: { name: "Can stand", colours: ["#35c49a", "#25b088"], outline: 0.6 },
  steep: { name: "Too steep", colours: ["#f58a3c", "#ea7a2c"], outline: 0.6 },
  passable: { name: "Passable", colours: ["#17a2b8", "#45c6db"], fill: 0.06, outline: 0.6 },
  liquid: { name: "Liquid", colours: ["#0f9bd7", "#35b6ee"], fill: 0.14, outline: 0.7 },
  ladder: { name: "Ladder", colours: ["#b97a14", "#e2a63e"], fill: 0.12, outline: 0.9 },
  portal: { name: "Portal", colours: ["#b338d6", "#d57bf0"], fill: 0.14, outline: 0.9 },
  drawn: {
    name: "Drawn mesh",
    colours: ["#5d6879", "#dfe6f2"],
    fill: 0.12,
    outline: 0.45,
    occludedOpacity: 0.15,
    losesDepthTies: true,
  },
  scenery: { name: "Drawn mesh", colours: ["#5d6879", "#dfe6f2"], fill: 0.12, outline: 0.45, losesDepthTies: true },
  step: { name: "Step height", colours: ["#0f9d68", "#3fd69a"], fill: 0.12, outline: 1 },
  eye: { name: "Eye height", colours: ["#39424f", "#d5dbe5"], fill: 0, outline: 0.9 },
  reference: { name: "1.8 m", colours: ["#c3cad5", "#5a6474"] },
  rope: { name: "Rope", colours: ["#39424f", "#d5dbe5"], fill: 0, outline: 1, occludedOpacity: 0.4 },
  trace: {
    name: "Trace",
    colours: ["#1560d4", "#8dbfff"],
    fill: 0,
    outline: 0.85,
    occludedOpacity: 0.35,
    isDotted: true,
  },
  query: { name: "Queries", colours: ["#c2188f", "#ff7ad1"], fill: 0.12, outline: 1, occludedOpacity: 0.4 },
  reachable: { name: "Reachable", colours: ["#0c9a4c", "#3fd67f"], fill: 0.45, occludedOpacity: 0.15 },
  blocker: { name: "Blockers", colours: ["#e8173c", "#ff4060"], fill: 0.6, occludedOpacity: 0.7, outline: 1 },
  met: { name: "Met", colours: ["#0c9a4c", "#3fd67f"], fill: 0.12, outline: 1, occludedOpacity: 0.4 },
  unmet: { name: "Unmet", colours: ["#e8173c", "#ff4060"], fill: 0.14, outline: 1, occludedOpacity: 0.5 },
  culprit: { name: "At fault", colours: ["#e8173c", "#ff4060"], fill: 0.3, occludedOpacity: 0.6, outline: 1 },
  pointed: { name: "", colours: ["#1560d4", "#ffffff"], fill: 0.3, occludedOpacity: 0.6, outline: 1 },
};

/** @typedef {keyof typeof ROLES} Role */

/** @type {Record<Role, DrawStyle>} */
export const STYLES = ROLES;

/** @param {string} colour In the form `#rrggbb`. */
export function channels(colour) {
  return [1, 3, 5].map((at) => Number.parseInt(colour.slice(at, at + 2), 16) / 255);
}
