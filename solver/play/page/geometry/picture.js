// A picture: the game as it lies on the board, a plane graph whose edges are polylines. Pictures
// are plain data, and every change makes a new one.
//
// Node i is spot i + 1. Edge e has two darts: 2e leaves its `from`, and 2e + 1 its `to`. The darts
// at a node, in rising order, are its curve ends as game/drawing/drawing.h counts them.

import { distance, distanceToSegment, least, length, subdivide } from './plane.js';

/** @import {Point} from './plane.js' */

/** @typedef {Point & {crossing?: boolean}} Node a spot, or a place where a curve crosses itself */
/** @typedef {{from: number, to: number, points: Point[]}} Edge `points` leaves out both nodes */
/**
 * @typedef {object} Picture
 * @property {number} width
 * @property {number} height
 * @property {number} placed how many nodes, the first ones, began as untouched spots
 * @property {number} [scale] it is drawn as fine as a start of this many spots; by default `placed`
 * @property {Node[]} nodes
 * @property {Edge[]} edges
 */
/** @typedef {{from: number, to: number, line: Point[]}} Curve `line` includes both nodes */

/** Coordinates are whole multiples of 1 / GRAIN, so that the mesh can compute exactly. */
export const GRAIN = 100;

/** With this many points in every edge, no loop or pair of edges can fold flat. */
export const EDGE_POINTS_MIN = 2;

const BOARD_AREA = 1e6;

/** @template {Point} T @param {T} point @returns {T} */
export function onGrain(point) {
  const round = (/** @type {number} */ value) => Math.round(value * GRAIN) / GRAIN;
  return { ...point, x: round(point.x), y: round(point.y) };
}

/**
 * Untouched spots, spread evenly like the seeds of a sunflower.
 * @param {number} spots @param {number} aspect width over height @returns {Picture}
 */
export function startPicture(spots, aspect) {
  const width = Math.round(Math.sqrt(BOARD_AREA * aspect));
  const height = Math.round(BOARD_AREA / width);
  const ring = spots <= 7;
  const nodes = Array.from({ length: spots }, (_, i) => {
    const angle = ring ? Math.PI * (0.5 + (2 * i + 1) / spots) : i * Math.PI * (3 - Math.sqrt(5));
    const radius = ring ? 0.27 * Math.sqrt(1 - 1 / spots) : 0.4 * Math.sqrt((i + 0.5) / spots);
    return onGrain({
      x: width * (0.5 + radius * Math.cos(angle)),
      y: height * (0.5 + radius * Math.sin(angle)),
    });
  });
  // Records enclose ranges of numbers, so neighbours get near ones: down and up, in columns.
  const columns = Math.ceil(Math.sqrt(spots * aspect) / 1.5);
  const rank = (/** @type {Point} */ { x, y }) => {
    const column = Math.floor(((x / width - 0.1) / 0.8) * columns);
    return column + (column % 2 ? 1 - y / height : y / height);
  };
  if (!ring) nodes.sort((a, b) => rank(a) - rank(b));
  return { width, height, placed: spots, nodes, edges: [] };
}

/**
 * The room that curves like to keep between them, and the scale of all else on the board.
 * @param {Picture} picture
 */
export function gapOf(picture) {
  return Math.min(125, 0.28 * Math.sqrt(BOARD_AREA / (picture.scale ?? picture.placed)));
}

/**
 * The length that segments are kept near.
 * @param {Picture} picture
 */
export function stepOf(picture) {
  return 0.36 * gapOf(picture);
}

/**
 * The radius of a live spot.
 * @param {Picture} picture
 */
export function radiusOf(picture) {
  return 5 + 0.11 * gapOf(picture);
}

/** @param {Picture} picture @param {Edge} edge @returns {Point[]} */
export function lineOf(picture, edge) {
  return [picture.nodes[edge.from], ...edge.points, picture.nodes[edge.to]];
}

/** @param {Picture} picture @returns {Point[]} */
export function pointsOf(picture) {
  return [...picture.nodes, ...picture.edges.flatMap((edge) => edge.points)];
}

/**
 * The darts that leave each node.
 * @param {Picture} picture
 */
