// A server and a tab for one file of tests. One tab serves them all, as each costs a second.

import assert from 'node:assert/strict';
import { after, afterEach } from 'node:test';

import { launch, sees, spotsOn } from './page.js';
import { startServer } from './server.js';

/** @typedef {{x: number, y: number}} Point */

export const DESK = { width: 1000, height: 700 };

/** @param {Point} point @param {number} dx @param {number} dy */
export const by = ({ x, y }, dx, dy) => ({ x: x + dx, y: y + dy });
/** @param {Point} spot */
export const loopAt = (spot) => [spot, by(spot, -50, -70), by(spot, 50, -70), spot];

export async function openBoard() {
  const { address, stop } = await startServer();
  const browser = await launch();
  const context = await browser.newContext({
    viewport: DESK,
    hasTouch: true,
    reducedMotion: 'reduce',
    permissions: ['clipboard-read', 'clipboard-write'],
  });
  context.setDefaultTimeout(120000); // only a hang may fail a test, however busy the machine is
  // The page seeds the computer's choice between equal moves from this.
  await context.addInitScript(() => (Math.random = () => 0.5));
  /** @type {string[]} */
  const faults = [];
  context.on('weberror', (error) => faults.push(String(error.error().stack)));
  context.on(
    'request',
    (request) => request.url().includes('//127.0.0.1:') || faults.push(request.url()),
  );
  afterEach(() => assert.deepEqual(faults.splice(0), []));
  after(() => browser.close().then(stop));
  const page = await context.newPage();

  /** @param {Record<string, string>} stored all that the browser has kept from before */
  async function open(stored, url = address) {
    await page.goto(new URL('icon.svg', url).href);
    await page.evaluate((entries) => {
      localStorage.clear();
      Object.assign(localStorage, entries);
    }, stored);
    await page.goto(url);
    await page.waitForSelector('#spots .spot');
  }

  return {
    address,
    context,
    page,
    open,
    /** @param {number} spots @param {string} players */
    async start(spots, players, rules = 'normal', mayCross = false, url = address) {
      await open(
        { 'sprouts-settings-2': JSON.stringify({ spots, players, rules, mayCross }) },
        url,
      );
      return spotsOn(page);
    },
    /** Pastes into the box, and waits for a message if one is given. @param {string} text @param {string | RegExp} message */
    async paste(text, message = 'Redo steps through') {
      await page.evaluate((pasted) => navigator.clipboard.writeText(pasted), text);
      await page.focus('#record');
      await page.keyboard.press('Control+v');
      if (message) await sees(page, 'message', message);
    },
    lives: async () => (await spotsOn(page)).map((spot) => spot.lives),
    record: () => page.inputValue('#record'),
    /** @param {number} move */
    atMove: (move) => sees(page, 'count', new RegExp(`^Move ${move}$`)),
    /** Waits until the box holds a text. @param {string} text */
    holds: (text) =>
      page.waitForFunction((wanted) => document.querySelector('textarea')?.value === wanted, text),
  };
}
