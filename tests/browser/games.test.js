// Seeded games, drawn by the page's modules and judged by the real server. GAMES sets how many,
// and SEED the first; every fifty-six of them have each of 2-15 spots under each rule set.

import assert from 'node:assert/strict';
import { after, test } from 'node:test';

import { positionText } from '../../solver/play/page/geometry/notation.js';
import { pointsOf, roomiestPoint, startPicture } from '../../solver/play/page/geometry/picture.js';
import { readMoves } from '../../solver/play/page/geometry/regions.js';
import { edgePaths } from '../../solver/play/page/geometry/shape.js';
import { firstTurn, lineUpTo, turnWithSpot } from '../../solver/play/page/game/turn.js';
import { setupPicture } from '../../solver/play/page/game/setup.js';
import { countCrossings, flatten, pictureLines } from './support/crossings.js';
import { RULES, draw, randomMove, seeded } from './support/players.js';
import { startServer } from './support/server.js';

/** @import {Turn} from '../../solver/play/page/game/turn.js' */

const { api, stop } = await startServer();
after(stop);

/** @param {Turn} turn */
async function assertSound(turn) {
  const { picture } = turn;
  const moves = [...(turn.setup ?? []), ...lineUpTo(turn).moves];
  assert.equal(countCrossings(edgePaths(picture).map(flatten)), 0, 'as it is shown');
  const { width, height } = picture;
  assert.ok(pointsOf(picture).every(({ x, y }) => x > 0 && y > 0 && x < width && y < height));
  assert.deepEqual(
    readMoves(
      picture,
      moves.map((move) => move.newSpot),
    ),
    moves,
  );
  assert.equal((await api.position(positionText(picture))).position, turn.position);
}

const first = Number(process.env.SEED ?? 0);
for (let seed = first; seed < first + Number(process.env.GAMES ?? 4); seed++) {
  const spots = 2 + ((seed * 9) % 14);
  const rules = RULES[(seed + Math.floor(seed / 28)) % 4];
  test(`seed ${seed}: each move of ${spots} spots, ${rules}, is drawn as it is meant`, async () => {
    const random = seeded(seed);
    let turn = await firstTurn(api, rules, startPicture(spots, 0.6 + random(13) / 10));
    for (let move; (move = randomMove(turn, random));) {
      const line = lineUpTo(turn);
      const meant = await api.state({ ...line, moves: [...line.moves, move] });
      const anyUntouched = random(4) === 0;
      const next = await draw(api, turn, move, anyUntouched);
      turn = next.turn;
      for (const frame of next.frames) assert.equal(countCrossings(pictureLines(frame)), 0);
      if (!anyUntouched) assert.deepEqual(turn.moves?.at(-1), move);
      assert.equal(turn.position, meant.position, meant.record);
      await assertSound(turn);
      assert.equal((await api.state(await api.open(turn.position))).position, turn.position);
    }
    assert.ok(turn.over, turn.record);
  });
}

test('a spot added in mid-game lands in the region where it is put', async () => {
  const random = seeded(1);
  let turn = await firstTurn(api, 'normal', startPicture(3, 1));
  for (let added = 0; added < 4; added++) {
    const move = randomMove(turn, random);
    assert.ok(move);
    ({ turn } = await draw(api, turn, move, false));
    turn = await turnWithSpot(api, turn, roomiestPoint(turn.picture));
    await assertSound(turn);
  }
  assert.match(turn.record ?? '', /^7\+ \d!?\(8/);
  await assert.rejects(turnWithSpot(api, turn, turn.picture.nodes[0]), /no room/);
});

for (const text of [
  '!',
  '0.1',
  '0.2',
  '0*4.A|0*4.A',
  '0.A|0.A.1a1a+0.22+AB|A2B',
  'A1B2C.D2E1|0.CBA|1DE',
]) {
  test(`the position ${text} is drawn, and can be played on`, async () => {
    const { spots, setup = [] } = await api.open(text);
    const picture = await setupPicture(spots, setup, 1.3, async () => {});
    let turn = await firstTurn(api, 'normal', picture, setup);
    assert.equal(turn.position, (await api.position(text)).position);
    const move = randomMove(turn, seeded(0));
    if (move) ({ turn } = await draw(api, turn, move, false));
    await assertSound(await turnWithSpot(api, turn, roomiestPoint(turn.picture)));
  });
}

test('the check for crossings finds one', () => {
  assert.equal(countCrossings(['M0 0Q5 20 10 0', 'M5 0L5 20'].map(flatten)) > 0, true);
  assert.equal(countCrossings(['M0 0Q5 20 10 0', 'M5 0L5 9'].map(flatten)), 0);
});
