// Playing on the page in Chromium, as a person would.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { DESK, by, loopAt, openBoard } from './support/board.js';
import { drag, hint, press, sees, spotsOn } from './support/page.js';

/** @typedef {{x: number, y: number}} Point */

const [GREEN, RED, YELLOW] = ['#15993f', '#dc2626', '#f0c000'];

const { page, context, start, lives, record, atMove, paste } = await openBoard();
const penColour = () => page.getAttribute('#pen path', 'stroke');
const cursor = () => page.$eval('#board', (board) => getComputedStyle(board).cursor);

test('a legal stroke is green or red, then black with a new spot', async () => {
  const [a, b] = await start(3, 'pp');
  await page.mouse.move(a.x + 5, a.y);
  assert.equal(await cursor(), 'crosshair');
  await page.mouse.move(a.x + 90, a.y);
  assert.equal(await cursor(), 'auto');

  await press(page, [a, b]);
  assert.equal(await penColour(), GREEN);
  await page.mouse.up();
  await sees(page, 'status', 'Red to move');
  assert.equal(await page.locator('#pen path').count(), 0);
  assert.equal(await page.locator('#curves[stroke="#000000"] path').count(), 2);
  assert.deepEqual(
    (await spotsOn(page)).map(({ pips, colour }) => `${pips} ${colour}`),
    ['2 #16d3e8', '2 #16d3e8', '3 #1d46e0', '1 #d517c4'],
  );

  await press(page, loopAt((await spotsOn(page))[2]));
  assert.equal(await penColour(), RED);
  await page.mouse.up();
  await atMove(2);
  assert.equal(await record(), '3+ 1(4)2 3(5)3');
});

test('an illegal stroke turns yellow, says why, and goes with the next', async () => {
  const [a, b] = await start(2, 'pp');
  await drag(page, [a, b]);
  await atMove(1);
  const [left, right, middle] = await spotsOn(page);
  /** @type {[Point[], string][]} */
  const strokes = [
    [[left, by(left, 40, 90)], 'must end at a spot'],
    [[left, by(left, 60, -80), by(left, 90, 80), right], 'may not cross another'],
    [[left, by(left, 120, -150), by(left, 20, -150), by(left, 150, -50), right], 'cross itself'],
    [loopAt(middle), 'Spot 3 has one life'],
  ];
  for (const [points, reason] of strokes) {
    await press(page, points);
    assert.equal(await penColour(), RED);
    await page.mouse.up();
    await sees(page, 'message', reason);
    assert.equal(await penColour(), YELLOW);
  }
  assert.deepEqual(await lives(), [2, 2, 1]);
});

test('a person who follows the hints beats the computer; undo, reload and resize keep the game', async () => {
  await start(3, 'pc');
  for (let move = 0; (await page.textContent('#status')) === 'Your move'; move += 2) {
    await drag(page, await hint(page));
    await sees(page, 'count', new RegExp(`Move (${move + 1}|${move + 2})`));
    await sees(page, 'status', /Your move|win/);
  }
  assert.equal(await page.textContent('#status'), 'You win');
  const [finished, spots] = [await record(), await lives()];

  await page.click('#undo');
  await sees(page, 'status', 'Your move');
  await page.keyboard.press('Control+z');
  await atMove(4);
  await page.reload();
  await atMove(4);
  await page.setViewportSize({ width: 360, height: 640 });
  await page.click('#redo');
  await page.click('#redo');
  await sees(page, 'status', 'You win');
  assert.deepEqual([await record(), await lives()], [finished, spots]);
  assert.ok((await spotsOn(page)).every(({ x }) => x > 0 && x < 360));
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  await page.setViewportSize(DESK);
});

test('touch and pen draw too, and Black-and-White may leave the spot off', async () => {
  const [a, b] = await start(2, 'pp', 'black-white');
  const input = await context.newCDPSession(page);
  await input.send('Input.dispatchTouchEvent', { type: 'touchStart', touchPoints: [by(a, 9, 9)] });
  await input.send('Input.dispatchTouchEvent', { type: 'touchMove', touchPoints: [by(b, 0, 9)] });
  await input.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
  await atMove(1);

  await page.check('#set-bare');
  const [left, right] = await spotsOn(page);
  const pen = /** @type {const} */ ({ pointerType: 'pen', button: 'left', clickCount: 1 });
  await input.send('Input.dispatchMouseEvent', { ...pen, type: 'mousePressed', ...by(left, 0, 0) });
  await input.send('Input.dispatchMouseEvent', {
    ...pen,
    type: 'mouseMoved',
    ...by(left, 150, 150),
  });
  await input.send('Input.dispatchMouseEvent', {
    ...pen,
    type: 'mouseReleased',
    ...by(right, 0, 0),
  });
  await atMove(2);
  assert.deepEqual(await lives(), [1, 1, 1]);
});

