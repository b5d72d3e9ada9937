// Studying records and positions on the page, in Chromium.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

import { loopAt, openBoard } from './support/board.js';
import { drag, hint, sees, spotsOn } from './support/page.js';

const { address, page, start, lives, record, atMove, paste, holds } = await openBoard();
const clipboard = () => page.evaluate(() => navigator.clipboard.readText());

const RECORD = '4+ 1(5)2 1(6)1[3] 3(7)6 2(8)4';

test('a pasted record is stepped through, analysed, copied and saved', async () => {
  await start(2, 'pc');
  const text = '3+ 1(4)1[2] 1(5@2)4';
  await paste(text, 'through 2 moves');
  for (const move of [1, 2]) {
    await page.click('#redo');
    await atMove(move);
  }
  await page.check('#set-analysis');
  await sees(page, 'verdict', 'Green wins with best play');
  assert.deepEqual((await page.textContent('#position'))?.split('+').sort(), ['0', '0.2']);
  assert.deepEqual((await page.locator('#nimbers text').allTextContents()).sort(), ['*0', '*1']);
  assert.equal(await page.locator('#lands path').count(), 2);

  await page.evaluate(() => navigator.clipboard.writeText(''));
  await page.click('#copy');
  await sees(page, 'message', 'clipboard');
  assert.equal(await clipboard(), text);
  const [download] = await Promise.all([page.waitForEvent('download'), page.click('#save')]);
  const saved = readFileSync(await download.path(), 'utf8');
  assert.match(saved, /^<svg xmlns="http:\/\/www.w3.org\/2000\/svg".*viewBox/);
  assert.equal(saved.match(/class="spot"/g)?.length, 5);
});

test('presses of Redo all count, though they come faster than the moves are drawn', async () => {
  await start(2, 'pp');
  await page.fill('#record', RECORD);
  await page.click('#load');
  await sees(page, 'message', 'through 4 moves');
  await page.$eval('#redo', (/** @type {HTMLElement} */ redo) => {
    for (let presses = 0; presses < 5; presses++) redo.click();
  });
  await atMove(4);
  await page.click('#undo');
  await atMove(3);
});

test('pasted text stays text, and a bad record leaves the game as it was', async () => {
  await start(4, 'pp');
  await page.fill('#record', '2+ <b id="bold">(x)</b>');
  await page.click('#load');
  await sees(page, 'message', /Column 4.*</);
  assert.equal(await page.locator('#bold').count(), 0);
  assert.deepEqual(await lives(), [3, 3, 3, 3]);
});

test('a record shows its winner, its mistakes and the better moves', async () => {
  await start(2, 'pc');
  await paste('8+ 1(9)2 1(10)1[3,4] 3(11)10 5(12)6 II', 'Recorded winner: the second player');
  await sees(page, 'summary', /second player.*1 move threw a win away.$/);
  const mistake = page.locator('#moves .mistake', { hasText: '5(12)6 ??' });
  const better = ((await mistake.locator('.better').textContent()) ?? '').split(' ')[0];
  await mistake.locator('.played').click();
  await sees(page, 'message', `threw the win away; ${better} wins`);
  await mistake.locator('.better').click();
  await sees(page, 'message', 'The dashed curve wins');
  assert.equal(await page.locator('#pen path[stroke-dasharray]').count(), 1);
});

test('a record stays whole, and a move in it is a variation with a way back', async () => {
  await start(2, 'pc');
  await paste(RECORD);
  await page.click('#copy');
  await sees(page, 'message', 'clipboard');
  assert.equal(await clipboard(), RECORD);
  await page.click('#redo');
  await atMove(1);
  assert.equal(await record(), RECORD);
  await drag(page, loopAt((await spotsOn(page))[3]));
  await holds('4+ 1(5)2 4(6)4');
  await page.reload();
  await page.getByText('Back to the record').click();
  await holds(RECORD);
  await atMove(1);
  await page.locator('#timeline').fill('4');
  await atMove(4);
});

test('the keys step after a paste, and after the slider', async () => {
  await start(2, 'pc');
  await paste(RECORD);
  await page.keyboard.press('ArrowRight');
  await atMove(1);
  await page.locator('#timeline').fill('4');
  await atMove(4);
  await page.keyboard.press('Control+z');
  await atMove(3);
  await page.keyboard.press('ArrowLeft');
  await atMove(2);
});

test('the slider and the board agree, whatever is clicked while a record is drawn', async () => {
  for (const [target, reached] of /** @type {const} */ ([
    ['#board', 4],
    ['#set-numbers', 2],
  ])) {
    await start(2, 'pp');
    await paste(RECORD);
    /** @type {Promise<import('playwright-core').Route>} */
    const third = new Promise((hold) =>
      page.route('**/api/state', (route) =>
        route.request().postDataJSON().moves.length === 3 ? hold(route) : route.continue(),
      ),
    );
    await page.locator('#timeline').fill('4');
    const held = await third;
    await sees(page, 'message', 'Drawing move 3 of 4');
    await page.click(target);
    await held.continue();
    await page.unrouteAll();
    await atMove(reached);
    assert.equal(await page.inputValue('#timeline'), String(reached));
    assert.equal((await lives()).length, 4 + reached);
  }
});

test('a copied Black-and-White record comes back with its rules', async () => {
  const [a, b] = await start(3, 'pp', 'black-white');
  await drag(page, [a, b]);
  await atMove(1);
  const copied = await record();
  await start(2, 'pp');
  await paste(copied);
  await sees(page, 'goal', 'Black-and-White play');
  await paste('3+ 1(4)2');
  await sees(page, 'goal', 'Normal play');
});

test('your own record, whole or cut short, is still a game against the computer', async () => {
  const [a, b] = await start(3, 'pc');
  await drag(page, [a, b]);
  await atMove(2);
  const own = await record();
  await paste(`${own}\n`, 'record of this game');
  await sees(page, 'status', 'Your move');
  await page.click('#new');
  await atMove(0);
  await paste(own, '');
  await atMove(2);
  await sees(page, 'status', 'Your move');
  await paste('3+ 1(4)2');
  await sees(page, 'players', 'the computer red');
});

test('a position opens from the box and from a link, and is played', async () => {
  await start(2, 'pp', 'misere');
  await paste('0*4.A|0*4.A', '');
  await page.waitForFunction(() => document.querySelectorAll('#spots .spot').length === 9);
  await drag(page, await hint(page));
  await atMove(1);
  const position = await record();
  await page.click('#link');
  await sees(page, 'message', 'link is on the clipboard');
  const link = await clipboard();

  await start(2, 'pc');
  await page.goto(link);
  await holds(position);
  await sees(page, 'goal', 'Misère');
  await page.goto(`${address}?position=0.2+0*2`);
  await holds('0.2+0*2');
  await page.reload();
  await holds('0.2+0*2');
  await paste('ABCD|ACBD', /cannot be drawn.*would cross/);
});

test('where the clipboard is refused, the text is selected instead', async () => {
  await start(2, 'pp');
  await paste(RECORD);
  await page.evaluate(() => (navigator.clipboard.writeText = () => Promise.reject(new Error())));
  await page.click('#copy');
  await sees(page, 'message', 'refused the clipboard');
  assert.equal(await page.evaluate(() => String(getSelection())), RECORD);
});
