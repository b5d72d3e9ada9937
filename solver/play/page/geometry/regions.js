// Reads a picture's boundaries and regions, and the moves that made it, from coordinates alone.

import { area, contains, least } from './plane.js';
import { endsOf, lineOf } from './picture.js';

/** @import {Point} from './plane.js' */
/** @import {Picture} from './picture.js' */

/**
 * The angle at a spot that lies clockwise from one of its curve ends, as in game/drawing/drawing.h.
 * @typedef {{spot: number, end: number}} Corner
 */
/**
 * A move as the server takes it. A curve that splits a region has the boundaries of the `enclosed`
 * spots on its right.
 * @typedef {{from: Corner, to: Corner, newSpot: boolean, enclosed: number[]}} Move
 */
/**
 * A walk that keeps its region on the left.
 * @typedef {object} Boundary
 * @property {Corner[]} corners
 * @property {number[]} darts darts[i] leaves corners[i]; an untouched spot has none
 * @property {Point[]} polygon
 * @property {Boundary[]} region all the boundaries of its region
 */
/**
 * @typedef {object} Layout
 * @property {Boundary[][]} regions first the outer one; each other has its rim first
 * @property {(corner: Corner) => Boundary} boundaryAt
 */

/** @param {Picture} picture @param {number} dart */
function dartLine(picture, dart) {
  const line = lineOf(picture, picture.edges[dart >> 1]);
  return dart & 1 ? line.reverse() : line;
}

/**
 * How far clockwise one dart leaves their node from another: above 0, and a full turn from itself.
 * @param {Picture} picture @param {number} from @param {number} to
 */
function clockwise(picture, from, to) {
  const [start, end] = [from, to].map((dart) => {
    const [a, b] = dartLine(picture, dart);
    return Math.atan2(b.y - a.y, b.x - a.x);
  });
  return end > start ? end - start : end - start + 2 * Math.PI;
}

/** @param {Picture} picture @returns {Boundary[][]} for each node, the boundary at each corner */
function walkBoundaries(picture) {
  const ends = endsOf(picture);
  const at = ends.map(() => /** @type {Boundary[]} */ ([]));
  ends.forEach((darts, first) => {
    if (darts.length === 0) {
      const corners = [{ spot: first + 1, end: 0 }];
      at[first][0] = { corners, darts: [], polygon: [picture.nodes[first]], region: [] };
    }
    for (const firstEnd of darts.keys()) {
      /** @type {Boundary} */
      const boundary = { corners: [], darts: [], polygon: [], region: [] };
      for (let node = first, end = firstEnd; !at[node][end];) {
        const arrival = ends[node][end];
        const dart = least(ends[node], (other) => clockwise(picture, arrival, other));
        at[node][end] = boundary;
        boundary.corners.push({ spot: node + 1, end });
        boundary.darts.push(dart);
        boundary.polygon.push(...dartLine(picture, dart).slice(0, -1));
        node = picture.edges[dart >> 1][dart & 1 ? 'from' : 'to'];
        end = ends[node].indexOf(dart ^ 1);
      }
    }
  });
  return at;
}

/** @param {Picture} picture @returns {Layout} */
export function readLayout(picture) {
  const at = walkBoundaries(picture);
  const boundaries = [...new Set(at.flat())];
  // A walk around a tree has no area but for rounding; any real region is far above this.
  const isRim = (/** @type {Boundary} */ boundary) => area(boundary.polygon) > 1e-3;
  const rims = boundaries.filter(isRim).sort((a, b) => area(a.polygon) - area(b.polygon));
  const part = connectedParts(picture);
  const partOf = (/** @type {Boundary} */ boundary) => part[boundary.corners[0].spot - 1];
  /** @type {Boundary[]} */
  const outside = [];
  for (const rim of rims) rim.region.push(rim);
  for (const island of boundaries.filter((boundary) => !isRim(boundary))) {
    const around = rims.find(
      (rim) => partOf(rim) !== partOf(island) && contains(rim.polygon, island.polygon[0]),
    );
    island.region = around ? around.region : outside;
    island.region.push(island);
  }
  return {
    regions: [outside, ...rims.map((rim) => rim.region)],
    boundaryAt: ({ spot, end }) => at[spot - 1][end],
  };
}

/** @param {Picture} picture @returns {number[]} equal for nodes that curves connect */
function connectedParts(picture) {
  let part = [...picture.nodes.keys()];
  for (const edge of picture.edges) {
    const [from, to] = [part[edge.from], part[edge.to]];
    part = part.map((name) => (name === from ? to : name));
  }
  return part;
}

/**
 * The move that the last curve of a picture makes.
 * @param {Picture} picture @param {boolean} newSpot whether the curve has one @returns {Move}
 */
export function readMove(picture, newSpot) {
  const first = 2 * (picture.edges.length - (newSpot ? 2 : 1));
  const last = 2 * picture.edges.length - 1;
  const ends = endsOf(picture);
  const [from, to] = [first, last].map((dart) => {
    const node = ends.findIndex((darts) => darts.includes(dart));
    const older = ends[node].filter((other) => other < first);
    const before = (/** @type {number} */ end) => clockwise(picture, older[end], dart);
    return { spot: node + 1, end: older.length ? least([...older.keys()], before) : 0 };
  });
  const boundaries = readLayout(picture).regions.flat();
  const [left, right] = [first, first + 1].map((dart) =>
    boundaries.find((boundary) => boundary.darts.includes(dart)),
  );
  if (!right || left === right) return { from, to, newSpot, enclosed: [] };
  const spots = right.region
    .filter((boundary) => boundary !== right)
    .flatMap((boundary) => boundary.corners.map((corner) => corner.spot));
  return { from, to, newSpot, enclosed: [...new Set(spots)].sort((a, b) => a - b) };
}

/**
 * All the moves that made a picture without crossings.
 * @param {Picture} picture @param {boolean[]} newSpots whether each has a new spot
 */
export function readMoves(picture, newSpots) {
  let nodes = picture.placed;
  let edges = 0;
  return newSpots.map((newSpot) => {
    nodes += newSpot ? 1 : 0;
    edges += newSpot ? 2 : 1;
    const then = { nodes: picture.nodes.slice(0, nodes), edges: picture.edges.slice(0, edges) };
    return readMove({ ...picture, ...then }, newSpot);
  });
}
