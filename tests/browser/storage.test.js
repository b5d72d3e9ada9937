// Stored games, with a stand-in for the browser's storage that has its limit.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { Game } from '../../solver/play/page/game/game.js';
import { GameStorage } from '../../solver/play/page/game/storage.js';
import {
  startPicture,
  withEdge,
  withNewSpot,
  withPlacedSpot,
} from '../../solver/play/page/geometry/picture.js';

/** @import {Turn} from '../../solver/play/page/game/turn.js' */

/** @param {number} limit in characters; browsers allow five million */
function newStorage(limit) {
  /** @type {Record<string, string>} */
  const items = Object.create({
    getItem: (/** @type {string} */ key) => items[key] ?? null,
    removeItem: (/** @type {string} */ key) => delete items[key],
    setItem(/** @type {string} */ key, /** @type {string} */ value) {
      const size = Object.values({ ...items, [key]: value }).reduce(
        (sum, text) => sum + text.length,
        0,
      );
      if (size > limit) throw new Error('the storage is full');
      items[key] = value;
    },
  });
  return items;
}

/** A browser with nothing stored. @param {number} limit */
function reset(limit) {
  Object.assign(globalThis, { localStorage: newStorage(limit), sessionStorage: newStorage(limit) });
}

const newTab = () => new GameStorage(() => 'a game');

/** Its curves cross, which storage does not mind, and are longer than real ones. @param {number} moves */
function longGame(moves) {
  const corner = { spot: 1, end: 0 };
  const move = { from: corner, to: corner, newSpot: true, enclosed: [2, 3] };
  /** @type {Turn} */
  let turn = {
    rules: 'normal',
    picture: startPicture(60, 1),
    played: 0,
    moves: [],
    fresh: 0,
    position: '0*60',
    over: false,
  };
  const game = new Game([turn], 'pp');
  for (let played = 1; played <= moves; played++) {
    const [from, to] = [played % 60, (played + 25) % 60];
    const curved = withEdge(turn.picture, {
      from,
      to,
      line: [from, to].map((n) => turn.picture.nodes[n]),
    });
    const picture = withNewSpot(curved, curved.edges.length - 1);
    game.play((turn = { ...turn, picture, played, moves: Array(played).fill(move), fresh: 2 }));
    if (played === 9)
      game.play((turn = { ...turn, picture: withPlacedSpot(picture, { x: 5, y: 5 }), fresh: 0 }));
  }
  return game;
}

test('a game of 135 moves from 60 spots comes back with every turn', () => {
  reset(5e6);
  const game = longGame(135);
  game.at = 70;
  assert.ok(JSON.stringify(game).length > 5e6);
  assert.ok(newTab().save(game, {}));
  const { at, turns } = newTab().restore().game ?? assert.fail();
  assert.equal(at, 70);
  assert.deepEqual(JSON.parse(JSON.stringify(turns)), game.turns);
});

test('when the storage is full the oldest game goes, and none if that would not help', (t) => {
  reset(3e4);
  const tab = newTab();
  let time = 0;
  t.mock.method(Date, 'now', () => time++);
  const games = Array.from({ length: 12 }, () => longGame(2));
  for (const game of games) assert.ok(tab.save(game, {}));
  const kept = tab.list().map(({ id }) => id);
  assert.ok(kept.length > 1 && kept.length < games.length);
  assert.deepEqual(
    kept,
    games
      .map(({ id }) => id)
      .reverse()
      .slice(0, kept.length),
  );
  assert.equal(tab.save(longGame(60), {}), false);
  assert.deepEqual(
    tab.list().map(({ id }) => id),
    kept,
  );
});
