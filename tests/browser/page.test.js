// The page in Chromium, used as a person would. One tab serves all, as each costs a second.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { after, afterEach, test } from 'node:test';

import { drag, hint, launch, press, sees, spotsOn } from './support/page.js';
import { startServer } from './support/server.js';

/** @typedef {{x: number, y: number}} Point */

const [GREEN, RED, YELLOW] = ['#15993f', '#dc2626', '#f0c000'];
const DESK = { width: 1000, height: 700 };

const { address, stop } = await startServer();
const browser = await launch();
const context = await browser.newContext({
  viewport: DESK,
  hasTouch: true,
  reducedMotion: 'reduce',
  permissions: ['clipboard-read', 'clipboard-write'],
});
// The page seeds the computer's choice between equal moves from this.
await context.addInitScript(() => (Math.random = () => 0.5));
const page = await context.newPage();
/** @type {string[]} */
const faults = [];
page.on('pageerror', (error) => faults.push(String(error)));
page.on('request', (request) => request.url().includes(address) || faults.push(request.url()));
afterEach(() => assert.deepEqual(faults.splice(0), []));
after(() => browser.close().then(stop));

/** @param {string} stored what the browser has kept from before */
async function open(stored) {
  await page.goto(`${address}icon.svg`);
  await page.evaluate((text) => localStorage.setItem('sprouts-game-1', text), stored);
  await page.goto(address);
  await page.waitForSelector('#spots .spot');
}

/** @param {number} spots @param {string} players */
async function start(spots, players, rules = 'normal', mayCross = false) {
  const settings = { spots, players, rules, mayCross };
  await open(JSON.stringify({ settings }));
  return spotsOn(page);
}

/** @param {Point} point @param {number} dx @param {number} dy */
const by = ({ x, y }, dx, dy) => ({ x: x + dx, y: y + dy });
/** @param {Point} spot */
const loopAt = (spot) => [spot, by(spot, -50, -70), by(spot, 50, -70), spot];
const penColour = () => page.getAttribute('#pen path', 'stroke');
const lives = async () => (await spotsOn(page)).map((spot) => spot.lives);
const record = () => page.inputValue('#record');
const cursor = () => page.$eval('#board', (board) => getComputedStyle(board).cursor);
/** @param {number} move */
const atMove = (move) => sees(page, 'count', new RegExp(`^Move ${move}$`));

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
  await page.mouse.click(90, 130, { button: 'middle' });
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

test('a pasted record is stepped through, analysed, copied and saved', async () => {
  await start(2, 'pc');
  const text = '3+ 1(4)1[2] 1(5@2)4';
  await page.evaluate((pasted) => navigator.clipboard.writeText(pasted), text);
  await page.focus('#record');
  await page.keyboard.press('Control+v');
  await sees(page, 'message', 'through 2 moves');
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
  assert.match(
    await page.evaluate(() => navigator.clipboard.readText()),
    /^3\+ 1\(4\)1\[\d\] 1\(5/,
  );
  const [download] = await Promise.all([page.waitForEvent('download'), page.click('#save')]);
  const saved = readFileSync(await download.path(), 'utf8');
  assert.match(saved, /^<svg xmlns="http:\/\/www.w3.org\/2000\/svg".*viewBox/);
  assert.equal(saved.match(/class="spot"/g)?.length, 5);
});

test('presses of Redo all count, though they come faster than the moves are drawn', async () => {
  await start(2, 'pp');
  await page.fill('#record', '4+ 1(5)2 1(6)1[3] 3(7)6 2(8)4');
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
  await page.fill('#record', '2+ <b id="bold">x</b>');
  await page.click('#load');
  await sees(page, 'message', /Column 4.*</);
  assert.equal(await page.locator('#bold').count(), 0);
  assert.deepEqual(await lives(), [3, 3, 3, 3]);
});

test('a game stored in the first format is taken up, and rubbish is not', async () => {
  await open(readFileSync(new URL('support/stored-game-1.json', import.meta.url), 'utf8'));
  assert.equal(await record(), '2+ 1(3)2');
  await page.click('#undo');
  await atMove(0);
  await open('{"turns":[{"picture":7}],"at":0,"script":[]}');
  assert.deepEqual(await lives(), [3, 3, 3, 3, 3]);
});
