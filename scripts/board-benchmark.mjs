#!/usr/bin/env node
// How soon the board's computer has a proved move. Each game has a new server and no database. A
// guess counts as a miss, and times are on the wall clock, as a player sees them.
//
// Without --book the computer has only its search. From each start of a range it plays three whole
// games: against itself, and on either side against random moves.
//
// With --book it has the book, as it has for users. From each start named it plays the winning side
// of five games against random moves. The status is 1 unless all its moves were proved to win.
//
// Usage, after make build/sprouts-play:
//   scripts/board-benchmark.mjs [--rules RULES] [FEWEST-SPOTS [MOST-SPOTS]]
//   scripts/board-benchmark.mjs [--rules RULES] --book SPOTS...

import { parseArgs } from 'node:util';

import { startPicture } from '../solver/play/page/geometry/picture.js';
import { firstTurn, lineUpTo } from '../solver/play/page/game/turn.js';
import { draw, randomMove, seeded } from '../tests/browser/support/players.js';
import { startServer } from '../tests/browser/support/server.js';

/** @import {Line} from '../solver/play/page/game/api.js' */

const TARGET_SECONDS = 2;
/** As the page has it at first. */
const THINKING_SECONDS = 5;
const BOOK_GAMES = 5;

/** @typedef {{seconds: number, proved: boolean}} Sample */

/** @param {string} rules @param {number} spots @param {string} players `c` for the computer, `r` for random moves */
async function playGame(rules, spots, players) {
  const { api, stop } = await startServer();
  const random = seeded(spots);
  /** @type {Sample[]} */
  const samples = [];
  let turn = await firstTurn(api, rules, startPicture(spots, 1));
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

/**
 * Nothing is drawn, which would take longer than the play. Given no time, the server picks any of
 * the distinct moves of a lost position, and so serves as the random player.
 * @param {string} rules @param {number} spots @param {number} seed
 */
async function playBookGame(rules, spots, seed) {
  const { api, stop } = await startServer([], true);
  /** @type {Sample[]} */
  const samples = [];
  /** @type {Line} */
  const line = { rules, spots, moves: [] };
  for (let winning = true; !(await api.state(line)).over; winning = !winning) {
    const start = performance.now();
    const { move, outcome } = await api.move(line, winning ? THINKING_SECONDS : 0, seed);
    const seconds = (performance.now() - start) / 1000;
    // The first answer says which side wins. It is timed either way, as it waits for the book.
    const lostStart = line.moves.length === 0 && outcome === 'loss';
    if (winning) samples.push({ seconds, proved: lostStart || outcome === 'win' });
    winning &&= !lostStart;
    line.moves.push(move);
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

const { values, positionals } = parseArgs({
  options: { book: { type: 'boolean' }, rules: { type: 'string', default: 'normal' } },
  allowPositionals: true,
});
const numbers = positionals.map(Number);
const [fewest = 2, most = 20] = numbers;
const starts = values.book
  ? numbers
  : Array.from({ length: most - fewest + 1 }, (_, i) => fewest + i);
if (starts.length === 0 || !starts.every((spots) => spots >= 1)) {
  console.error(
    'Usage: scripts/board-benchmark.mjs [--rules RULES] [FEWEST [MOST] | --book SPOTS...]',
  );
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
for (const spots of starts) {
  const samples = [];
  if (values.book) {
    for (let seed = 0; seed < BOOK_GAMES; seed++)
      samples.push(...(await playBookGame(values.rules, spots, seed)));
  } else {
    for (const players of ['cc', 'cr', 'rc'])
      samples.push(...(await playGame(values.rules, spots, players)));
  }
  report(spots, samples);
  all.push(...samples);
}
report('all', all);
if (values.book && !all.every((sample) => sample.proved)) process.exitCode = 1;
