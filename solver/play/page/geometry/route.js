// Finds a curve for a move. To join two boundaries it takes the cheapest path through the mesh. To
// split a region, it ties the boundaries of one side to that side's stretch of the split boundary,
// with a tree of temporary walls, and traces around them all. The outline of a tree is one simple
// curve, so it holds what is tied and nothing else. Both are then pulled taut.

import { between, canCutCorner, distance, least, length, subdivide } from './plane.js';
import { EDGE_POINTS_MIN, gapOf, pointsOf, stepOf } from './picture.js';
import { Grid } from './grid.js';
import { Mesh, edgeKey } from './mesh.js';
import { Paths } from './paths.js';
import { readLayout } from './regions.js';

/** @import {Point} from './plane.js' */
/** @import {Curve, Picture} from './picture.js' */
/** @import {Exit} from './paths.js' */
/** @import {Boundary, Corner, Move} from './regions.js' */

/**
 * What lies on the right of a splitting curve: the stretch of `boundary` from one corner to the
 * other, which is `darts` long, and the boundaries in `tied`.
 * @typedef {{boundary: Boundary, from: Corner, darts: number, tied: Boundary[]}} Side
 */

/** @param {Boundary} boundary @param {Corner} corner */
function indexOf(boundary, { spot, end }) {
  return boundary.corners.findIndex((corner) => corner.spot === spot && corner.end === end);
}

/**
 * The vertices along `darts` darts of a boundary from a corner on, with the one before and the one
 * after. An untouched spot has neither, and stands alone.
 * @param {Mesh} mesh @param {Boundary} boundary @param {Corner} from @param {number} darts
 */
function stretch(mesh, boundary, from, darts) {
  const count = boundary.darts.length;
  if (count === 0) return [from.spot - 1];
  const start = indexOf(boundary, from) + count;
  const path = (/** @type {number} */ i) => mesh.darts[boundary.darts[(start + i) % count]];
  const vertices = path(-1).slice(-2);
  for (let i = 0; i < darts; i++) vertices.push(...path(i).slice(1));
  return [...vertices, path(darts)[1]];
}

/**
 * The edges that lead from a stretch into its region.
 * @param {Mesh} mesh @param {number[]} vertices @returns {Exit[]}
 */
function exitsOf(mesh, vertices) {
  if (vertices.length === 1) return mesh.neighbours(vertices[0]).map((v) => [vertices[0], v]);
  return vertices
    .slice(1, -1)
    .flatMap((u, i) =>
      mesh.sweep(vertices[i], u, mesh.walls).passed.map((v) => /** @type {Exit} */ ([u, v])),
    );
}

/** @param {Mesh} mesh @param {Boundary} boundary */
function wholeStretch(mesh, boundary) {
  return stretch(mesh, boundary, boundary.corners[0], boundary.darts.length);
}

/** @param {number[] | null} path */
function found(path) {
  if (!path) throw new Error('the move leaves its region');
  return path;
}

/**
 * Paths that tie a side's boundaries to its stretch, the nearest first, as in Prim's algorithm.
 * @param {Mesh} mesh @param {Paths} paths @param {Boundary[]} boundaries
 */
function tieAll(mesh, paths, boundaries) {
  const stretches = boundaries.map((boundary) => wholeStretch(mesh, boundary));
  const loose = new Map(stretches.flatMap((vertices) => vertices.map((v) => [v, vertices])));
  const ties = [];
  while (loose.size > 0) {
    const tie = found(paths.find((_, v) => loose.has(v)));
    const reached = loose.get(tie[tie.length - 1]) ?? [];
    for (const v of reached) loose.delete(v);
    paths.open(exitsOf(mesh, reached));
    for (const u of tie.slice(1, -1)) paths.open(mesh.neighbours(u).map((v) => [u, v]));
    ties.push(tie);
  }
  return ties;
}

/**
 * A path to open ground nearby, for an empty loop to go around.
 * @param {Mesh} mesh @param {Paths} paths
 */
function tieToNothing(mesh, paths) {
  paths.find(() => false);
  const reached = [...mesh.points.keys()].filter((v) => mesh.isFree(v));
  return paths.to(least(reached, (v) => 0.4 * paths.cost[v] - mesh.room[v]));
}

/**
 * The outline of a stretch and its ties: a point on each edge that leaves them, but for the edges
 * at the two ends, where the curve runs straight to the spot.
 * @param {Mesh} mesh @param {number[]} vertices @param {number[][]} ties
 */
function trace(mesh, vertices, ties) {
  const walls = new Set(mesh.walls);
  for (const tie of ties) tie.slice(1).forEach((v, i) => walls.add(edgeKey(tie[i], v)));
  const [behind, first] = vertices.length > 1 ? vertices : [ties[0][1], vertices[0]];
  let [u, v] = [first, mesh.sweep(behind, first, walls).onward];
  // The outline ends where it would go on along the wall that follows the stretch; or, around a
  // whole boundary, along the wall or tie that it began with.
  const following = vertices.slice(-2);
  const whole = vertices.length > 3 && first === following[0] && vertices[2] === following[1];
  const [last, beyond] = whole || vertices.length === 1 ? [u, v] : following;
  const points = [];
  for (;;) {
    const { passed, onward } = mesh.sweep(u, v, walls);
    if (v === last && onward === beyond) return points;
    for (const w of passed) points.push(between(mesh.points[v], mesh.points[w], 0.4));
    [u, v] = [v, onward];
  }
}

/**
 * Shortens a line without moving it over anything, and leaves some room around what it passes.
 * @param {Picture} picture @param {Point[]} line @param {Point[]} posts more to stay clear of
 */
