// Draws a position from the curves that the server gives for it.

import { livesOf, startPicture } from '../geometry/picture.js';
import { readMove } from '../geometry/regions.js';
import { relax } from '../geometry/relax.js';
import { finish, sketch } from './turn.js';

/** @import {Picture} from '../geometry/picture.js' */
/** @import {Move} from '../geometry/regions.js' */

/** How often the finished picture is relaxed again. */
const EXTRA_RELAXATIONS = 4;

/**
 * Draws a move among the nearest untouched spots, and gives those the numbers that the move names.
 * @param {Picture} picture @param {Move} move
 */
function withCurve(picture, move) {
  const sketched = sketch({ picture }, move, true);
  const lives = livesOf(picture);
  const [drawn, named] = [readMove(sketched, false), move].map(({ from, to, enclosed }) =>
    [...new Set([from.spot, to.spot, ...enclosed])].map((n) => n - 1).filter((n) => lives[n] === 3),
  );
  const before = [...drawn, ...named.filter((node) => !drawn.includes(node))];
  const after = [...named, ...drawn.filter((node) => !named.includes(node))];
  const renumber = (/** @type {number} */ node) => after[before.indexOf(node)] ?? node;
  const nodes = sketched.nodes.map(
    (_, node) => sketched.nodes[before[after.indexOf(node)] ?? node],
  );
  const edges = sketched.edges.map((e) => ({ ...e, from: renumber(e.from), to: renumber(e.to) }));
  return finish({ ...sketched, nodes, edges }, move);
}

/**
 * The picture of a position.
 * @param {number} spots @param {Move[]} setup @param {number} aspect
 * @param {(drawn: number) => Promise<void>} pause is awaited before each step
 */
export async function setupPicture(spots, setup, aspect, pause) {
  // A game from n spots has 4n spots and lives together, so this is the start that is as crowded.
  const scale = spots - setup.filter((move) => !move.newSpot).length / 2;
  /** @type {Picture} */
  let picture = { ...startPicture(spots, aspect), scale };
  for (let step = 0; step < setup.length + EXTRA_RELAXATIONS; step++) {
    await pause(Math.min(step, setup.length));
    picture =
      relax(step < setup.length ? withCurve(picture, setup[step]) : picture).at(-1) ?? picture;
  }
  return picture;
}
