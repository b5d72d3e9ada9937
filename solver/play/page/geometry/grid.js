// Finds the points in a box without looking at them all.

/** @import {Point} from './plane.js' */

/** In board units. */
const CELL = 32;

/** @template {Point} T */
export class Grid {
  /** @type {T[][][]} by row and column */
  #cells = [];

  /** @param {T[]} points on the board; they must not move while the grid is in use */
  constructor(points) {
    for (const point of points) this.add(point);
  }

  /** @param {T} point */
  add(point) {
    const row = (this.#cells[Math.floor(point.y / CELL)] ??= []);
    (row[Math.floor(point.x / CELL)] ??= []).push(point);
  }

  /**
   * The points in the box around some corners, widened by a margin.
   * @param {Point[]} corners @param {number} margin
   */
  around(corners, margin) {
    let [left, right, top, bottom] = [Infinity, 0, Infinity, 0];
    for (const { x, y } of corners) {
      left = Math.min(left, Math.max(0, x - margin));
      right = Math.max(right, x + margin);
      top = Math.min(top, Math.max(0, y - margin));
      bottom = Math.max(bottom, y + margin);
    }
    const found = [];
    for (let row = Math.floor(top / CELL); row * CELL <= bottom; row++) {
      for (let column = Math.floor(left / CELL); column * CELL <= right; column++) {
        for (const p of this.#cells[row]?.[column] ?? []) {
          if (p.x >= left && p.x <= right && p.y >= top && p.y <= bottom) found.push(p);
        }
      }
    }
    return found;
  }
}
