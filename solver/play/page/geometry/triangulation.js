// A Delaunay triangulation into which edges can be forced. Each triangle is kept as three entries
// "left of u -> v lies w", after Cheng, Dey and Shewchuk, Delaunay Mesh Generation, chapter 3.

import { between, cross, turn } from './plane.js';

/** @import {Point} from './plane.js' */

/**
 * Whether d is clearly inside the circle through a, b and c, which turn left. Rounding here can
 * only cost the triangles some shape.
 * @param {Point} a @param {Point} b @param {Point} c @param {Point} d
 */
function inCircle(a, b, c, d) {
  const lift = (/** @type {Point} */ p) => (p.x - d.x) ** 2 + (p.y - d.y) ** 2;
  const first = lift(a) * turn(b, c, d);
  const second = lift(b) * turn(c, a, d);
  const third = lift(c) * turn(a, b, d);
  return first + second + third > 1e-12 * (Math.abs(first) + Math.abs(second) + Math.abs(third));
}

export class Triangulation {
  /**
   * Coordinates must be distinct whole numbers below 2^25, which makes `turn` exact.
   * @param {Point[]} points strictly inside the rectangle; its corners become four more vertices
   * @param {number} width @param {number} height
   */
  constructor(points, width, height) {
    const n = points.length;
    const frame = [
      [0, 0],
      [0, height],
      [width, height],
      [width, 0],
    ];
    /** @type {Point[]} */
    this.points = [...points, ...frame.map(([x, y]) => ({ x, y }))];
    /** @type {Map<number, number>[]} for each vertex, its neighbours and the vertex to their left */
    this.fans = this.points.map(() => new Map());
    this.#add(n, n + 1, n + 2);
    this.#add(n, n + 2, n + 3);
    for (let p = 0; p < n; p++) this.#insert(p, p ? p - 1 : n);
  }

  /**
   * The third vertex of the triangle to the left of u -> v, or -1 if there is none.
   * @param {number} u @param {number} v
   */
  apex(u, v) {
    return this.fans[u].get(v) ?? -1;
  }

  /**
   * Makes ab an edge, by flipping the edges that cross it (Sloan, 1993). It must pass through no
   * vertex and cross no edge that was forced before.
   * @param {number} a @param {number} b
   */
  force(a, b) {
    const { points } = this;
    const queue = this.#edgesAcross(a, b);
    for (const [u, v] of queue) {
      const [left, right] = [this.apex(u, v), this.apex(v, u)];
      if (!cross(points[u], points[v], points[left], points[right])) {
        queue.push([u, v]);
        continue;
      }
      this.#remove(u, v, left);
      this.#remove(v, u, right);
      this.#add(left, u, right);
      this.#add(right, v, left);
      if (cross(points[a], points[b], points[left], points[right])) queue.push([left, right]);
    }
  }

  /**
   * Puts a vertex in the middle of an inner edge. No edge may be forced afterwards.
   * @param {number} u @param {number} v
   */
  split(u, v) {
    const middle = this.points.push(between(this.points[u], this.points[v], 0.5)) - 1;
    this.fans.push(new Map());
    for (const [a, b] of [
      [u, v],
      [v, u],
    ]) {
      const c = this.apex(a, b);
      this.#remove(a, b, c);
      this.#add(a, middle, c);
      this.#add(middle, b, c);
    }
  }

  /** @param {number} u @param {number} v @param {number} w */
  #add(u, v, w) {
    this.fans[u].set(v, w);
    this.fans[v].set(w, u);
    this.fans[w].set(u, v);
  }

  /** @param {number} u @param {number} v @param {number} w */
  #remove(u, v, w) {
    this.fans[u].delete(v);
    this.fans[v].delete(w);
    this.fans[w].delete(u);
  }

  /** @param {number} u @param {number} v @param {number} w */
  #turn(u, v, w) {
    return turn(this.points[u], this.points[v], this.points[w]);
  }

  /** @param {number} p @param {number} near a vertex from which to walk to p's triangle */
  #insert(p, near) {
    let u = near;
    let [[v, w]] = this.fans[u];
    for (;;) {
      if (this.#turn(u, v, p) < 0) [u, v] = [v, u];
      else if (this.#turn(v, w, p) < 0) u = w;
      else if (this.#turn(w, u, p) < 0) v = w;
      else break;
      w = this.apex(u, v);
    }
    this.#remove(u, v, w);
    this.#dig(p, u, v);
    this.#dig(p, v, w);
    this.#dig(p, w, u);
  }

  /** @param {number} p @param {number} u @param {number} v a side of the hole around p */
  #dig(p, u, v) {
    const { points } = this;
    const w = this.apex(v, u);
    const flat = this.#turn(p, u, v) <= 0;
    if (w >= 0 && (flat || inCircle(points[p], points[u], points[v], points[w]))) {
      this.#remove(v, u, w);
      this.#dig(p, u, w);
      this.#dig(p, w, v);
    } else {
      this.#add(p, u, v);
    }
  }

  /** @param {number} a @param {number} b @returns {[number, number][]} */
  #edgesAcross(a, b) {
    if (this.fans[a].has(b)) return [];
    const { points } = this;
    let edge = [...this.fans[a]].find(([u, v]) =>
      cross(points[a], points[b], points[u], points[v]),
    );
    if (!edge) throw new Error('two curves of the picture touch');
    const edges = [edge];
    for (let w = this.apex(edge[1], edge[0]); w !== b; w = this.apex(edge[1], edge[0])) {
      if (w < 0 || this.#turn(a, b, w) === 0) throw new Error('two curves of the picture touch');
      edge = this.#turn(a, b, w) > 0 ? [edge[0], w] : [w, edge[1]];
      edges.push(edge);
    }
    return edges;
  }
}
