// Points and segments. The y axis points down, and "left" means left as seen on the screen.

/** @import {Grid} from './grid.js' */

/** @typedef {{x: number, y: number}} Point */

/**
 * Twice the area of a triangle: positive if a, b, c turn left.
 * @param {Point} a @param {Point} b @param {Point} c
 */
export function turn(a, b, c) {
  return (b.y - a.y) * (c.x - a.x) - (b.x - a.x) * (c.y - a.y);
}

/** @param {Point} a @param {Point} b */
export function distance(a, b) {
  return Math.sqrt((a.x - b.x) ** 2 + (a.y - b.y) ** 2);
}

/** @param {Point} a @param {Point} b @param {number} share @returns {Point} */
export function between(a, b, share) {
  return { x: a.x + (b.x - a.x) * share, y: a.y + (b.y - a.y) * share };
}

/**
 * Where the segment from a to b comes nearest to p: 0 at a, 1 at b.
 * @param {Point} p @param {Point} a @param {Point} b
 */
export function nearestShare(p, a, b) {
  const dx = b.x - a.x;
  const dy = b.y - a.y;
  const share = ((p.x - a.x) * dx + (p.y - a.y) * dy) / (dx * dx + dy * dy);
  return share > 0 ? Math.min(share, 1) : 0;
}

/** @param {Point} p @param {Point} a @param {Point} b */
export function distanceToSegment(p, a, b) {
  return distance(p, between(a, b, nearestShare(p, a, b)));
}

/**
 * Whether the segments ab and cd cross at a point inside both.
 * @param {Point} a @param {Point} b @param {Point} c @param {Point} d
 */
export function cross(a, b, c, d) {
  return turn(a, b, c) * turn(a, b, d) < 0 && turn(c, d, a) * turn(c, d, b) < 0;
}

/** @param {Point[]} line */
export function length(line) {
  let sum = 0;
  for (let i = 1; i < line.length; i++) sum += distance(line[i - 1], line[i]);
  return sum;
}

/**
 * Positive for a polygon that has its inside on the left.
 * @param {Point[]} polygon
 */
export function area(polygon) {
  let sum = 0;
  for (let i = 2; i < polygon.length; i++) sum += turn(polygon[0], polygon[i - 1], polygon[i]);
  return sum / 2;
}

/** @param {Point[]} polygon @param {Point} p */
export function contains(polygon, p) {
  let inside = false;
  let a = polygon[polygon.length - 1];
  for (const b of polygon) {
    if (a.y > p.y !== b.y > p.y && turn(a, b, p) > 0 === b.y > a.y) inside = !inside;
    a = b;
  }
  return inside;
}

/**
 * Whether the line a, b, c may become a, c: on the way it would sweep over no obstacle, and it
 * would come within `margin` of none that it is not already as close to. If the obstacles are all
 * the points of a picture, the change keeps its topology.
 * @param {Point} a @param {Point} b @param {Point} c
 * @param {Grid<Point>} obstacles a, b and c themselves may be among them
 * @param {number} margin
 */
export function canCutCorner(a, b, c, obstacles, margin) {
  const side = Math.sign(turn(a, b, c));
  for (const p of obstacles.around([a, b, c], margin)) {
    if (p === a || p === b || p === c) continue;
    if (side * turn(a, b, p) > 0 && side * turn(b, c, p) > 0 && side * turn(c, a, p) > 0) {
      return false;
    }
    const before = Math.min(distanceToSegment(p, a, b), distanceToSegment(p, b, c), margin);
    if (distanceToSegment(p, a, c) < before * 0.999) return false;
  }
  return true;
}

/**
 * The same line with no segment longer than `step`, and the same objects for its points.
 * @param {Point[]} line @param {number} step
 */
export function subdivide(line, step) {
  const points = [line[0]];
  for (let i = 1; i < line.length; i++) {
    const pieces = Math.ceil(distance(line[i - 1], line[i]) / step);
    for (let k = 1; k < pieces; k++) points.push(between(line[i - 1], line[i], k / pieces));
    points.push(line[i]);
  }
  return points;
}

/**
 * The item with the least cost, the first of equals.
 * @template T @param {T[]} items not empty @param {(item: T) => number} cost
 */
export function least(items, cost) {
  const costs = items.map(cost);
  return items[costs.reduce((best, value, i) => (value < costs[best] ? i : best), 0)];
}
