// Turns what a person drew into edges of the picture. Only geometry is judged here: whether the
// spots have the lives for it is the server's to say.

import { area, between, cross, distance, distanceToSegment, least, length, turn } from './plane.js';
import { lineOf, livesOf, onGrain, radiusOf, withEdge, withNewSpot } from './picture.js';

/** @import {Point} from './plane.js' */
/** @import {Curve, Picture} from './picture.js' */

/** A move that is not allowed; the message says why, to the player. */
export class Illegal extends Error {
  /** @param {string} message @param {number} spot the node that it is about, from 1; or 0 */
  constructor(message, spot = 0) {
    super(message);
    this.spot = spot;
  }
}

/** Curves closer than this, in board units, touch. */
const TOUCH = 0.25;

/**
 * The spot that a pointer means, live ones first, or -1 if none is within reach.
 * @param {Picture} picture @param {Point} point @param {number} reach
 */
export function spotNear(picture, point, reach) {
  const lives = livesOf(picture);
  const away = (/** @type {number} */ node) => distance(point, picture.nodes[node]);
  const near = [...lives.keys()].filter((n) => !picture.nodes[n].crossing && away(n) <= reach);
  return near.length ? least(near, (node) => away(node) + (lives[node] > 0 ? 0 : reach / 2)) : -1;
}

/**
 * Whether two segments cross, or touch anywhere but at an end that they share.
 * @param {Point} a @param {Point} b @param {Point} c @param {Point} d
 */
function meet(a, b, c, d) {
  /** @type {(p: Point, q: Point, r: Point) => boolean} */
  const touches = (p, q, r) => p !== q && p !== r && distanceToSegment(p, q, r) < TOUCH;
  if (distance(a, c) > distance(a, b) + distance(c, d) + TOUCH) return false;
  return (
    cross(a, b, c, d) ||
    touches(a, c, d) ||
    touches(b, c, d) ||
    touches(c, a, b) ||
    touches(d, a, b)
  );
}

/** @param {Point[]} line @param {Point[]} other which may be the same line */
function linesMeet(line, other) {
  for (let i = 1; i < line.length; i++) {
    for (let j = line === other ? i + 1 : 1; j < other.length; j++) {
      if (meet(line[i - 1], line[i], other[j - 1], other[j])) return true;
    }
  }
  return false;
}

/**
 * Adds a curve in pieces, with a node at each place where it crosses itself.
 * @param {Picture} picture @param {Curve} curve
 */
function withPieces(picture, { from, to, line }) {
  const nodes = [...picture.nodes];
  const cuts = line.map(() => /** @type {number[]} */ ([]));
  for (let i = 1; i < line.length; i++) {
    for (let j = 1; j < i - 1; j++) {
      const [a, b, c, d] = [line[i - 1], line[i], line[j - 1], line[j]];
      if (!cross(a, b, c, d)) continue;
      const share = turn(c, d, a) / (turn(c, d, a) - turn(c, d, b));
      cuts[i].push(nodes.length);
      cuts[j].push(nodes.length);
      nodes.push({ ...onGrain(between(a, b, share)), crossing: true });
    }
  }
  let drawn = { ...picture, nodes };
  let piece = { from, to, line: [line[0]] };
  for (let i = 1; i < line.length; i++) {
    cuts[i].sort((m, n) => distance(line[i - 1], nodes[m]) - distance(line[i - 1], nodes[n]));
    for (const node of cuts[i]) {
      drawn = withEdge(drawn, { ...piece, to: node, line: [...piece.line, nodes[node]] });
      piece = { from: node, to, line: [nodes[node]] };
    }
    // A point that all but lies on a crossing would count as touching it.
    if (i === line.length - 1 || nodes.every((node) => distance(node, line[i]) > 1)) {
      piece.line.push(line[i]);
    }
  }
  return withEdge(drawn, piece);
}

/**
 * Why the curve that makes `drawn` of `picture` is not allowed, or null if it is.
 * @param {Picture} picture @param {Curve} curve @param {Picture} drawn @param {boolean} mayCross
 */
function fault(picture, { from, to, line }, drawn, mayCross) {
  const lines = drawn.edges.map((edge) => lineOf(drawn, edge));
  const old = lines.slice(0, picture.edges.length);
  const pieces = lines.slice(picture.edges.length);
  const radius = 0.7 * radiusOf(picture);
  const grazed = picture.nodes.findIndex(
    (node, n) =>
      n !== from &&
      n !== to &&
      line.some((point, i) => i > 0 && distanceToSegment(node, line[i - 1], point) < radius),
  );
  if (grazed >= 0) return new Illegal('A curve may not pass through a spot.', grazed + 1);
  if (pieces.some((piece) => old.some((other) => linesMeet(piece, other)))) {
    return new Illegal('A curve may not cross another.');
  }
  if (pieces.length > 1 && !mayCross) return new Illegal('A curve may not cross itself.');
  if (pieces.some((piece, i) => pieces.slice(i).some((other) => linesMeet(piece, other)))) {
    return new Illegal('A curve may not run along itself.');
  }
  return null;
}

/** Whether a stroke goes around enough to be meant as a loop. @param {Point[]} stroke @param {number} reach */
function hasInside(stroke, reach) {
  return Math.abs(area(stroke)) > 0.3 * reach ** 2;
}

/**
 * The picture with a stroke in it; null for a mere click, or a slip of the hand.
 * @param {Picture} picture @param {Point[]} stroke
 * @param {{reach: number, newSpot: boolean, mayCross: boolean}} options `reach` is how far from a
 *   spot the stroke may start and end
 * @throws {Illegal}
 */
export function withStroke(picture, stroke, { reach, newSpot, mayCross }) {
  const from = spotNear(picture, stroke[0], reach);
  const to = spotNear(picture, stroke[stroke.length - 1], reach);
  if (from === to && length(stroke) < 3 * reach && !hasInside(stroke, reach)) return null;
  if (from < 0) throw new Illegal('A curve must start at a spot.');
  if (to < 0) throw new Illegal('A curve must end at a spot.');
  const [start, end] = [picture.nodes[from], picture.nodes[to]];
  if (length(stroke) < Math.min(reach, distance(start, end) / 2)) return null;

  // Hands wobble near the ends, so those become straight: as much of them as does no harm.
  let reason = null;
  for (const trim of [reach, reach / 2, 2]) {
    const inner = stroke.map(onGrain);
    while (inner.length && distance(inner[0], start) <= trim) inner.shift();
    while (inner.length && distance(inner[inner.length - 1], end) <= trim) inner.pop();
    if (from === to && inner.length < 2) continue;
    const curve = { from, to, line: [start, ...inner, end] };
    const drawn = withPieces(picture, curve);
    const found = fault(picture, curve, drawn, mayCross);
    if (!found) {
      const pieces = [...drawn.edges.keys()].slice(picture.edges.length);
      if (from === to && pieces.length === 1 && !hasInside(stroke, reach)) break;
      const longest = least(pieces, (e) => -length(lineOf(drawn, drawn.edges[e])));
      return newSpot ? withNewSpot(drawn, longest) : drawn;
    }
    reason ||= found;
  }
  throw reason ?? new Illegal('A loop needs room inside it.');
}
