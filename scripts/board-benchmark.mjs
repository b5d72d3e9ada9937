#!/usr/bin/env node
// How soon the board's computer has a proved move. From each start it plays three whole games:
// against itself, and on either side against random moves. Each game has a new server and no
// database. A guess counts as a miss, and times are on the wall clock, as a player sees them.
//
// Usage: scripts/board-benchmark.mjs [FEWEST-SPOTS [MOST-SPOTS]]     (after make build/sprouts-play)

import { startPicture } from '../solver/play/page/geometry/picture.js';
import { firstTurn, lineUpTo } from '../solver/play/page/game/turn.js';
import { draw, randomMove, seeded } from '../tests/browser/support/players.js';
import { startServer } from '../tests/browser/support/server.js';

const TARGET_SECONDS = 2;
/** As the page has it at first. */
const THINKING_SECONDS = 5;

/** @typedef {{seconds: number, proved: boolean}} Sample */

/** @param {number} spots @param {string} players `c` for the computer, `r` for random moves */
async function playGame(spots, players) {
  const { api, stop } = await startServer();
  const random = seeded(spots);
  /** @type {Sample[]} */
  const samples = [];
  let turn = await firstTurn(api, 'normal', startPicture(spots, 1));
  for (let move; (move = randomMove(turn, random));) {
    if (players[turn.played % 2] === 'c') {
      const start = performance.now();
      const choice = await api.move(lineUpTo(turn), THINKING_SECONDS, spots);
      const seconds = (performance.now() - start) / 1000;
      samples.push({ seconds, proved: choice.outcome !== 'unknown' });
      move = choice.move;
    }
    ({ turn } = await draw(api, turn, move, true));
  }
  await stop();
  return samples;
}

/** @param {(string | number)[]} cells */
function printRow(...cells) {
  console.log(cells.map((cell) => String(cell).padStart(12)).join(''));
}

/** @param {string | number} name @param {Sample[]} samples */
function report(name, samples) {
  const times = samples.map((sample) => sample.seconds).sort((a, b) => a - b);
  const quick = samples.filter(({ seconds, proved }) => proved && seconds <= TARGET_SECONDS);
  printRow(
    name,
    samples.length,
    `${((100 * quick.length) / samples.length).toFixed(1)}%`,
    samples.filter((sample) => !sample.proved).length,
    ...[0.5, 0.95, 1].map((share) => times[Math.ceil(share * times.length) - 1].toFixed(3)),
  );
}

const [fewest = 2, most = 20] = process.argv.slice(2).map(Number);
if (!(fewest >= 1 && most >= fewest)) {
  console.error('Usage: scripts/board-benchmark.mjs [FEWEST-SPOTS [MOST-SPOTS]]');
  process.exit(2);
}
printRow(
  'spots',
  'moves',
  `within ${TARGET_SECONDS} s`,
  'guesses',
  'median s',
  '95% s',
  'slowest s',
);
const all = [];
for (let spots = fewest; spots <= most; spots++) {
  const samples = [];
  for (const players of ['cc', 'cr', 'rc']) samples.push(...(await playGame(spots, players)));
  report(spots, samples);
  all.push(...samples);
}
report('all', all);
