// The board in a real Chromium, found on PATH or in $CHROMIUM.

import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

import { chromium } from 'playwright-core';

/** @import {Page} from 'playwright-core' */
/** @typedef {{x: number, y: number}} Point */

export function launch() {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const executablePath =
    process.env.CHROMIUM ?? folders.map((folder) => join(folder, 'chromium')).find(existsSync);
  if (!executablePath) throw new Error('there is no chromium on PATH, and $CHROMIUM is not set');
  const off = ['gpu', 'quic', 'background-networking', 'component-update', 'sync'];
  const args = ['--no-first-run', ...off.map((feature) => `--disable-${feature}`)];
  return chromium.launch({ executablePath, args });
}

/**
 * Waits until an element's text matches.
 * @param {Page} page @param {string} id @param {string | RegExp} text
 */
export function sees(page, id, text) {
  return page.locator(`#${id}`, { hasText: text }).waitFor();
}

/**
 * Each spot's place in the window, lives and colour.
 * @param {Page} page
 */
export function spotsOn(page) {
  return page.$$eval('#spots .spot', (spots) =>
    spots.map((spot) => {
      const { x, y, width, height } = spot.getBoundingClientRect();
      return {
        x: x + width / 2,
        y: y + height / 2,
        lives: Number(spot.getAttribute('data-lives')),
        colour: spot.children[0].getAttribute('fill'),
        pips: spot.children.length - 1,
      };
    }),
  );
}

/**
 * Presses the mouse at the first point and moves it through the others.
 * @param {Page} page @param {Point[]} points
 */
export async function press(page, [first, ...rest]) {
  await page.mouse.move(first.x, first.y);
  await page.mouse.down();
  for (const { x, y } of rest) await page.mouse.move(x, y);
}

/** @param {Page} page @param {Point[]} points */
export async function drag(page, points) {
  await press(page, points);
  await page.mouse.up();
}

/**
 * Asks for a hint, and returns points along it.
 * @param {Page} page
 */
export async function hint(page) {
  await page.click('#hint');
  await sees(page, 'message', 'dashed');
  return page.$eval('#pen path[stroke-dasharray]', (/** @type {SVGPathElement} */ path) => {
    const length = path.getTotalLength();
    const steps = Math.ceil(length / 45) + 3;
    return Array.from({ length: steps + 1 }, (_, i) => {
      const { x, y } = path.getPointAtLength((length * i) / steps);
      const point = new DOMPoint(x, y).matrixTransform(path.getScreenCTM() ?? undefined);
      return { x: point.x, y: point.y };
    });
  });
}
