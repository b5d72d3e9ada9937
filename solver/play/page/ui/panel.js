// The controls and texts around the board. Text only ever goes in as text, never as markup.

import { PLAYER_COLOURS } from './view.js';
import { BACK_LABELS, goalText, leadingPlayer, playersText, statusText } from './words.js';

/** @import {Game} from '../game/game.js' */
/** @import {State} from '../game/state.js' */
/** @import {Summary} from '../game/storage.js' */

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

/** What the record's box holds: the whole game, or the position where there is no record. @param {Game} game */
export function boxText(game) {
  return game.text ?? game.turn.position;
}

/** Whether Undo brings back the game that this one has just replaced. @param {Game} game */
export function undoGoesBack(game) {
  return (
    game.back?.kind === 'game' && game.last.played <= game.turn.played && game.neighbour(-1) < 0
  );
}

/** @param {State} state */
export function showStatus(state) {
  control('status').textContent = statusText(state);
  control('notice').textContent = state.waiting || state.failure;
}

/** @param {State} state */
function showSettings({ settings, game, newSpot, mayAnalyse }) {
  for (const [name, value] of Object.entries({ ...settings, bare: !newSpot })) {
    if (typeof value === 'boolean') control(`set-${name}`).checked = value;
    else control(`set-${name}`).value = String(value);
  }
  const otherPlayers = settings.players !== game.players;
  const otherSpots = !game.fromPosition && settings.spots !== game.last.picture.placed;
  const pending = settings.rules !== game.rules || otherSpots || (otherPlayers && !game.studies);
  control('pending').hidden = !pending;
  control('play-on').hidden = !otherPlayers || game.turn.over || game.turn.moves === null;
  control('bare-row').hidden = !game.blackWhite;
  control('cross-row').hidden = game.players !== 'pp';
  control('set-analysis').disabled = !mayAnalyse;
}

/** @param {State} state @param {number} goal the place that the page is on its way to */
export function showPanel(state, goal = state.game.at) {
  const { game, settings, mayAnalyse } = state;
  const { turn, back } = game;
  showSettings(state);
  showStatus(state);
  control('player').style.background = PLAYER_COLOURS[leadingPlayer(game)];
  control('goal').textContent = goalText(game);
  control('players').textContent = playersText(game);
  control('optional').hidden = !game.blackWhite;
  control('how').classList.toggle('known', turn.played > 1);
  control('count').textContent = `Move ${turn.played}`;
  Object.assign(control('timeline'), { max: game.end, value: goal, disabled: game.end === 0 });

  const waits = game.computerPlays(turn);
  control('undo').disabled = game.neighbour(-1) < 0 && !undoGoesBack(game);
  control('redo').disabled = game.neighbour(1) < 0;
  control('hint').disabled = turn.over || waits || !mayAnalyse;
  control('pause').hidden = !waits || (game.players !== 'cc' && !game.paused);
  control('hint').hidden = !control('pause').hidden;
  control('pause').textContent = game.paused ? 'Resume' : 'Pause';
  control('back').hidden = !back;
  if (back) control('back').textContent = BACK_LABELS[back.kind];

  control('analysis').hidden = !settings.analysis || !mayAnalyse;
  control('position').textContent = turn.position;
  if (document.activeElement !== control('record')) control('record').value = boxText(game);
}

/** Scrolls to a game that was asked for from the panel, and to its moves if they are beside it. */
export function revealGame() {
  control('review').scrollIntoView({ block: 'nearest' });
  scrollTo(0, 0);
}

/** Lists the stored games but the present one. @param {Summary[]} games @param {Game} present */
export function showGames(games, present) {
  const clock = new Intl.DateTimeFormat([], { dateStyle: 'short', timeStyle: 'short' });
  const options = games
    .filter(({ id, blank }) => id !== present.id && !blank)
    .map(({ id, title, time }) => new Option(`${title} (${clock.format(time)})`, id));
  control('games').replaceChildren(new Option(`Earlier games (${options.length})`, ''), ...options);
  control('games').hidden = options.length === 0;
}
