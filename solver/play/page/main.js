// Connects the controls to the game.

import { Game } from './game/game.js';
import { control, readSetting, say, showPanel } from './ui/panel.js';
import { attachPen } from './ui/pen.js';
import { roomiestPoint } from './geometry/picture.js';
import { Controller } from './ui/controller.js';
import { View, spotShape } from './ui/view.js';

const board = /** @type {SVGSVGElement} */ (document.querySelector('svg#board'));
const view = new View(board);
const game = new Game();
const table = new Controller(game, view);

/** @param {string} name @param {unknown} value */
function change(name, value) {
  const { min, max } = control('set-spots');
  if (
    name === 'spots' &&
    !(Number.isInteger(value) && +min <= Number(value) && Number(value) <= +max)
  ) {
    showPanel(game);
    return say(`The board takes ${min} to ${max} spots.`, true);
  }
  Object.assign(game.settings, { [name]: value });
  if (name === 'players') game.paused = false;
  if (name !== 'spots' && name !== 'rules') table.resume();
  else if (!game.turn || game.disposable) table.newGame();
  else table.resume('That is for the next game: press New game to start it.');
}

async function copyRecord() {
  const field = control('record');
  field.value = game.turn.record ?? '';
  try {
    await navigator.clipboard.writeText(field.value);
    say('The record is on the clipboard.');
  } catch {
    field.select();
    say('The browser refused the clipboard. The record is selected, ready to copy.', true);
  }
}

function savePicture() {
  const href = URL.createObjectURL(new Blob([view.toText()], { type: 'image/svg+xml' }));
  Object.assign(document.createElement('a'), { href, download: 'sprouts.svg' }).click();
  URL.revokeObjectURL(href);
}

/** @type {Record<string, () => void>} */
const BUTTONS = {
  new: () => table.newGame(),
  fewer: () => change('spots', game.settings.spots - 1),
  more: () => change('spots', game.settings.spots + 1),
  add: () => table.addSpot(roomiestPoint(game.turn.picture)),
  undo: () => table.step(-1),
  redo: () => table.step(1),
  hint: () => table.hint(),
  pause: () => {
    game.paused = !game.paused;
    table.resume();
  },
  load: () => table.loadRecord(control('record').value),
  copy: copyRecord,
  save: savePicture,
};

for (const [id, action] of Object.entries(BUTTONS)) control(id).addEventListener('click', action);
for (const [name, value] of Object.entries(game.settings)) {
  control(`set-${name}`).addEventListener('change', () => change(name, readSetting(name, value)));
}
control('timeline').addEventListener('input', () => table.seek(Number(control('timeline').value)));
control('record').addEventListener('paste', (event) => {
  // A whole record takes the place of the game's own; a few moves are pasted as usual.
  const text = event.clipboardData?.getData('text') ?? '';
  if (!/^\s*\d+\s*[-–−+\s]/.test(text)) return;
  event.preventDefault();
  control('record').value = text;
  table.loadRecord(text);
});

document.addEventListener('keydown', (event) => {
  const typing = 'textarea, select, input:not([type=checkbox])';
  if (event.altKey || (event.target instanceof Element && event.target.matches(typing))) return;
  const command = event.ctrlKey || event.metaKey ? event.key.toLowerCase() : '';
  const undo = event.key === 'ArrowLeft' || (command === 'z' && !event.shiftKey);
  if (!undo && event.key !== 'ArrowRight' && command !== 'z' && command !== 'y') return;
  event.preventDefault();
  control(undo ? 'undo' : 'redo').click();
});

attachPen(board, view, {
  picture: () => table.openPicture,
  begin: () => table.beginStroke(),
  end: (stroke, reach) => table.endStroke(stroke, reach),
  addSpot: (point) => table.addSpot(point),
});
addEventListener('resize', () => table.paint());

document.querySelectorAll('#legend svg').forEach((icon, i) => {
  icon.append(spotShape({ x: 0, y: 0 }, 3 - i, 10));
});

try {
  game.restore();
  table.paint();
  table.resume();
} catch {
  game.turns = [];
  table.newGame();
}
