// Players for games without a browser. They use the page's own modules.

import { livesOf } from '../../../solver/play/page/geometry/picture.js';
import { readLayout } from '../../../solver/play/page/geometry/regions.js';
import { finish, nextTurn, sketch } from '../../../solver/play/page/game/turn.js';

/** @import {Api} from '../../../solver/play/page/game/api.js' */
/** @import {Move} from '../../../solver/play/page/geometry/regions.js' */
/** @import {Turn} from '../../../solver/play/page/game/turn.js' */

/** A whole number from 0, below a limit. @typedef {(limit: number) => number} Random */

export const RULES = ['normal', 'misere', 'black-white', 'black-white-misere'];

/** @param {number} seed @returns {Random} */
export function seeded(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  return (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
}

/**
 * Any move that the picture allows, or null. It owes nothing to the server, and divides the other
 * boundaries at random, which makes the hardest curves to draw.
 * @param {Pick<Turn, 'picture' | 'rules'>} turn @param {Random} random @returns {Move | null}
 */
export function randomMove({ picture, rules }, random) {
  const { regions, boundaryAt } = readLayout(picture);
  const lives = livesOf(picture);
  const pairs = regions.flatMap((region) => {
    const corners = region.flatMap((b) => b.corners).filter(({ spot }) => lives[spot - 1] > 0);
    return corners.flatMap((from) => corners.map((to) => ({ from, to })));
  });
  const legal = pairs.filter(({ from, to }) => from.spot !== to.spot || lives[from.spot - 1] > 1);
  if (legal.length === 0) return null;
  const { from, to } = legal[random(legal.length)];
  const boundary = boundaryAt(from);
  const others = boundary === boundaryAt(to) ? boundary.region.filter((b) => b !== boundary) : [];
  const spots = others.filter(() => random(2)).flatMap((b) => b.corners.map(({ spot }) => spot));
  const newSpot = !rules.startsWith('black-white') || random(2) === 0;
  return { from, to, newSpot, enclosed: [...new Set(spots)].sort((a, b) => a - b) };
}

/** @param {Api} api @param {Turn} turn @param {Move} move @param {boolean} anyUntouched */
export function draw(api, turn, move, anyUntouched) {
  return nextTurn(api, turn, finish(sketch(turn, move, anyUntouched), move), move.newSpot);
}
