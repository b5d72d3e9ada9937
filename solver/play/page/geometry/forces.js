// One round of relaxation: a few steps in which curves straighten and all things repel each other.
// No step lets a point and a segment close more than part of the distance between them, so nothing
// ever passes through anything, whatever the forces are (Bertault's PrEd, 2000).

import { area, distance, nearestShare } from './plane.js';
import { Grid } from './grid.js';
import { endsOf, gapOf, lineOf, stepOf } from './picture.js';

/** @import {Picture} from './picture.js' */

const STEPS = 8;
/** In gaps. Two things that start a round more than a gap apart cannot meet in it. */
const SPEED_MAX = 0.45 / STEPS;
const MOMENTUM = 0.6;
const BENDING = 0.3;
const REPULSION = 0.025;
const SPOT_REPULSION = 0.03;
/** A region smaller than this many square gaps is blown up. */
const AREA_MIN = 1;
const PRESSURE = 0.14;
/** Things that a curve connects keep this share of the way between them apart, up to a gap. */
const CHORD = 0.7;
/** Nothing is pressed closer than this, in board units. */
const CONTACT = 1;

/** A point of the picture while it moves. */
class Particle {
  /** @param {{x: number, y: number}} point @param {boolean} moves */
  constructor(point, moves) {
    this.x = point.x;
    this.y = point.y;
    this.moves = moves;
    /** The force on it; then its step. */
    this.dx = 0;
    this.dy = 0;
    this.lastX = 0;
    this.lastY = 0;
    /** How fast the force changes as it moves: dividing by this keeps the steps stable. */
    this.stiffness = 0;
    /** The share of its step that is safe. */
    this.allowed = 1;
    /** Its edge, or -1 for a node, and the way along that edge to the nodes at both ends. */
    this.edge = -1;
    this.from = -1;
    this.to = -1;
    this.back = 0;
    this.ahead = 0;
  }

  /** @param {number} dx @param {number} dy @param {number} stiffness */
  push(dx, dy, stiffness) {
    this.dx += dx;
    this.dy += dy;
    this.stiffness += stiffness;
  }

  /**
   * Limits its step to `room` in the direction of a unit vector.
   * @param {number} x @param {number} y @param {number} room
   */
  hold(x, y, room) {
    const advance = this.dx * x + this.dy * y;
    if (advance * this.allowed > room) this.allowed = room / advance;
  }
}

/**
 * A particle near a segment, with the distance that they like and how much that counts; and, as last
 * measured, the unit vector from the segment to the particle and the room that each has along it.
 * @typedef {{p: Particle, a: Particle, b: Particle, want: number, weight: number,
 *   x: number, y: number, room: number}} Pair
 */

/**
 * The way from one particle to another through at most one node.
 * @param {Particle} p @param {Particle} q
 */
function wayBetween(p, q) {
  let way = p.edge >= 0 && p.edge === q.edge ? Math.abs(p.back - q.back) : Infinity;
  if (p.from === q.from) way = Math.min(way, p.back + q.back);
  if (p.from === q.to) way = Math.min(way, p.back + q.ahead);
  if (p.to === q.from) way = Math.min(way, p.ahead + q.back);
  if (p.to === q.to) way = Math.min(way, p.ahead + q.ahead);
  return way;
}

/** @param {Picture} picture @param {Particle[]} nodes @param {number} e @param {boolean} moves */
function chainOf(picture, nodes, e, moves) {
  const { from, to } = picture.edges[e];
  const line = lineOf(picture, picture.edges[e]);
  const ways = [0];
  for (let i = 1; i < line.length; i++) ways.push(ways[i - 1] + distance(line[i - 1], line[i]));
  const particles = line.slice(1, -1).map((point, i) => {
    const particle = new Particle(point, moves);
    [particle.edge, particle.from, particle.to] = [e, from, to];
    [particle.back, particle.ahead] = [ways[i + 1], ways[line.length - 1] - ways[i + 1]];
    return particle;
  });
  return [nodes[from], ...particles, nodes[to]];
}

