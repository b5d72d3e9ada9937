// From one turn of a game to the next. Whoever drew the curve, the move is read back from the
// picture and put to the server, so what the board shows is what is played.

import {
  livesOf,
  radiusOf,
  roomAt,
  withEdge,
  withNewSpot,
  withPlacedSpot,
} from '../geometry/picture.js';
import { positionText } from '../geometry/notation.js';
import { readMove, readMoves } from '../geometry/regions.js';
import { relax, smoothLastEdge } from '../geometry/relax.js';
import { route, withNearEnds } from '../geometry/route.js';
import { Illegal } from '../geometry/stroke.js';

/** @import {Api, Line, Outcome, Verdict} from './api.js' */
/** @import {Picture} from '../geometry/picture.js' */
/** @import {Point} from '../geometry/plane.js' */
/** @import {Move} from '../geometry/regions.js' */

/**
 * @typedef {object} Drawn
 * @property {string} rules
 * @property {Picture} picture
 * @property {Move[]} [setup] the curves that were there before the first move, in an opened position
 * @property {number} played how many moves
 * @property {Move[] | null} moves null once a curve has crossed itself
 * @property {number} fresh how many of the picture's edges, the last ones, the last move drew
 * @property {Outcome} [proof] what the computer knew, if the last move was its own
 */
/** @typedef {Drawn & Verdict} Turn */

/** @param {Drawn} turn @returns {Line} */
export function lineUpTo({ rules, picture, setup, moves }) {
  if (!moves) throw new Error('There is no analysis once a curve has crossed itself.');
  return { rules, spots: picture.placed, setup, moves };
}

/**
 * A curve that crosses itself is outside the server's game. It still says when such a game is
 * over, from the position, in which a crossing counts as a dead spot.
 * @param {Api} api @param {Drawn} turn @returns {Promise<Turn>}
 */
async function judge(api, turn) {
  if (turn.moves) return { ...turn, ...(await api.state(lineUpTo(turn))) };
  const { picture } = turn;
  const overdrawn = livesOf(picture).findIndex(
    (lives, n) => lives < 0 && !picture.nodes[n].crossing,
  );
  if (overdrawn >= 0) throw new Illegal('A spot takes at most three curve ends.', overdrawn + 1);
  return { ...turn, ...(await api.position(positionText(picture))) };
}

/** @param {Api} api @param {string} rules @param {Picture} picture @param {Move[]} [setup] */
export function firstTurn(api, rules, picture, setup) {
  return judge(api, { rules, picture, setup, played: 0, moves: [], fresh: 0 });
}

/**
 * The turn's picture with a smooth curve for a legal move, not yet with its new spot.
 * @param {Pick<Turn, 'picture'>} turn @param {Move} move
 * @param {boolean} anyUntouched whether other untouched spots may stand in for those named
 */
export function sketch({ picture }, move, anyUntouched) {
  const curve = route(picture, anyUntouched ? withNearEnds(picture, move) : move, anyUntouched);
  return smoothLastEdge(withEdge(picture, curve));
}

/** @param {Picture} sketched @param {Move} move */
export function finish(sketched, move) {
  return move.newSpot ? withNewSpot(sketched, sketched.edges.length - 1) : sketched;
}

/**
 * The turn after a curve was added, and the stages by which its picture comes to rest.
 * @param {Api} api @param {Turn} turn @param {Picture} drawn @param {boolean} newSpot
 * @throws {Illegal}
 */
export async function nextTurn(api, turn, drawn, newSpot) {
  const crossed = drawn.nodes.some((node) => node.crossing);
  const next = await judge(api, {
    rules: turn.rules,
    picture: drawn,
    setup: turn.setup,
    played: turn.played + 1,
    moves: turn.moves && !crossed ? [...turn.moves, readMove(drawn, newSpot)] : null,
    fresh: drawn.edges.length - turn.picture.edges.length,
  });
  const frames = [drawn, ...relax(drawn)];
  return { turn: { ...next, picture: frames[frames.length - 1] }, frames };
}

/**
 * The same turn with one more untouched spot, as if it had been there from the start.
 * @param {Api} api @param {Turn} turn @param {Point} point
 * @throws {Illegal}
 */
export async function turnWithSpot(api, turn, point) {
  const needed = 2 * radiusOf(turn.picture);
  if (roomAt(turn.picture, point, needed) < needed) {
    throw new Illegal('There is no room for a spot there.');
  }
  const picture = withPlacedSpot(turn.picture, point);
  const newSpots = turn.moves && [...(turn.setup ?? []), ...turn.moves].map((move) => move.newSpot);
  const moves = newSpots && readMoves(picture, newSpots);
  const setup = moves && turn.setup ? moves.splice(0, turn.setup.length) : turn.setup;
  return judge(api, { rules: turn.rules, picture, setup, played: turn.played, moves, fresh: 0 });
}
