// How the computer plays. WINS=N plays N games against random moves from each of 3-14 spots.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';

import { startPicture } from '../../solver/play/page/geometry/picture.js';
import { firstTurn, lineUpTo } from '../../solver/play/page/game/turn.js';
import { RULES, draw, randomMove, seeded } from './support/players.js';
import { program, scratchFolder, startServer } from './support/server.js';

const { api, stop } = await startServer();
after(stop);

/** @param {string} rules @param {number} spots @param {number} seed */
async function assertWinsFromTheWinningSide(rules, spots, seed) {
  const random = seeded(100 * seed + spots);
  let turn = await firstTurn(api, rules, startPicture(spots, 1));
  let computers = (await api.move(lineUpTo(turn), 60, seed)).outcome === 'win';
  for (; !turn.over; computers = !computers) {
    const choice = computers ? await api.move(lineUpTo(turn), 60, seed) : null;
    if (choice) assert.equal(choice.outcome, 'win', turn.record);
    const move = choice?.move ?? randomMove(turn, random);
    assert.ok(move);
    ({ turn } = await draw(api, turn, move, computers));
  }
  assert.equal(computers, rules.endsWith('misere'), turn.record);
}

const wins = Number(process.env.WINS ?? 0);
for (const spots of wins ? [3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14] : [6, 9]) {
  test(`from the winning side of ${spots} spots it beats random play`, async () => {
    for (let seed = 0; seed < (wins || 1); seed++) {
      await assertWinsFromTheWinningSide('normal', spots, seed);
    }
  });
}

for (const rules of RULES) {
  test(`it beats random play under ${rules} rules`, async () => {
    for (const spots of [3, 4]) await assertWinsFromTheWinningSide(rules, spots, 0);
  });
}

test('when lost, it leaves the fewest ways to win', async () => {
  const start = { rules: 'normal', spots: 2, moves: [] };
  const options = { cwd: scratchFolder(), env: { ...process.env, SPROUTS_DB: '' } };
  /** @param {string} position @returns {{position: string, outcome: string}[]} */
  const children = (position) =>
    execFileSync(program('sprouts'), ['moves', position, '--solve', '--json', '--quiet'], options)
      .toString()
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
  const shares = new Map(
    children('2').map(({ position }) => {
      const replies = children(position);
      return [position, replies.filter((r) => r.outcome === 'loss').length / replies.length];
    }),
  );
  assert.ok(new Set(shares.values()).size > 1);
  for (let seed = 0; seed < 6; seed++) {
    const { move, outcome } = await api.move(start, 60, seed);
    const { position } = await api.state({ ...start, moves: [move] });
    assert.equal(outcome, 'loss');
    assert.equal(shares.get(position), Math.min(...shares.values()));
  }
});

test('analysis gives the outcome, and each land with its nimber and regions', async () => {
  const game = await api.open('3+ 1(4)1[2] 1(5@2)4');
  const { outcome, lands } = await api.analysis(game, 60);
  assert.equal(outcome, 'win');
  const found = lands.map((land) => [land.position, land.nimber, land.corners.length]);
  assert.deepEqual(found.sort(), [
    ['0.', 0, 1],
    ['0.2', 1, 1],
  ]);
});

for (const rules of RULES) {
  test(`under ${rules} rules it marks the mistakes that replay does, with moves that win`, async () => {
    const random = seeded(3);
    let turn = await firstTurn(api, rules, startPicture(4, 1));
    for (let move; (move = randomMove(turn, random));)
      ({ turn } = await draw(api, turn, move, false));
    const line = lineUpTo(turn);
    const { steps, complete } = await api.review(line, 60);
    const command = ['replay', turn.record ?? '', '--solve', '--json', '--quiet', '--db', 'db'];
    const replay = JSON.parse(
      execFileSync(program('sprouts'), command, { cwd: scratchFolder() }).toString(),
    );
    assert.ok(complete && steps.some((step) => step.mistake), turn.record);
    for (const [i, { mistake, better }] of steps.entries()) {
      assert.deepEqual(
        [mistake, better !== null],
        Array(2).fill(replay.steps[i].mistake),
        turn.record,
      );
      if (!better) continue;
      const instead = { ...line, moves: [...line.moves.slice(0, i), better.move] };
      assert.equal((await api.analysis(instead, 60)).outcome, 'loss');
    }
  });
}

test('in misere play it guesses in a large game, and proves a small one', async () => {
  const game = { rules: 'misere', spots: 40, moves: [] };
  const { move, outcome } = await api.move(game, 0, 0);
  assert.equal(outcome, 'unknown');
  assert.equal((await api.state({ ...game, moves: [move] })).over, false);
  assert.equal((await api.move({ ...game, spots: 5 }, 60, 0)).outcome, 'win');
});

test('with the book it knows the winning side of a published start without searching', async (t) => {
  const [blank, informed] = [await startServer(), await startServer([], true)];
  t.after(() => Promise.all([blank.stop(), informed.stop()]));
  const start = { rules: 'normal', spots: 11, moves: [] };
  assert.equal((await informed.api.analysis(start, 0)).outcome, 'win');
  const { move, outcome } = await informed.api.move(start, 60, 0);
  assert.equal(outcome, 'win');
  const fresh = await startServer([], true);
  t.after(fresh.stop);
  assert.equal((await fresh.api.analysis({ ...start, moves: [move] }, 0)).outcome, 'loss');
  assert.equal((await blank.api.analysis({ ...start, moves: [move] }, 0)).outcome, 'unknown');
});

test('it reads a database, never changes it, and refuses a damaged one', async () => {
  const db = join(scratchFolder(), 'db');
  execFileSync(program('sprouts'), ['solve', '5', '--db', db, '--quiet']);
  const data = join(db, 'data.mdb');
  const before = readFileSync(data);
  const five = { rules: 'normal', spots: 5, moves: [] };
  const [blank, informed] = [await startServer(), await startServer(['--db', db])];
  try {
    // With no time to search, only the database can tell.
    assert.equal((await blank.api.analysis(five, 0)).outcome, 'unknown');
    assert.equal((await informed.api.analysis(five, 0)).outcome, 'win');
    assert.equal((await informed.api.move({ ...five, spots: 7 }, 60, 0)).outcome, 'loss');
  } finally {
    await Promise.all([blank.stop(), informed.stop()]);
  }
  assert.deepEqual(readFileSync(data), before);
  truncateSync(data, 100);
  await assert.rejects(startServer(['--db', db]), /status 3/);
});
