// Sends requests to the server and decodes its responses. The typedefs describe every message.

/** @import { Vec3 } from "./math.js" */
/** @import { Role } from "./palette.js" */

/**
 * @typedef {object} Mesh
 * @property {Float32Array} points
 * @property {Float32Array} normals Empty if every face is flat.
 * @property {Uint32Array} triangles
 * @property {Uint32Array} lines
 * @property {Vec3} min
 * @property {Vec3} max
 *
 * @typedef {object} News Sent after each save. Its counts only grow, until the server is restarted.
 * @property {string} project
 * @property {number} revision Counts the compiler's results.
 * @property {number} good The last revision that had no errors, or 0.
 * @property {number} models Counts the changes to drawn meshes.
 * @property {{ done: number, total: number } | null} generating The models whose collision is being generated.
 *
 * @typedef {"type" | "status" | "scene"} Kind
 * @typedef {[name: string, tier: "body" | "model" | "record", isTemplate: boolean, parents: number[]]} ListedType
 * @typedef {{ types: ListedType[], records: ListedType[] } & Record<"statuses" | "levels" | "scenes", string[]>} Names
 *
 * @typedef {{ role: Role, name: string, part?: string, mesh: Mesh }} Piece Only `part` has a copy's `.001`.
 * @typedef {{ kind: string, size: Vec3, eye_height: number }} Stance
 * @typedef {{ clip: string, time: number }} ClipTime
 * @typedef {{ name: string, pieces: Piece[], stance?: Stance, frame?: ClipTime | null }} Pose A stance, or a whole model.
 * @typedef {{ model: string, scale: number }} Drawn
 * @typedef {{ wears: string, scale: number, speed: number, step_height: number, idle: string[] }} Worn
 * @typedef {{ distance: number, at: Vec3, is_loose: boolean }} GreatestError
 * @typedef {object} TypePreview
 * @property {string} name
 * @property {Drawn | null} drawn
 * @property {GreatestError | null} greatest_error Where generated collision is farthest from the drawn mesh.
 * @property {number} max_slope
 * @property {Pose[]} poses
 * @property {Worn} [body]
 *
 * @typedef {{ change: string, place: string, why: string }} Reason
 * @typedef {{ path: string, value: string, is_derived: boolean, reasons: Reason[] }} Value
 * @typedef {{ place: string, values: Value[], left_out: number, differences_left_out?: number, notes?: string[] }} Values
 *
 * @typedef {{ file: string, line: number, before: string, marked: string, after: string, message: string }} Excerpt
 * @typedef {object} Problem
 * @property {"error" | "warning"} severity
 * @property {string} code
 * @property {string} message
 * @property {Excerpt[]} excerpts
 * @property {string[]} notes
 * @property {string[]} help Lines after the first are text to paste.
 * @property {{ kind: Kind, name: string } | null} owner
 * @property {{ model: string, name: string, copies: string[] }} [node] The node at fault, and its copies that are too.
 * @property {{ name: string, part: string, status: string | null }} [part] The owner's part at fault.
 * @typedef {{ errors: number, warnings: number, problems: Problem[] }} Problems
 */

/**
 * @typedef {{ pieces: Piece[], drawn: Drawn | null }} MeshGroup Groups are numbered in the order in which they arrive.
 * @typedef {{ look: number, rotation: number[], scale: number }} Appearance
 * @typedef {object} BodyState
 * @property {string} own
 * @property {string} wears
 * @property {string[]} statuses
 * @property {string} stance
 * @property {string} mode
 * @property {number} height
 * @property {number} health
 * @property {Vec3} velocity
 * @property {boolean} is_waiting
 * @property {string | null} ground
 * @property {string | null} stopped
 * @property {string | null} help The value that would let it pass what stopped it, and where that is set.
 * @property {Vec3 | null} hook
 * @property {"none" | "flying" | "attached"} rope
 * @property {[left: number, most: number]} breath In seconds.
 * @property {[left: number, most: number] | null} stamina In seconds, if its type sprints.
 * @property {boolean} is_stuck
 * @property {boolean} is_pinned
 * @typedef {{ name: string, at: Vec3, guises: Appearance[], body?: BodyState, is_marker?: true }} RenderObject
 * @typedef {[id: string, object: RenderObject | null][]} Changes A thing that has gone is `null`.
 *
 * @typedef {object} Verdict
 * @property {number} tick
 * @property {number} until
 * @property {number} shown_at When it first failed, or else `until`.
 * @property {boolean} is_reached
 * @property {string} subject
 * @property {string} place
 * @property {string[]} lines
 * @property {string[]} faults
 * @property {string | null} help The value to change, and where it is set.
 * @property {Vec3 | null} at Where its subject was.
 * @property {{ mesh: Mesh } | null} region Where its subject had to be.
 * @typedef {{ name: string, tick: number, from: Vec3, end: Vec3, answer: string, shape: { mesh: Mesh } | null }} Query
 * @typedef {"passes" | "fails" | "has_errors" | "expects_nothing" | "cut_short"} SceneResult
 * @typedef {object} Recording
 * @property {MeshGroup[]} looks
 * @property {Changes[]} frames One for each tick, from 0.
 * @property {number} tick_rate How many ticks make a second.
 * @property {Verdict[]} verdicts
 * @property {Query[]} queries
 * @property {string[]} seats The bodies that can be taken over, likeliest first.
 * @property {string[]} remarks
 * @property {boolean | null} is_passed `null` if it expects nothing, or was cut short before anything went wrong.
 * @property {SceneResult | null} result `null` for a level or a witness.
 *
 * @typedef {{ scene: string, body: string, from: string, is_player: boolean } & Record<"statuses" | "aids", string[]>} ReachSubject
 * @typedef {object} ReachRow
 * @property {string} name The marker. It is empty for a leak or a trap.
 * @property {"yes" | "no" | "undecided" | "leak" | "trap"} answer
 * @property {string} text
 * @property {Vec3 | null} at Where the blocker, leak or trap is.
 * @typedef {{ ground: { mesh: Mesh }, rows: ReachRow[], notes: string[] }} Reach
 *
 * @typedef {Record<"seconds" | "forward" | "right" | "yaw" | "pitch", number> & Record<"jump" | "crouch" | "sprint", boolean>} Input
 * @typedef {{ order: "start", scene: string, seat: string, spare: string }
 *   | { order: "become", body: string }
 *   | { order: "status", status: string, is_on: boolean }
 *   | { order: "rope" | "restart" | "redraw" }} PlaytestCommand
 * @typedef {object} FrameUpdate The answer to one frame's input.
 * @property {boolean} is_fresh Whether to forget all the mesh groups and things that were sent earlier.
 * @property {MeshGroup[]} looks
 * @property {Changes} changes
 * @property {string} driver
 * @property {Vec3} eye
 * @property {number} clearance How far back the camera can be with nothing in its way.
 * @property {number} aim The distance from the eye to what the body looks at.
 * @property {number | null} yaw Set when the body has just been placed, so that the camera can face the same way.
 * @property {number} turn The degrees by which the ground has turned the body, and so must turn the camera.
 * @property {string | null} remark
 */