function tighten(picture, line, posts) {
  const fixed = [...pointsOf(picture), ...posts];
  const margin = 0.5 * gapOf(picture);
  for (let pass = 0, before = Infinity; pass < 8 && length(line) < 0.99 * before; pass++) {
    before = length(line);
    line = subdivide(line, stepOf(picture) * (pass % 2 ? 1.4 : 1));
    for (let count = Infinity; line.length < count;) {
      count = line.length;
      // A corner that has just been cut stays among these, where it can only be in the way.
      const obstacles = new Grid([...fixed, ...line]);
      for (let i = 1; i < line.length - 1 && line.length > EDGE_POINTS_MIN + 2; i++) {
        if (canCutCorner(line[i - 1], line[i], line[i + 1], obstacles, margin)) line.splice(i, 1);
      }
    }
  }
  return line;
}

/**
 * @param {Picture} picture @param {Mesh} mesh @param {Side} side
 * @returns {Point[]} a line with the side on its right
 */
function surround(picture, mesh, { boundary, from, darts, tied }) {
  const vertices = stretch(mesh, boundary, from, darts);
  const paths = new Paths(mesh);
  paths.open(exitsOf(mesh, vertices));
  const empty = darts === 0 && tied.length === 0;
  const ties = empty ? [tieToNothing(mesh, paths)] : tieAll(mesh, paths, tied);
  const posts = empty ? ties[0].slice(-1).map((v) => mesh.points[v]) : [];
  const [first, last] = [from.spot - 1, vertices[Math.max(0, vertices.length - 2)]];
  const line = [picture.nodes[first], ...trace(mesh, vertices, ties), picture.nodes[last]];
  return tighten(picture, line, posts);
}

/**
 * Swaps the untouched spots of a side for as many others of the region that lie closer together.
 * @param {Picture} picture @param {Side} side @returns {Side}
 */
function gather(picture, side) {
  const { boundary, tied } = side;
  const isUntouched = (/** @type {Boundary} */ other) => other.darts.length === 0;
  const chosen = tied.filter((other) => !isUntouched(other));
  const to =
    boundary.corners[(indexOf(boundary, side.from) + side.darts) % boundary.corners.length];
  const corners = [side.from, to, ...chosen.map((other) => other.corners[0])];
  const near = corners.map(({ spot }) => picture.nodes[spot - 1]);
  while (chosen.length < tied.length) {
    const rest = boundary.region.filter(
      (other) => isUntouched(other) && other !== boundary && !chosen.includes(other),
    );
    const next = least(rest, ({ polygon: [p] }) =>
      near.reduce((sum, q) => sum + distance(p, q), 0),
    );
    chosen.push(next);
    near.push(next.polygon[0]);
  }
  return { ...side, tied: chosen };
}

/**
 * A curve that makes a legal move.
 * @param {Picture} picture @param {Move} move
 * @param {boolean} anyUntouched whether it may enclose other untouched spots than the move names,
 *   as many of them, which makes the same position
 * @returns {Curve}
 */
export function route(picture, move, anyUntouched) {
  const { boundaryAt } = readLayout(picture);
  const mesh = new Mesh(picture);
  const [from, to] = [move.from.spot - 1, move.to.spot - 1];
  const boundary = boundaryAt(move.from);

  if (boundaryAt(move.to) !== boundary) {
    const paths = new Paths(mesh);
    paths.open(exitsOf(mesh, stretch(mesh, boundary, move.from, 0)));
    const entries = exitsOf(mesh, stretch(mesh, boundaryAt(move.to), move.to, 0)).map(([, v]) => v);
    const path = found(paths.find((u, v) => v === to && entries.includes(u)));
    const inner = path.slice(1, -1).map((v) => mesh.points[v]);
    const line = [picture.nodes[from], ...inner, picture.nodes[to]];
    return { from, to, line: tighten(picture, line, []) };
  }

  const count = boundary.corners.length;
  const darts = (indexOf(boundary, move.to) - indexOf(boundary, move.from) + count) % count;
  const others = boundary.region.filter((other) => other !== boundary);
  const inside = others.filter((other) =>
    other.corners.some((c) => move.enclosed.includes(c.spot)),
  );
  const outside = others.filter((other) => !inside.includes(other));
  // Going around either side makes the move; one of them is usually much shorter.
  const [right, left] = [
    { boundary, from: move.from, darts, tied: inside },
    { boundary, from: move.to, darts: boundary.darts.length - darts, tied: outside },
  ].map((side) => surround(picture, mesh, anyUntouched ? gather(picture, side) : side));
  return { from, to, line: least([right, left.reverse()], length) };
}

/**
 * An equal move whose untouched ends, if it joins two boundaries, are the nearest that will do.
 * @param {Picture} picture @param {Move} move @returns {Move}
 */
export function withNearEnds(picture, move) {
  const { boundaryAt } = readLayout(picture);
  if (boundaryAt(move.from) === boundaryAt(move.to)) return move;
  const [starts, ends] = [move.from, move.to].map((corner) => {
    const { darts, region } = boundaryAt(corner);
    if (darts.length > 0) return [corner];
    return region.filter((other) => other.darts.length === 0).map((other) => other.corners[0]);
  });
  const moves = starts.flatMap((from) => ends.map((to) => ({ ...move, from, to })));
  return least(moves, ({ from, to }) =>
    from.spot === to.spot
      ? Infinity
      : distance(picture.nodes[from.spot - 1], picture.nodes[to.spot - 1]),
  );
}