export function endsOf(picture) {
  const ends = picture.nodes.map(() => /** @type {number[]} */ ([]));
  picture.edges.forEach((edge, e) => {
    ends[edge.from].push(2 * e);
    ends[edge.to].push(2 * e + 1);
  });
  return ends;
}

/**
 * What each node has left of three curve ends: below zero at a crossing or an overdrawn spot.
 * @param {Picture} picture
 */
export function livesOf(picture) {
  return endsOf(picture).map((ends) => 3 - ends.length);
}

/**
 * The distance from a point to the nearest node, curve or side of the board.
 * @param {Picture} picture @param {Point} p @param {number} limit returned if all are farther
 */
export function roomAt(picture, p, limit) {
  let room = Math.min(limit, p.x, p.y, picture.width - p.x, picture.height - p.y);
  for (const node of picture.nodes) room = Math.min(room, distance(p, node));
  for (const { from, to, points } of picture.edges) {
    /** @type {Point} */
    let a = picture.nodes[from];
    for (let i = 0; i <= points.length; i++) {
      const b = i < points.length ? points[i] : picture.nodes[to];
      const near =
        Math.abs(p.x - a.x) < room + Math.abs(b.x - a.x) &&
        Math.abs(p.y - a.y) < room + Math.abs(b.y - a.y);
      if (near) room = Math.min(room, distanceToSegment(p, a, b));
      a = b;
    }
  }
  return room;
}

/**
 * Points all over the board, in a triangular lattice.
 * @param {Picture} picture @param {number} spacing
 */
export function lattice(picture, spacing) {
  const points = [];
  for (let row = 0, y = spacing / 2; y < picture.height; row++, y += spacing * 0.87) {
    for (let x = spacing * (row % 2 ? 1 : 0.5); x < picture.width; x += spacing) {
      points.push(onGrain({ x, y }));
    }
  }
  return points;
}

/**
 * The roomiest place for another spot.
 * @param {Picture} picture
 */
export function roomiestPoint(picture) {
  return least(lattice(picture, stepOf(picture)), (p) => -roomAt(picture, p, Infinity));
}

/**
 * Adds an edge along a line that includes both nodes.
 * @param {Picture} picture @param {Curve} curve @returns {Picture}
 */
export function withEdge(picture, { from, to, line }) {
  const step = Math.min(stepOf(picture), length(line) / (EDGE_POINTS_MIN + 1));
  const points = subdivide(line, step).slice(1, -1).map(onGrain);
  return { ...picture, edges: [...picture.edges, { from, to, points }] };
}

/**
 * Puts a new spot on an edge: near its middle, where there is room.
 * @param {Picture} picture @param {number} e @returns {Picture}
 */
export function withNewSpot(picture, e) {
  const rest = { ...picture, edges: picture.edges.filter((_, other) => other !== e) };
  const edge = picture.edges[e];
  const line = lineOf(picture, edge);
  const gap = gapOf(picture);
  const at = least([...line.keys()].slice(1, -1), (i) => {
    const offCentre = Math.abs(length(line.slice(0, i + 1)) / length(line) - 0.5);
    return 2 * offCentre - roomAt(rest, line[i], gap) / gap;
  });
  const spot = picture.nodes.length;
  const spotted = {
    ...picture,
    nodes: [...picture.nodes, line[at]],
    edges: rest.edges.slice(0, e),
  };
  const half = withEdge(spotted, { from: edge.from, to: spot, line: line.slice(0, at + 1) });
  const whole = withEdge(half, { from: spot, to: edge.to, line: line.slice(at) });
  return { ...whole, edges: [...whole.edges, ...rest.edges.slice(e)] };
}

/**
 * Adds an untouched spot as if it had been there from the start: later spots move up a number.
 * @param {Picture} picture @param {Point} point @returns {Picture}
 */
export function withPlacedSpot(picture, point) {
  const { placed, nodes, edges } = picture;
  const shift = (/** @type {number} */ node) => (node < placed ? node : node + 1);
  return {
    ...picture,
    placed: placed + 1,
    nodes: [...nodes.slice(0, placed), onGrain(point), ...nodes.slice(placed)],
    edges: edges.map((edge) => ({ ...edge, from: shift(edge.from), to: shift(edge.to) })),
  };
}
