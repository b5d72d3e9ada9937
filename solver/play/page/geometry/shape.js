// Polylines as smooth SVG paths. Each corner becomes a parabola inside the triangle that it makes
// with the middles of its segments, and only if that triangle is empty, so smoothing crosses nothing.

import { between, canCutCorner } from './plane.js';
import { Grid } from './grid.js';
import { lineOf, pointsOf } from './picture.js';

/** @import {Point} from './plane.js' */
/** @import {Picture} from './picture.js' */

/** @param {Point} point */
function text({ x, y }) {
  return `${x.toFixed(1)} ${y.toFixed(1)}`;
}

/** @param {Point[]} line */
export function straightPath(line) {
  return `M${line.map(text).join('L')}`;
}

/** @param {Point[]} line @param {Grid<Point>} obstacles */
function smoothPath(line, obstacles) {
  let path = `M${text(line[0])}`;
  let onMiddle = false;
  for (let i = 1; i < line.length - 1; i++) {
    const before = between(line[i - 1], line[i], 0.5);
    const after = between(line[i], line[i + 1], 0.5);
    const round = canCutCorner(before, line[i], after, obstacles, 1);
    if (round && !onMiddle) path += `L${text(before)}`;
    path += round ? `Q${text(line[i])} ${text(after)}` : `L${text(line[i])}`;
    onMiddle = round;
  }
  return `${path}L${text(line[line.length - 1])}`;
}

/**
 * A path for each edge.
 * @param {Picture} picture
 */
export function edgePaths(picture) {
  const obstacles = new Grid(pointsOf(picture));
  return picture.edges.map((edge) => smoothPath(lineOf(picture, edge), obstacles));
}
