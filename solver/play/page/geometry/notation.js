// Writes a picture as a position string, unreduced; see docs/notation.md.

import { livesOf } from './picture.js';
import { readLayout } from './regions.js';

/** @import {Picture} from './picture.js' */

/**
 * Hands out names: letters while they last, then such as `m(13)`.
 * @param {string} letters @param {string} escape
 */
function namer(letters, escape) {
  /** @type {number[]} */
  const named = [];
  return (/** @type {number} */ spot) => {
    if (!named.includes(spot)) named.push(spot);
    const index = named.indexOf(spot);
    return letters[index] ?? `${escape}(${index + 1})`;
  };
}

/** @param {Picture} picture */
export function positionText(picture) {
  const { regions, boundaryAt } = readLayout(picture);
  const lives = livesOf(picture);
  const pivot = namer('ABCDEFGHIJKLMNOPQRSTUVWXY', 'n');
  const texts = regions.map((region) =>
    region.map((boundary) => {
      const local = namer('abcdefghijkl', 'm');
      const symbols = boundary.corners.map(({ spot, end }) => {
        if (lives[spot - 1] < 1) return '';
        if (lives[spot - 1] > 1) return String(3 - lives[spot - 1]);
        return boundaryAt({ spot, end: 1 - end }) === boundary ? local(spot) : pivot(spot);
      });
      return symbols.join('');
    }),
  );
  const live = texts.map((region) => region.filter(Boolean).join('.')).filter(Boolean);
  return live.join('|') || '!';
}