/** @param {Picture} picture @param {Particle[]} particles @param {Particle[][]} chains */
function nearPairs(picture, particles, chains) {
  const [gap, step] = [gapOf(picture), stepOf(picture)];
  const [all, moving] = [
    new Grid(particles),
    new Grid(particles.filter((particle) => particle.moves)),
  ];
  /** @type {Pair[]} */
  const pairs = [];
  for (const chain of chains) {
    for (let i = 1; i < chain.length; i++) {
      const a = chain[i - 1];
      const b = chain[i];
      const size = distance(a, b);
      const middle = { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 };
      const reach = (gap + size / 2) ** 2;
      for (const p of (a.moves || b.moves ? all : moving).around([a, b], gap)) {
        if ((p.x - middle.x) ** 2 + (p.y - middle.y) ** 2 > reach || p === a || p === b) continue;
        const want = Math.min(gap, CHORD * Math.min(wayBetween(p, a), wayBetween(p, b)));
        const weight = (REPULSION * size * (p.edge < 0 ? 2 : 1)) / step;
        pairs.push({ p, a, b, want, weight, x: 0, y: 0, room: 0 });
      }
    }
  }
  return pairs;
}

/**
 * Three particles in a row, along a curve or through a node, which like to be in line.
 * @param {Picture} picture @param {Particle[]} nodes @param {Particle[][]} chains
 */
function jointsOf(picture, nodes, chains) {
  const joints = chains.flatMap((chain) => chain.slice(2).map((_, i) => chain.slice(i, i + 3)));
  endsOf(picture).forEach((darts, node) => {
    const next = darts.map((d) => chains[d >> 1][d & 1 ? chains[d >> 1].length - 2 : 1]);
    for (let i = 1; i < next.length; i += 2) joints.push([next[i - 1], nodes[node], next[i]]);
  });
  return joints;
}

/** @param {Particle[]} joint */
function bend([a, b, c]) {
  const dx = BENDING * ((a.x + c.x) / 2 - b.x);
  const dy = BENDING * ((a.y + c.y) / 2 - b.y);
  b.push(dx, dy, BENDING);
  a.push(-dx / 2, -dy / 2, BENDING / 2);
  c.push(-dx / 2, -dy / 2, BENDING / 2);
}

/** @param {Particle[]} chain @param {number} tension */
function pull(chain, tension) {
  for (let i = 1; i < chain.length; i++) {
    const a = chain[i - 1];
    const b = chain[i];
    a.push(tension * (b.x - a.x), tension * (b.y - a.y), tension);
    b.push(tension * (a.x - b.x), tension * (a.y - b.y), tension);
  }
}

/** @param {Pair} pair */
function repel(pair) {
  const { p, a, b, want, weight } = pair;
  const share = nearestShare(p, a, b);
  const dx = p.x - a.x - (b.x - a.x) * share;
  const dy = p.y - a.y - (b.y - a.y) * share;
  const apart = Math.sqrt(dx * dx + dy * dy);
  pair.x = dx / apart;
  pair.y = dy / apart;
  pair.room = 0.4 * Math.max(0, apart - CONTACT);
  if (apart >= want) return;
  const force = weight * want * (want / apart - 1);
  const stiffness = weight * (want / apart) ** 2;
  p.push(force * pair.x, force * pair.y, stiffness);
  a.push(-force * (1 - share) * pair.x, -force * (1 - share) * pair.y, stiffness * (1 - share));
  b.push(-force * share * pair.x, -force * share * pair.y, stiffness * share);
}

/**
 * @param {Particle[]} rim with its region on the left @param {number} gap
 * @param {number} tension which the pressure has to overcome
 */
function inflate(rim, gap, tension) {
  const share = Math.max(area(rim) / (AREA_MIN * gap * gap), 0.05);
  const pressure = (PRESSURE + 2 * tension) * (1 / Math.sqrt(share) - 1);
  if (pressure <= 0) return;
  rim.forEach((particle, i) => {
    const a = rim[(i || rim.length) - 1];
    const b = rim[(i + 1) % rim.length];
    particle.push((pressure * (a.y - b.y)) / 2, (pressure * (b.x - a.x)) / 2, 0);
  });
}

