// A plain check that curves are apart, which shares no code with the page.

/** @import {Picture} from '../../../solver/play/page/geometry/picture.js' */
/** @typedef {{x: number, y: number}} Point */

/** @param {Point} a @param {Point} b @param {Point} c */
function side(a, b, c) {
  return Math.sign((b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x));
}

/**
 * How many pairs of segments have a point in common, other than pairs that share an end.
 * @param {Point[][]} lines
 */
export function countCrossings(lines) {
  const segments = lines.flatMap((line) =>
    line.slice(1).map((b, i) => (line[i].x < b.x ? { a: line[i], b } : { a: b, b: line[i] })),
  );
  segments.sort((s, t) => s.a.x - t.a.x);
  /** @type {(p: Point, q: Point) => boolean} */
  const same = (p, q) => p.x === q.x && p.y === q.y;
  let count = 0;
  segments.forEach(({ a, b }, i) => {
    for (let j = i + 1; j < segments.length && segments[j].a.x <= b.x; j++) {
      const { a: c, b: d } = segments[j];
      if (Math.max(a.y, b.y) < Math.min(c.y, d.y) || Math.max(c.y, d.y) < Math.min(a.y, b.y))
        continue;
      if (same(a, c) || same(a, d) || same(b, c) || same(b, d)) continue;
      if (side(a, b, c) * side(a, b, d) <= 0 && side(c, d, a) * side(c, d, b) <= 0) count++;
    }
  });
  return count;
}

/** @param {Picture} picture */
export function pictureLines({ nodes, edges }) {
  return edges.map(({ from, to, points }) => [nodes[from], ...points, nodes[to]]);
}

/**
 * Points along an SVG path of M, L and Q commands.
 * @param {string} path
 */
export function flatten(path) {
  /** @type {Point[]} */
  const points = [];
  for (const [, command, numbers] of path.matchAll(/([MLQ])([^MLQ]+)/g)) {
    const [x, y, endX, endY] = numbers.split(' ').map(Number);
    const start = points[points.length - 1];
    if (command !== 'Q') points.push({ x, y });
    for (let t = 0.25; command === 'Q' && t <= 1; t += 0.25) {
      const [p, q, r] = [(1 - t) ** 2, 2 * t * (1 - t), t ** 2];
      points.push({ x: p * start.x + q * x + r * endX, y: p * start.y + q * y + r * endY });
    }
  }
  return points;
}
