// Smooths curves and makes room between them, and never changes what a picture means.

import { between, canCutCorner, distance, length } from './plane.js';
import { EDGE_POINTS_MIN, gapOf, lineOf, onGrain, pointsOf, stepOf } from './picture.js';
import { relaxRound } from './forces.js';
import { Grid } from './grid.js';
import { readLayout } from './regions.js';

/** @import {Picture} from './picture.js' */

/**
 * Keeps segments near their proper length as curves grow and shrink.
 * @param {Picture} picture @param {boolean} lastOnly @returns {Picture}
 */
function resample(picture, lastOnly) {
  const step = stepOf(picture);
  const obstacles = new Grid(pointsOf(picture));
  const edges = picture.edges.map((edge, e) => {
    if (lastOnly && e < picture.edges.length - 1) return edge;
    const line = lineOf(picture, edge);
    for (let i = 1; i < line.length - 1 && line.length > EDGE_POINTS_MIN + 2; i++) {
      const [a, b, c] = line.slice(i - 1, i + 2);
      if (distance(a, c) < 1.3 * step && canCutCorner(a, b, c, obstacles, step)) line.splice(i, 1);
    }
    for (let i = line.length - 1; i > 0; i--) {
      if (distance(line[i - 1], line[i]) < 1.45 * step) continue;
      line.splice(i, 0, between(line[i - 1], line[i], 0.5));
      obstacles.add(line[i]);
    }
    return { ...edge, points: line.slice(1, -1) };
  });
  return { ...picture, edges };
}

/**
 * @param {Picture} picture @param {number} rounds @param {number} tension
 * @param {boolean} lastOnly @returns {Picture[]} the picture after each round
 */
function run(picture, rounds, tension, lastOnly) {
  const [, ...inner] = readLayout(picture).regions;
  const rims = inner.map(([rim]) => rim.darts);
  const frames = [];
  for (let round = 0; round < rounds; round++) {
    picture = relaxRound(resample(picture, lastOnly), tension, lastOnly, rims);
    frames.push({
      ...picture,
      nodes: picture.nodes.map(onGrain),
      edges: picture.edges.map((edge) => ({ ...edge, points: edge.points.map(onGrain) })),
    });
  }
  return frames;
}

/**
 * Gives the last edge, fresh from the router, the sweep of a curve drawn by hand.
 * @param {Picture} picture
 */
export function smoothLastEdge(picture) {
  const rounds = 6;
  return run(picture, rounds, 0.15, true)[rounds - 1];
}

/**
 * Eases the whole picture. Returns the stages on the way, and the result last.
 * @param {Picture} picture
 */
export function relax(picture) {
  // Curves are left much as they were drawn while there is room. As they fill the board they pull
  // harder, which drags their spots together and unwinds mazes.
  const ink = picture.edges.reduce((sum, edge) => sum + length(lineOf(picture, edge)), 0);
  const fill = (ink * gapOf(picture)) / (picture.width * picture.height);
  const tension = Math.min(0.2, 0.02 * Math.max(1, fill / 0.45) ** 3);
  return run(picture, 10, tension, false);
}