/** @param {Particle[]} nodes @param {number[]} radii the room that each likes around it */
function spread(nodes, radii) {
  for (let i = 0; i < nodes.length; i++) {
    for (let j = 0; j < i; j++) {
      const p = nodes[i];
      const q = nodes[j];
      const squeeze = (radii[i] + radii[j]) / distance(p, q);
      if (squeeze <= 1) continue;
      const force = SPOT_REPULSION * (squeeze - 1) * squeeze ** 2;
      const stiffness = SPOT_REPULSION * squeeze ** 3;
      p.push(force * (p.x - q.x), force * (p.y - q.y), stiffness);
      q.push(force * (q.x - p.x), force * (q.y - p.y), stiffness);
    }
  }
}

/**
 * Turns the force on a particle into its step, which stays on the board.
 * @param {Particle} particle @param {Picture} picture @param {number} gap
 */
function planStep(particle, { width, height }, gap) {
  const margin = 0.5 * gap;
  const dx = Math.max(0, margin - particle.x) - Math.max(0, particle.x + margin - width);
  const dy = Math.max(0, margin - particle.y) - Math.max(0, particle.y + margin - height);
  if (dx || dy) particle.push(dx, dy, 1);
  const scale = Math.max(1, particle.stiffness);
  particle.dx = particle.dx / scale + MOMENTUM * particle.lastX;
  particle.dy = particle.dy / scale + MOMENTUM * particle.lastY;
  const size = Math.sqrt(particle.dx ** 2 + particle.dy ** 2);
  particle.allowed = particle.moves ? Math.min(1, (SPEED_MAX * gap) / size) : 0;
  particle.hold(-1, 0, 0.4 * Math.max(0, particle.x - CONTACT));
  particle.hold(0, -1, 0.4 * Math.max(0, particle.y - CONTACT));
  particle.hold(1, 0, 0.4 * Math.max(0, width - particle.x - CONTACT));
  particle.hold(0, 1, 0.4 * Math.max(0, height - particle.y - CONTACT));
}

/** @param {Particle} particle */
function takeStep(particle) {
  particle.lastX = particle.dx * particle.allowed;
  particle.lastY = particle.dy * particle.allowed;
  particle.x += particle.lastX;
  particle.y += particle.lastY;
  particle.dx = particle.dy = particle.stiffness = 0;
}

/**
 * @param {Picture} picture
 * @param {number} tension how hard curves pull themselves short, from 0 to 0.5
 * @param {boolean} lastOnly whether all but the last edge stays where it is
 * @param {number[][]} rims the darts around each region but the outer one
 * @returns {Picture} with the same topology, and coordinates off the grain
 */
export function relaxRound(picture, tension, lastOnly, rims) {
  const gap = gapOf(picture);
  const nodes = picture.nodes.map((node, i) => {
    const particle = new Particle(node, !lastOnly);
    particle.from = particle.to = i;
    return particle;
  });
  const chains = picture.edges.map((_, e, { length }) =>
    chainOf(picture, nodes, e, !lastOnly || e === length - 1),
  );
  const particles = [...nodes, ...chains.flatMap((chain) => chain.slice(1, -1))];
  const pairs = nearPairs(picture, particles, chains);
  const joints = jointsOf(picture, nodes, chains);
  const radii = endsOf(picture).map((darts) => gap * (darts.length < 3 ? 0.8 : 0.45));
  const rings = rims.map((darts) =>
    darts.flatMap((d) => (d & 1 ? [...chains[d >> 1]].reverse() : chains[d >> 1]).slice(1)),
  );

  for (let step = 0; step < STEPS; step++) {
    for (const chain of chains) pull(chain, tension);
    joints.forEach(bend);
    pairs.forEach(repel);
    for (const ring of rings) inflate(ring, gap, tension);
    spread(nodes, radii);
    for (const particle of particles) planStep(particle, picture, gap);
    for (const { p, a, b, x, y, room } of pairs) {
      p.hold(-x, -y, room);
      a.hold(x, y, room);
      b.hold(x, y, room);
    }
    particles.forEach(takeStep);
  }

  return {
    ...picture,
    nodes: picture.nodes.map((node, i) => ({ ...node, x: nodes[i].x, y: nodes[i].y })),
    edges: picture.edges.map((edge, e) => ({
      ...edge,
      points: chains[e].slice(1, -1).map(({ x, y }) => ({ x, y })),
    })),
  };
}