/**
 * @typedef {object} Requests The parameters and the response of each request.
 * @property {[{}, Names]} catalogue
 * @property {[{}, Problems]} problems
 * @property {[{}, { mesh: Mesh }]} reference
 * @property {[{ name: string, statuses: string[], walker: string }, TypePreview]} figure
 * @property {[{ name: string, statuses?: string[], beside?: string }, Values]} type_values
 * @property {[{ name: string }, Values]} status_values
 * @property {[{ scene: string }, Recording]} recording
 * @property {[{ scene: string }, { result: SceneResult | null }]} scene_result
 * @property {[ReachSubject, Reach]} reach
 * @property {[{ subject: ReachSubject, row: number }, Recording]} witness
 * @property {[{ model: string, node?: string, nodes?: string[], pose?: ClipTime }, { mesh: Mesh }]} surface
 */

const RETRY_MS = 700;

/** The server understood a request, but cannot answer it. The message is meant for the user. */
export class Refusal extends Error {}

/**
 * @template {keyof Requests} Name
 * @param {Name} name
 * @param {Requests[Name][0]} details
 * @returns {Promise<Requests[Name][1]>}
 */
export async function ask(name, details) {
  const response = await fetch("ask", { method: "POST", body: JSON.stringify({ ask: name, ...details }) });
  if (!response.ok) throw new Error(await response.text());
  return decodeResponse(await response.arrayBuffer());
}

/**
 * Decodes what `binary_response.rs` writes, and replaces each mesh index in the JSON by its mesh.
 * @param {ArrayBuffer} bytes
 */
export function decodeResponse(bytes) {
  const [length] = new Uint32Array(bytes, 0, 1);
  const answer = JSON.parse(new TextDecoder().decode(new Uint8Array(bytes, 4, length)));
  if (answer.refusal) throw new Refusal(answer.refusal);

  let offset = 4 + length;
  const layout = { points: Float32Array, normals: Float32Array, triangles: Uint32Array, lines: Uint32Array };
  for (const mesh of answer.meshes) {
    for (const [index, [key, Numbers]] of Object.entries(layout).entries()) {
      mesh[key] = new Numbers(bytes, offset, mesh.lengths[index]);
      offset += mesh[key].byteLength;
    }
  }
  const { meshes, ...rest } = answer;
  if (meshes.length > 0) resolveMeshes(rest, meshes);
  return rest;
}

/**
 * @param {Record<string, any>} value
 * @param {Mesh[]} meshes
 */
function resolveMeshes(value, meshes) {
  for (const inner of Object.values(value)) if (inner instanceof Object) resolveMeshes(inner, meshes);
  if (typeof value.mesh === "number") value.mesh = meshes[value.mesh];
}

/** @param {string} route */
export function connect(route) {
  const socket = new WebSocket(`ws://${location.host}/${route}`);
  socket.binaryType = "arraybuffer";
  return socket;
}

/**
 * Listens for news for as long as the page is open, and reconnects if the server is restarted.
 * @param {(news: News | null) => void} onnews Gets `null` when the server has gone.
 */
export function followNews(onnews) {
  const socket = connect("news");
  socket.onmessage = (event) => onnews(JSON.parse(event.data));
  socket.onclose = () => {
    onnews(null);
    setTimeout(() => followNews(onnews), RETRY_MS);
  };
}