test('plus, minus, the field, the button and the middle click set the spots', async () => {
  await start(2, 'pp');
  /** @param {number} count */
  const hasSpots = (count) =>
    page.waitForFunction((n) => document.querySelectorAll('#spots .spot').length === n, count);
  await page.click('#more');
  await hasSpots(3);
  await page.fill('#set-spots', '7');
  await page.keyboard.press('Enter');
  await hasSpots(7);
  await page.click('#fewer');
  await hasSpots(6);
  await page.click('#add');
  await hasSpots(7);
  await page.mouse.click(90, 200, { button: 'middle' });
  await hasSpots(8);
  await page.fill('#set-spots', '500');
  await page.keyboard.press('Enter');
  await sees(page, 'message', '1 to 60 spots');
  assert.equal(await page.inputValue('#set-spots'), '8');
});

test('two people may let a curve cross itself, with analysis off', async () => {
  const [a, b] = await start(2, 'pp', 'normal', true);
  await drag(page, [a, by(a, 220, -170), by(a, 100, -170), b]);
  await atMove(1);
  assert.deepEqual(await lives(), [2, 2, 1]);
  assert.ok((await page.isDisabled('#hint')) && (await page.isDisabled('#set-analysis')));
  await drag(page, [
    (await spotsOn(page))[0],
    by(a, 100, 120),
    by(a, -60, 120),
    (await spotsOn(page))[0],
  ]);
  await atMove(2);
  await drag(page, [
    (await spotsOn(page))[0],
    by(a, -100, -60),
    by(a, -30, -110),
    (await spotsOn(page))[0],
  ]);
  await sees(page, 'message', 'at most three');
});

test('the computer plays itself to the end', async () => {
  await start(2, 'cc');
  await sees(page, 'status', 'Red wins');
});

test('a refusal marks the spot that it is about, until the next stroke', async () => {
  const [a, b] = await start(2, 'pp');
  await drag(page, [a, b]);
  await atMove(1);
  const [left, , middle] = await spotsOn(page);
  await drag(page, loopAt(middle));
  await sees(page, 'mark', '3');
  const ring = await page.locator('#mark circle').boundingBox();
  assert.ok(
    ring && Math.hypot(ring.x + ring.width / 2 - middle.x, ring.y + ring.height / 2 - middle.y) < 1,
  );
  await page.mouse.click(left.x, left.y);
  assert.equal(await page.locator('#mark *').count(), 0);
});

test('Escape cancels a stroke', async () => {
  const [a, b] = await start(2, 'pp');
  await press(page, [a, b]);
  await page.keyboard.press('Escape');
  await page.mouse.up();
  assert.equal(await page.locator('#pen path').count(), 0);
  await drag(page, loopAt(a));
  await atMove(1);
  assert.equal(await record(), '2+ 1(3)1');
});

test('a hint stays while it is traced, and after a slip, and goes with the move', async () => {
  await start(3, 'pp');
  const points = await hint(page);
  const dashed = page.locator('#pen path[stroke-dasharray]');
  await press(page, [points[0], by(points[0], 70, 0)]);
  assert.equal(await dashed.count(), 1);
  await page.mouse.up();
  await sees(page, 'message', 'must end at a spot');
  assert.equal(await dashed.count(), 1);
  await drag(page, points);
  await atMove(1);
  assert.equal(await dashed.count(), 0);
});

test('in Black-and-White play a hint is a whole move, whatever the box said', async () => {
  await start(3, 'pc', 'black-white');
  const seen = new Set();
  for (let move = 0; (await page.textContent('#status')) === 'Your move'; move += 2) {
    await page.setChecked('#set-bare', move > 0);
    const points = await hint(page);
    const withSpot = /with its new spot, wins/.test((await page.textContent('#message')) ?? '');
    seen.add(withSpot);
    assert.equal(await page.isChecked('#set-bare'), !withSpot);
    await drag(page, points);
    await sees(page, 'count', new RegExp(`Move (${move + 1}|${move + 2})`));
    await sees(page, 'status', /Your move|win/);
  }
  assert.equal(await page.textContent('#status'), 'You win');
  assert.equal(seen.size, 2);
});

test('a game keeps its rules and players, and shows them, whatever the menus say', async () => {
  const [spot] = await start(1, 'pc');
  await drag(page, loopAt(spot));
  await sees(page, 'status', 'The computer wins');
  await page.selectOption('#set-players', 'cp');
  await page.selectOption('#set-rules', 'misere');
  await page.click('#more');
  await page.reload();
  await sees(page, 'status', 'The computer wins');
  await sees(page, 'goal', 'Normal play: whoever makes the last move wins');
  await sees(page, 'players', 'You are green');
  await sees(page, 'pending', 'wait for New game');
  await page.click('#new');
  await sees(page, 'goal', 'Misère play: whoever makes the last move loses');
  await sees(page, 'players', 'you are red');
  assert.ok(await page.isHidden('#pending'));
});

test('the computer takes over from a place in a record', async () => {
  await start(2, 'pc');
  await paste('3+ 1(4)2 3(5)3');
  await page.keyboard.press('ArrowRight');
  await atMove(1);
  await page.click('#play-on');
  await sees(page, 'status', 'Your move');
  await atMove(2);
});
