// What becomes of strokes drawn by hand, tidy or not.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { positionText } from '../../solver/play/page/geometry/notation.js';
import {
  lineOf,
  livesOf,
  startPicture,
  withEdge,
} from '../../solver/play/page/geometry/picture.js';
import { distance, subdivide } from '../../solver/play/page/geometry/plane.js';
import { readMove } from '../../solver/play/page/geometry/regions.js';
import { relax } from '../../solver/play/page/geometry/relax.js';
import { route } from '../../solver/play/page/geometry/route.js';
import { finish, sketch } from '../../solver/play/page/game/turn.js';
import { Illegal, withStroke } from '../../solver/play/page/geometry/stroke.js';
import { countCrossings, pictureLines } from './support/crossings.js';
import { randomMove, seeded } from './support/players.js';

/** @import {Picture} from '../../solver/play/page/geometry/picture.js' */

/** @param {string} text such as "1,2 3,4" */
function points(text) {
  return text.split(' ').map((pair) => ({ x: +pair.split(',')[0], y: +pair.split(',')[1] }));
}

/** @type {Picture} */
const CROSS = {
  width: 1000,
  height: 1000,
  placed: 4,
  nodes: points('200,500 800,500 500,200 500,800'),
  edges: [],
};

/** @param {Picture} picture @param {string} text */
function stroke(picture, text, mayCross = false) {
  const drawn = withStroke(picture, subdivide(points(text), 7), {
    reach: 30,
    newSpot: true,
    mayCross,
  });
  assert.ok(drawn);
  return drawn;
}

test('a stroke that starts and ends near spots joins them, and gets a new spot', () => {
  const drawn = stroke(CROSS, '190,510 810,480');
  assert.deepEqual(livesOf(drawn), [2, 2, 3, 3, 1]);
  assert.equal(positionText(drawn), '1a1a.0.0');
});

test('a loop has on its right what it goes around clockwise, and else the rest', () => {
  const clockwise = stroke(CROSS, '200,500 450,100 650,200 200,500');
  assert.deepEqual(readMove(clockwise, true).enclosed, [3]);
  const other = stroke(CROSS, '200,500 650,200 450,100 200,500');
  assert.deepEqual(readMove(other, true).enclosed, [2, 4]);
});

test('a click is no move and no fault', () => {
  const options = { reach: 30, newSpot: true, mayCross: false };
  assert.equal(withStroke(CROSS, points('200,500 201,500'), options), null);
  assert.equal(withStroke(CROSS, points('50,50 50,50'), options), null);
});

test('a slip off a spot is no loop, in any direction, but a small ring is', () => {
  const options = { reach: 22, newSpot: true, mayCross: false };
  for (let angle = 0; angle < 6.3; angle += 0.4) {
    for (const [far, bend, back] of [
      [12, 0, 12],
      [16, 5, 16],
      [21, 7, 21],
      [26, 3, 2],
    ]) {
      const slip = [
        [0, 0],
        [far / 2, bend],
        [far, 0],
        [back, -1],
      ].map(([along, aside]) => ({
        x: 203 + along * Math.cos(angle) - aside * Math.sin(angle),
        y: 500 + along * Math.sin(angle) + aside * Math.cos(angle),
      }));
      const judged = () => withStroke(CROSS, subdivide(slip, 4), options);
      if (distance(slip[3], CROSS.nodes[0]) <= options.reach) assert.equal(judged(), null);
      else assert.throws(judged, /must end at a spot/);
    }
  }
  const ring = subdivide(points('200,500 212,488 224,500 212,512 200,500'), 4);
  assert.ok(withStroke(CROSS, ring, options));
  const close = { ...CROSS, nodes: points('200,500 240,500') };
  assert.equal(withStroke(close, points('212,500 224,500'), options), null);
});

