// The list of a game's moves, with its mistakes and the better moves.

import { control } from './panel.js';
import { moveText, reviewText } from './words.js';

/** @import {State} from '../game/state.js' */

/** @param {string} text @param {string} className @param {number} index of its move */
function button(text, className, index) {
  const fields = { textContent: text, className, value: String(index) };
  return Object.assign(document.createElement('button'), fields);
}

/** @param {State} state @param {boolean} final whether the review has had all its time */
export function showMoves({ game, reviews }, final) {
  control('review').hidden = !reviews;
  if (!reviews) return;
  control('summary').textContent = reviewText(game, final);
  const count = game.notes?.written.length ?? game.review?.steps.length ?? 0;
  const rows = Array.from({ length: count }, (_, i) => {
    const step = game.review?.steps[i];
    const row = document.createElement('li');
    row.classList.toggle('mistake', Boolean(step?.mistake));
    row.classList.toggle('present', i + 1 === game.turn.played);
    row.append(button(moveText(game, i) + (step?.mistake ? ' ??' : ''), 'played', i));
    if (step?.better) row.append(button(`${step.better.text} wins`, 'better', i));
    return row;
  });
  const list = control('moves');
  list.replaceChildren(...rows);
  const present = rows[game.turn.played - 1];
  if (present) list.scrollTop = present.offsetTop - (list.clientHeight - present.clientHeight) / 2;
}

/** @param {(index: number, better: boolean) => void} pick gets a move's index, from 0 */
export function listenToMoves(pick) {
  control('moves').addEventListener('click', ({ target }) => {
    if (target instanceof HTMLButtonElement) pick(+target.value, target.matches('.better'));
  });
}
