// The page on phones and under fingers, in Chromium.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { DESK, by, openBoard } from './support/board.js';
import { drag, hint, sees, spotsOn } from './support/page.js';

/** @typedef {{x: number, y: number}} Point */

const PHONE = { width: 360, height: 740 };
const SIDEWAYS = { width: 740, height: 360 };

const { page, context, start, atMove, record } = await openBoard();
const input = await context.newCDPSession(page);

/** @param {string} id */
const boxOf = (id) => page.$eval(`#${id}`, (element) => element.getBoundingClientRect().toJSON());

/** @param {{width: number, height: number}} size */
async function resize(size) {
  await page.setViewportSize(size);
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));
}

/** Puts fingers down, moves them, and lifts them. @param {Point[][]} steps */
async function touch(...steps) {
  for (const [i, fingers] of steps.entries()) {
    const touchPoints = fingers.map(({ x, y }, id) => ({ x, y, id }));
    await input.send('Input.dispatchTouchEvent', {
      type: i ? 'touchMove' : 'touchStart',
      touchPoints,
    });
  }
  await input.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
}

test('the first screen has the rules and the winner, and no text runs into another', async () => {
  await start(5, 'pc', 'black-white-misere');
  await sees(page, 'goal', 'Black-and-White misère play: whoever makes the last move loses');
  await sees(page, 'how', 'It may cross nothing, and gets a new spot');
  for (const size of [{ width: 320, height: 568 }, PHONE, SIDEWAYS, DESK]) {
    await resize(size);
    await page.$eval('#status', (status) => (status.textContent = 'The computer is thinking…'));
    const ids = ['goal', 'how', 'status', 'count', 'board', 'hint', 'bare-row'];
    const boxes = await Promise.all(ids.map(boxOf));
    boxes.forEach((a, i) => {
      assert.ok(
        a.width > 0 && a.top >= 0 && a.bottom <= size.height && a.right <= size.width,
        `${ids[i]} at ${size.width}`,
      );
      for (const b of boxes.slice(0, i)) {
        const apart =
          a.left >= b.right || b.left >= a.right || a.top >= b.bottom || b.top >= a.bottom;
        assert.ok(apart, `${ids[i]} at ${size.width}`);
      }
    });
  }
});

test('a phone that is turned in mid-game fills its screen, and play goes on', async () => {
  await resize(PHONE);
  await start(2, 'pp');
  await drag(page, await hint(page));
  await atMove(1);
  const upright = await boxOf('board');
  await resize(SIDEWAYS);
  const turned = await boxOf('board');
  assert.ok(
    turned.height > 330 && turned.width * turned.height > 0.9 * upright.width * upright.height,
  );
  await touch(...(await hint(page)).map((point) => [point]));
  await atMove(2);
});

test('a slip of a finger is no move', async () => {
  await resize(PHONE);
  const [a, b] = await start(2, 'pp');
  for (const far of [12, 16, 20]) await touch([a], [by(a, far / 2, 3)], [by(a, far, 0)]);
  await touch([a], [b]);
  await atMove(1);
  assert.equal(await record(), '2+ 1(3)2');
});

test('two fingers zoom and draw nothing; a zoomed board is dragged and drawn on', async () => {
  await resize(PHONE);
  const [a, b] = await start(2, 'pp');
  await touch([a, b], [by(a, -15, 0), by(b, 15, 0)], [by(a, -30, 0), by(b, 30, 0)]);
  const [c, d] = await spotsOn(page);
  assert.ok(Math.abs(d.x - c.x - (b.x - a.x + 60)) < 2);
  await touch([by(c, 40, 100)], [by(c, 40, 80)], [by(c, 40, 60)]);
  const [e, f] = await spotsOn(page);
  assert.ok(Math.abs(c.y - e.y - 40) < 2);
  await touch([e], [f]);
  await atMove(1);
  assert.equal(await record(), '2+ 1(3)2');
});

test('the margins beside the board scroll the page', async () => {
  await resize(DESK);
  await start(2, 'pp');
  await resize({ width: 780, height: 600 });
  const [stage, board] = [await boxOf('stage'), await boxOf('board')];
  const margin = { x: (stage.left + board.left) / 2, y: stage.bottom - 20 };
  await touch([margin], [by(margin, 0, -60)], [by(margin, 0, -120)]);
  await page.waitForFunction(() => scrollY > 0);
});
