// No game is lost, whatever the user, another tab or the server does. In Chromium.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { loopAt, openBoard } from './support/board.js';
import { drag, sees, spotsOn } from './support/page.js';
import { program, scratchFolder, startServer } from './support/server.js';

const { address, context, page, open, start, lives, record, atMove, paste, holds } =
  await openBoard();

const PLAYED = '3+ 1(4)2';

async function playOneMove() {
  const [a, b] = await start(3, 'pp');
  await drag(page, [a, b]);
  await holds(PLAYED);
}

test('whatever replaces a game is undone, after a reload too', async () => {
  await playOneMove();
  const replacements = [
    () => paste('3+ 1(4)1 1(5)1', 'Move 2 is illegal'),
    () => page.fill('#record', '12 ').then(() => page.click('#load')),
    () => paste('0.AB|0.AB', ''),
    () =>
      page
        .click('#new')
        .then(() => holds('3+'))
        .then(() => page.click('#more'))
        .then(() => holds('4+')),
  ];
  for (const replace of replacements) {
    await replace();
    await sees(page, 'back', 'Back to the last game');
    await atMove(0);
    await page.reload();
    await page.click('#undo');
    await holds(PLAYED);
    await atMove(1);
  }
});

test('a move in place of an undone one keeps both lines, and the list has every game', async () => {
  await playOneMove();
  await page.click('#undo');
  await atMove(0);
  await drag(page, loopAt((await spotsOn(page))[0]));
  await holds('3+ 1(4)1');
  await page.getByText('Back to the main line').click();
  await holds(PLAYED);
  await sees(page, 'games', /Earlier games \(1\)3 spots, 1 move, variation/);
  await page.selectOption('#games', { index: 1 });
  await holds('3+ 1(4)1');
});

test('two tabs each keep their own game', async () => {
  await playOneMove();
  const other = await context.newPage();
  await other.goto(address);
  await sees(other, 'count', 'Move 1');
  await page.bringToFront();
  await drag(page, loopAt((await spotsOn(page))[2]));
  await atMove(2);
  const first = await record();

  await other.bringToFront();
  await other.check('#set-numbers');
  await drag(other, (await spotsOn(other)).slice(1, 3));
  await sees(other, 'count', 'Move 2');
  const second = await other.inputValue('#record');
  assert.notEqual(second, first);
  for (const tab of [page, other]) {
    await tab.reload();
    await sees(tab, 'count', 'Move 2');
    assert.equal(await tab.inputValue('#record'), tab === page ? first : second);
  }
  await other.close();
});

test('a game stored in the first format is taken up and kept, and rubbish is not', async () => {
  const stored = readFileSync(new URL('support/stored-game-1.json', import.meta.url), 'utf8');
  await open({ 'sprouts-game-1': stored });
  await holds('2+ 1(3)2');
  await page.reload();
  await page.click('#undo');
  await atMove(0);
  await sees(page, 'players', 'Two people');
  await open({
    'sprouts-game-1': '{"turns":[{"picture":7}],"at":0,"script":[]}',
    'sprouts-game-2:x': '{"id":"x"}\n[',
  });
  assert.deepEqual(await lives(), [3, 3, 3, 3, 3]);
});

test('a stalled or restarted server is reported, and play goes on when it is back', async (t) => {
  let server = await startServer();
  t.after(() => server.child.kill('SIGCONT') && server.stop());
  const [a, b] = await start(3, 'pc', 'normal', false, server.address);
  server.child.kill('SIGSTOP');
  await drag(page, [a, b]);
  await sees(page, 'notice', 'does not answer');
  await sees(page, 'status', 'Waiting for the server');
  server.child.kill('SIGCONT');
  await atMove(2);
  assert.ok(await page.isHidden('#notice'));

  await server.stop();
  await page.check('#set-analysis');
  await sees(page, 'notice', 'does not answer');
  server = await startServer(['--port', new URL(server.address).port]);
  await sees(page, 'verdict', 'with best play');
  assert.ok(await page.isHidden('#notice'));
});

test('when the database fails, the page says so and the computer plays on', async (t) => {
  const db = join(scratchFolder(), 'db');
  execFileSync(program('sprouts'), ['solve', '5', '--db', db, '--quiet']);
  const server = await startServer(['--db', db]);
  t.after(server.stop);
  const [a, b] = await start(5, 'pc', 'normal', false, server.address);
  await page.check('#set-analysis');
  await sees(page, 'verdict', 'You win');
  await page.uncheck('#set-analysis');
  await sees(page, 'status', 'Your move');
  truncateSync(join(db, 'data.mdb'), 8192);
  await drag(page, [a, b]);
  await atMove(2);
  await sees(page, 'notice', /damaged.*; play goes on without the database.$/);
});