test('each kind of bad stroke is refused with its reason', () => {
  const joined = stroke(CROSS, '200,500 800,500');
  for (const [text, reason] of [
    ['300,300 500,200', 'must start at a spot'],
    ['500,200 700,300', 'must end at a spot'],
    ['500,200 350,400 350,600 500,800', 'not cross another'],
    ['500,200 300,500 200,500', 'not cross another'],
    ['500,200 800,500 500,800', 'pass through a spot'],
    ['500,200 700,300 700,100 600,400 800,500', 'not cross itself'],
    ['500,200 700,200 500,200', 'run along itself'],
    ['500,200 600,200 600,201 500,201', 'needs room inside'],
  ]) {
    assert.throws(() => stroke(joined, text), new RegExp(reason), text);
  }
});

test('where a curve may cross itself, its loop is a region', () => {
  const drawn = stroke(CROSS, '200,500 650,250 500,50 350,250 800,500', true);
  assert.equal(drawn.nodes.filter((node) => node.crossing).length, 1);
  assert.ok(
    positionText(drawn)
      .split('|')
      .some((region) => /^[A-Z]?\.?0$/.test(region)),
  );
  assert.equal(positionText(relax(drawn).at(-1) ?? CROSS), positionText(drawn));
});

test('a curve is routed through a gap far narrower than a pixel', () => {
  let picture = { ...CROSS, placed: 6, nodes: points('100,500 900,500 2,2 2,998 998,2 998,998') };
  picture = withEdge(picture, { from: 2, to: 4, line: points('2,2 500,499.8 998,2') });
  picture = withEdge(picture, { from: 3, to: 5, line: points('2,998 500,500.2 998,998') });
  const move = { from: { spot: 1, end: 0 }, to: { spot: 2, end: 0 }, newSpot: false, enclosed: [] };
  const drawn = withEdge(picture, route(picture, move, false));
  for (const frame of [drawn, ...relax(drawn)])
    assert.equal(countCrossings(pictureLines(frame)), 0);
});

test('seeded scribbles are refused, or else keep their meaning as they relax', () => {
  const random = seeded(7);
  let accepted = 0;
  for (let attempt = 0; attempt < 60; attempt++) {
    const wander = Array.from({ length: random(6) }, () => `${4 + random(992)},${4 + random(992)}`);
    const text = ['200,500', ...wander, random(2) ? '200,500' : '800,500'].join(' ');
    if (text === '200,500 200,500') continue;
    let drawn;
    try {
      drawn = stroke(CROSS, text, attempt % 2 === 0);
    } catch (error) {
      assert.ok(error instanceof Illegal, text);
      continue;
    }
    accepted++;
    for (const frame of relax(drawn)) {
      assert.equal(countCrossings(pictureLines(frame)), 0, text);
      assert.equal(positionText(frame), positionText(drawn), text);
    }
  }
  assert.ok(accepted > 20);
});

test('every curve of the computer is open enough for a hand to follow, empty loops too', () => {
  for (let seed = 0; seed < 6; seed++) {
    const random = seeded(seed);
    let picture = startPicture(1 + seed, 1);
    for (let move; (move = randomMove({ picture, rules: 'normal' }, random));) {
      const sketched = sketch({ picture }, move, false);
      const line = lineOf(sketched, sketched.edges[picture.edges.length]);
      const drawn = withStroke(picture, line, { reach: 35, newSpot: true, mayCross: false });
      assert.deepEqual(drawn && readMove(drawn, true), move, `seed ${seed}`);
      picture = relax(finish(sketched, move)).at(-1) ?? picture;
    }
  }
});

test('a loop around its own boundary goes once around a spot that is tied to its corner', () => {
  const spots = { ...CROSS, nodes: points('200,200 260,200 120,200 900,900') };
  const picture = withEdge(spots, { from: 0, to: 1, line: points('200,200 260,200') });
  const corner = { spot: 1, end: 0 };
  const move = { from: corner, to: corner, newSpot: false, enclosed: [4] };
  const curve = route(picture, move, false);
  assert.equal(new Set(curve.line.map(({ x, y }) => `${x},${y}`)).size, curve.line.length - 1);
  assert.equal(countCrossings([curve.line]), 0);
  assert.deepEqual(readMove(withEdge(picture, curve), false), move);
});
