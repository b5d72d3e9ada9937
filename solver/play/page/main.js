// Connects the controls to the game.

import { Api } from './game/api.js';
import { Game } from './game/game.js';
import { DEFAULT_SETTINGS, State } from './game/state.js';
import { GameStorage } from './game/storage.js';
import { firstTurn } from './game/turn.js';
import { roomiestPoint, startPicture } from './geometry/picture.js';
import { Controller } from './ui/controller.js';
import { listenToMoves } from './ui/moves.js';
import { boxText, control, readSetting, say, showPanel, undoGoesBack } from './ui/panel.js';
import { attachPen } from './ui/pen.js';
import { View, spotShape } from './ui/view.js';
import { titleText } from './ui/words.js';

const ZOOM_STEP = 1.5;

const board = /** @type {SVGSVGElement} */ (document.querySelector('svg#board'));
const view = new View(board, control('stage'));
const storage = new GameStorage(titleText);
const stored = storage.restore();
/** @type {typeof DEFAULT_SETTINGS} */
const settings = { ...DEFAULT_SETTINGS, ...stored.settings };
const state = new State(stored.game ?? (await firstGame()), settings);
const controller = new Controller(state, view, storage);

async function firstGame() {
  const api = new Api(location.href, undefined, { waiting: say, failed: say });
  const picture = startPicture(settings.spots, view.viewport.aspect);
  return new Game([await firstTurn(api, settings.rules, picture)], settings.players);
}

/** @param {string} name @param {unknown} value */
function change(name, value) {
  const { min, max } = control('set-spots');
  if (
    name === 'spots' &&
    !(Number.isInteger(value) && +min <= Number(value) && Number(value) <= +max)
  ) {
    showPanel(state);
    return say(`The board takes ${min} to ${max} spots.`, true);
  }
  Object.assign(settings, { [name]: value });
  if (name === 'bare') state.hint = null;
  const { game } = state;
  if (!['spots', 'rules', 'players'].includes(name)) controller.resume();
  else if (game.begun) controller.resume('That is for the next game: press New game to start it.');
  else if (name === 'spots') controller.newGame();
  else controller.newGame(game.turns[Math.max(0, game.placeOf(0))]);
}

function undo() {
  if (undoGoesBack(state.game)) controller.goBack();
  else controller.step(-1);
}

function load() {
  control('record').blur(); // so that the keys step through it
  controller.open(control('record').value, settings.rules);
}

/** @param {string} text @param {string} name what it is */
async function copy(text, name) {
  try {
    await navigator.clipboard.writeText(text);
    say(`The ${name} is on the clipboard.`);
  } catch {
    Object.assign(control('record'), { value: text }).select();
    control('record').focus();
    say(`The browser refused the clipboard. The ${name} is selected, ready to copy.`, true);
  }
}

function copyLink() {
  const { rules, position } = state.game.turn;
  copy(new URL(`?${new URLSearchParams({ rules, position })}`, location.href).href, 'link');
}

/** Opens what the address names, once: a reload then keeps the game as it has gone on. */
function followLink() {
  // A plus that was typed into the address joins lands; it does not stand for a space.
  const query = new URLSearchParams(location.search.replaceAll('+', '%2B'));
  const text = query.get('position') ?? query.get('record');
  if (text === null) return;
  history.replaceState(null, '', location.pathname);
  controller.open(text, query.get('rules') ?? 'normal');
}

function savePicture() {
  const href = URL.createObjectURL(new Blob([view.toText()], { type: 'image/svg+xml' }));
  Object.assign(document.createElement('a'), { href, download: 'sprouts.svg' }).click();
  URL.revokeObjectURL(href);
}

/** @param {number} factor */
function zoom(factor) {
  view.viewport.move(factor);
  controller.paint();
}

/** @type {Record<string, () => void>} */
const BUTTONS = {
  new: () => {
    controller.newGame();
    scrollTo(0, 0);
  },
  'play-on': () => controller.playOn(),
  back: () => controller.goBack(),
  fewer: () => change('spots', settings.spots - 1),
  more: () => change('spots', settings.spots + 1),
  add: () => controller.addSpot(roomiestPoint(state.game.turn.picture)),
  undo,
  redo: () => controller.step(1),
  hint: () => controller.hint(),
  pause: () => {
    state.game.paused = !state.game.paused;
    controller.resume();
  },
  'zoom-in': () => zoom(ZOOM_STEP),
  'zoom-out': () => zoom(1 / ZOOM_STEP),
  load,
  copy: () => copy(boxText(state.game), state.game.text ? 'record' : 'position'),
  link: copyLink,
  save: savePicture,
};

/** @type {Record<string, () => void>} */
const KEYS = {
  ArrowLeft: () => controller.step(-1),
  ArrowRight: BUTTONS.redo,
  'Ctrl+z': undo,
  'Ctrl+y': BUTTONS.redo,
  'Ctrl+Shift+z': BUTTONS.redo,
};

for (const [id, action] of Object.entries(BUTTONS)) control(id).addEventListener('click', action);
for (const [name, value] of Object.entries(DEFAULT_SETTINGS)) {
  control(`set-${name}`).addEventListener('change', () => change(name, readSetting(name, value)));
}
control('timeline').addEventListener('input', () => controller.seek(+control('timeline').value));
control('games').addEventListener('change', () => {
  control('games').blur();
  controller.switchTo(control('games').value);
});
listenToMoves((index, better) => {
  const { game } = state;
  if (better) controller.seek(game.placeOf(index), game.review?.steps[index].better?.move);
  else controller.seek(game.placeOf(index + 1));
});

control('record').addEventListener('paste', (event) => {
  // A whole record or position is opened at once; a number or a few moves are pasted as usual.
  const text = event.clipboardData?.getData('text') ?? '';
  if (/^[\s,;]*(\d*\s*$|\d+!?\()/.test(text)) return;
  event.preventDefault();
  control('record').value = text;
  load();
});

document.addEventListener('keydown', (event) => {
  const { key, target, altKey, shiftKey } = event;
  const command = event.ctrlKey || event.metaKey;
  const action = KEYS[command ? `Ctrl+${shiftKey ? 'Shift+' : ''}${key.toLowerCase()}` : key];
  const ownKeys = `textarea, [type=number]${command ? '' : ', select'}`;
  if (!action || altKey || (target instanceof Element && target.matches(ownKeys))) return;
  event.preventDefault();
  action();
});

attachPen(board, view, {
  picture: () => controller.openPicture,
  begin: () => controller.beginStroke(),
  end: (stroke, reach) => controller.endStroke(stroke, reach),
  cancel: () => controller.resume(),
  addSpot: (point) => controller.addSpot(point),
  zoomed: () => controller.paint(),
});
new ResizeObserver(() => controller.paint()).observe(control('stage'));

document.querySelectorAll('#legend svg').forEach((icon, i) => {
  icon.append(spotShape({ x: 0, y: 0 }, 3 - i, 10));
});

controller.resume();
followLink();
