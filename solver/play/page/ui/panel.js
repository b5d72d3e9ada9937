// The controls and texts around the board. Text only ever goes in as text, never as markup.

import { PLAYER_COLOURS } from './view.js';
import { leadingPlayer, statusText } from './words.js';

/** @import {Game} from '../game/game.js' */

/**
 * An element of the page. The type has what this code uses of inputs, selects and buttons alike.
 * @param {string} id
 */
export function control(id) {
  return /** @type {HTMLInputElement} */ (document.getElementById(id));
}

/** @param {string} text @param {boolean} [warning] */
export function say(text, warning = false) {
  control('message').textContent = text;
  control('message').classList.toggle('warning', warning);
}

/**
 * A setting's value, from the control that has its name.
 * @param {string} name @param {unknown} before which has the right type
 */
export function readSetting(name, before) {
  const { checked, value } = control(`set-${name}`);
  if (typeof before === 'boolean') return checked;
  return typeof before === 'number' ? Number(value) : value;
}

/** @param {Game} game */
export function showPanel(game) {
  const { settings, turn } = game;
  for (const [name, value] of Object.entries(settings)) {
    if (typeof value === 'boolean') control(`set-${name}`).checked = value;
    else control(`set-${name}`).value = String(value);
  }
  control('status').textContent = statusText(game);
  control('player').style.background = PLAYER_COLOURS[leadingPlayer(game)];
  control('count').textContent = `Move ${turn.played}`;
  Object.assign(control('timeline'), { max: game.end, value: game.at, disabled: game.end === 0 });

  const waits = game.computerPlays(turn);
  control('undo').disabled = game.neighbour(-1) < 0;
  control('redo').disabled = game.neighbour(1) < 0;
  control('hint').disabled = turn.over || waits || !game.mayAnalyse;
  control('pause').hidden = !waits || (settings.players !== 'cc' && !game.paused);
  control('hint').hidden = !control('pause').hidden;
  control('pause').textContent = game.paused ? 'Resume' : 'Pause';

  control('bare-row').hidden = !game.blackWhite;
  control('cross-row').hidden = settings.players !== 'pp';
  control('set-players').disabled = turn.moves === null;
  control('set-analysis').disabled = !game.mayAnalyse;
  control('analysis').hidden = !settings.analysis || !game.mayAnalyse;
  control('position').textContent = turn.position;
  control('copy').disabled = turn.moves === null;
}
