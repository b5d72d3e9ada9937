// A picture's regions as triangles. The picture's points are the solid vertices and its segments
// the walls. Every other edge has a free vertex at one end at least, so the free vertices of a
// region are connected, however narrow it is: a route never fails for lack of resolution.

import { distance } from './plane.js';
import { GRAIN, gapOf, lattice, pointsOf, roomAt } from './picture.js';
import { Triangulation } from './triangulation.js';

/** @import {Picture} from './picture.js' */
/** @import {Point} from './plane.js' */

/**
 * A number for the edge between two vertices, the same from either end.
 * @param {number} u @param {number} v
 */
export function edgeKey(u, v) {
  return Math.min(u, v) * 2 ** 20 + Math.max(u, v);
}

/**
 * Points just inside the sides of the board, which keep the triangles there from being slivers.
 * @param {Picture} picture @param {number} spacing
 */
function fence({ width, height }, spacing) {
  const inset = 0.25;
  const points = [];
  for (let x = spacing; x < width - 1; x += spacing) {
    points.push({ x, y: inset }, { x, y: height - inset });
  }
  for (let y = spacing; y < height - 1; y += spacing) {
    points.push({ x: inset, y }, { x: width - inset, y });
  }
  return points;
}

export class Mesh {
  /** @param {Picture} picture its node i becomes vertex i */
  constructor(picture) {
    const gap = gapOf(picture);
    const solid = [...pointsOf(picture), ...fence(picture, gap)];
    const open = lattice(picture, 0.7 * gap).filter((p) => roomAt(picture, p, gap) > 0.3 * gap);
    const whole = [...solid, ...open].map(({ x, y }) => ({
      x: Math.round(x * GRAIN),
      y: Math.round(y * GRAIN),
    }));
    this.gap = gap;
    this.triangles = new Triangulation(whole, picture.width * GRAIN, picture.height * GRAIN);
    /** @param {number} v */
    this.isFree = (v) => (v >= solid.length && v < whole.length) || v >= whole.length + 4;

    let next = picture.nodes.length;
    /** The vertices along each dart, both nodes included. */
    this.darts = picture.edges.flatMap((edge) => {
      const path = [edge.from, ...edge.points.map(() => next++), edge.to];
      return [path, [...path].reverse()];
    });
    /** @type {Set<number>} */
    this.walls = new Set();
    for (const path of this.darts) {
      for (let i = 1; i < path.length; i++) {
        this.triangles.force(path[i - 1], path[i]);
        this.walls.add(edgeKey(path[i - 1], path[i]));
      }
    }
    this.#splitChords();

    /** @type {Point[]} */
    this.points = this.triangles.points.map(({ x, y }) => ({ x: x / GRAIN, y: y / GRAIN }));
    this.room = this.points.map((p, v) => (this.isFree(v) ? roomAt(picture, p, gap) : gap));
  }

  /** @param {number} v */
  neighbours(v) {
    return [...this.triangles.fans[v].keys()];
  }

  /**
   * The length of an edge, weighted so that cheap paths keep to open ground.
   * @param {number} u @param {number} v
   */
  cost(u, v) {
    const squeeze = (0.5 * this.gap) / Math.min(this.room[u], this.room[v]);
    return distance(this.points[u], this.points[v]) * (1 + squeeze ** 2);
  }

  /**
   * Having come along the wall u -> v, turns clockwise around v to the next wall. Returns the
   * neighbours of v that it passes, and that wall's far end.
   * @param {number} u @param {number} v @param {Set<number>} walls
   */
  sweep(u, v, walls) {
    const passed = [];
    let onward = this.triangles.apex(u, v);
    for (; !walls.has(edgeKey(v, onward)); onward = this.triangles.apex(onward, v)) {
      passed.push(onward);
    }
    return { passed, onward };
  }

  #splitChords() {
    const { fans } = this.triangles;
    for (const u of [...fans.keys()].filter((vertex) => !this.isFree(vertex))) {
      for (const v of this.neighbours(u)) {
        const inner = fans[v].has(u) && !this.walls.has(edgeKey(u, v));
        if (inner && !this.isFree(v)) this.triangles.split(u, v);
      }
    }
  }
}
