// Draws placed meshes with WebGL 2.

import { matrix, plus } from "./math.js";
import { channels, STYLES } from "./palette.js";
import { GRID, SURFACE } from "./shaders.js";

/** @import { Camera } from "./camera.js" */
/** @import { Placement } from "./math.js" */
/** @import { Role } from "./palette.js" */
/** @import { Mesh } from "./protocol.js" */

/**
 * @typedef {Placement & { mesh: Mesh, role: Role, part?: string }} Item `part` is the name of the part that it shows.
 * @typedef {{ vertices: WebGLVertexArrayObject, buffers: WebGLBuffer[] }} GpuMesh
 */

/** The depth bias, as a fraction of the distance from the eye. It is worth a couple of pixels. */
const DEPTH_BIAS = 0.0015;

class Program {
  /** @param {WebGL2RenderingContext} gl @param {{ vertex: string, fragment: string }} sources */
  constructor(gl, { vertex, fragment }) {
    this.gl = gl;
    this.handle = gl.createProgram();
    /** @type {Record<string, WebGLUniformLocation | null>} */
    this.uniforms = {};
    this.#attach(gl.VERTEX_SHADER, vertex);
    this.#attach(gl.FRAGMENT_SHADER, fragment);
    gl.linkProgram(this.handle);
    if (!gl.getProgramParameter(this.handle, gl.LINK_STATUS)) {
      throw new Error(`the shaders do not link: ${gl.getProgramInfoLog(this.handle)}`);
    }
  }

  /** @param {number} type @param {string} source */
  #attach(type, source) {
    const shader = /** @type {WebGLShader} */ (this.gl.createShader(type));
    this.gl.shaderSource(shader, source);
    this.gl.compileShader(shader);
    this.gl.attachShader(this.handle, shader);
  }

  /** Makes this the current program, with these uniforms. @param {Record<string, boolean | number | number[]>} values */
  use(values) {
    const { gl } = this;
    gl.useProgram(this.handle);
    for (const [name, value] of Object.entries(values)) {
      this.uniforms[name] ??= gl.getUniformLocation(this.handle, name);
      const location = this.uniforms[name];
      if (!Array.isArray(value)) gl.uniform1f(location, Number(value));
      else if (value.length === 3) gl.uniform3fv(location, value);
      else if (value.length === 4) gl.uniform4fv(location, value);
      else gl.uniformMatrix4fv(location, false, value);
    }
  }
}

export class Renderer {
  /** @type {Map<Mesh, GpuMesh>} */
  #uploads = new Map();
  #isDark = false;

  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    this.gl = gl;
    this.surface = new Program(gl, SURFACE);
    this.grid = new Program(gl, GRID);
    gl.enable(gl.DEPTH_TEST);
    gl.enable(gl.BLEND);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
    gl.vertexAttrib3f(1, 0, 0, 0);
  }

  /**
   * @param {Item[]} items
   * @param {Camera} camera
   * @param {{ isDark: boolean, hasGrid: boolean }} options
   */
  paint(items, camera, { isDark, hasGrid }) {
    const { gl } = this;
    const { eye, projection, target } = camera;
    this.#isDark = isDark;
    this.#freeUnused(items);
    const eyeRelative = items.map((item) => ({ ...item, at: plus(item.at, eye, -1) }));
    const { opaque = [], translucent = [] } = Object.groupBy(eyeRelative, (item) =>
      "fill" in STYLES[item.role] ? "translucent" : "opaque",
    );

    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    gl.depthMask(true);
    gl.depthFunc(gl.LEQUAL);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    this.surface.use({ projection, eye, dotSize: 4 * devicePixelRatio });
    for (const item of opaque) this.#draw(item, 1);

    gl.depthMask(false);
    if (hasGrid) {
      const colour = isDark ? [0.62, 0.68, 0.8, 0.42] : [0.25, 0.31, 0.42, 0.48];
      this.grid.use({ projection, eye, target, colour, reach: 4 + 1.2 * camera.distance });
      gl.bindVertexArray(null);
      gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
    }
    for (const item of translucent) this.#draw(item, 1);
    gl.depthFunc(gl.GREATER);
    for (const item of translucent.filter((item) => STYLES[item.role].occludedOpacity))
      this.#draw(item, STYLES[item.role].occludedOpacity ?? 0);
  }

  /** @param {Item} item @param {number} strength */
  #draw(item, strength) {
    const { gl, surface } = this;
    const { triangles, lines, points } = item.mesh;
    const {
      colours,
      fill = 1,
      outline = 0,
      hasGridLines = false,
      isDotted = false,
      losesDepthTies = false,
    } = STYLES[item.role];
    const colour = channels(colours[Number(this.#isDark)]);
    gl.bindVertexArray(this.#upload(item.mesh).vertices);

    const depth = fill === 1 ? 1 : losesDepthTies ? 1 + DEPTH_BIAS : 1 - DEPTH_BIAS;
    surface.use({
      placement: matrix(item),
      colour: [...colour, fill * strength],
      depth,
      isFace: true,
      hasGridLines,
      isDot: false,
    });
    gl.drawElements(gl.TRIANGLES, triangles.length, gl.UNSIGNED_INT, 0);

    const shade = fill < 1 ? 1 : this.#isDark ? 1.75 : 0.55;
    const lineColour = [...colour.map((channel) => channel * shade), outline * strength];
    surface.use({ colour: lineColour, depth: losesDepthTies ? depth : 1 - DEPTH_BIAS, isFace: false });
    gl.drawElements(gl.LINES, lines.length, gl.UNSIGNED_INT, triangles.byteLength);
    if (isDotted) {
      surface.use({ isDot: true });
      gl.drawArrays(gl.POINTS, 0, points.length / 3);
    }
  }

  /** @param {Mesh} mesh */
  #upload(mesh) {
    const known = this.#uploads.get(mesh);
    if (known) return known;
    const { gl } = this;
    const upload = { vertices: gl.createVertexArray(), buffers: [0, 1, 2].map(() => gl.createBuffer()) };
    gl.bindVertexArray(upload.vertices);
    for (const [location, numbers] of [mesh.points, mesh.normals].entries()) {
      if (numbers.length === 0) continue;
      gl.bindBuffer(gl.ARRAY_BUFFER, upload.buffers[location]);
      gl.bufferData(gl.ARRAY_BUFFER, numbers, gl.STATIC_DRAW);
      gl.enableVertexAttribArray(location);
      gl.vertexAttribPointer(location, 3, gl.FLOAT, false, 0, 0);
    }
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, upload.buffers[2]);
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, mesh.triangles.byteLength + mesh.lines.byteLength, gl.STATIC_DRAW);
    gl.bufferSubData(gl.ELEMENT_ARRAY_BUFFER, 0, mesh.triangles);
    gl.bufferSubData(gl.ELEMENT_ARRAY_BUFFER, mesh.triangles.byteLength, mesh.lines);
    this.#uploads.set(mesh, upload);
    return upload;
  }

  /** @param {Item[]} items */
  #freeUnused(items) {
    const wanted = new Set(items.map((item) => item.mesh));
    for (const [mesh, { vertices, buffers }] of this.#uploads) {
      if (wanted.has(mesh)) continue;
      this.gl.deleteVertexArray(vertices);
      for (const buffer of buffers) this.gl.deleteBuffer(buffer);
      this.#uploads.delete(mesh);
    }
  }
}
