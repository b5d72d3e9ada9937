// What the page says about a game.

import { sentence } from '../game/api.js';

/** @import {Analysis, RecordNotes} from '../game/api.js' */
/** @import {Game} from '../game/game.js' */
/** @import {Hint, State} from '../game/state.js' */

/** @type {Record<string, string>} */
const RULE_NAMES = {
  normal: 'Normal',
  misere: 'Misère',
  'black-white': 'Black-and-White',
  'black-white-misere': 'Black-and-White misère',
};

/** @type {Record<string, string>} */
const PLAYER_NAMES = {
  pc: 'You are green, the computer red.',
  cp: 'The computer is green, you are red.',
  pp: 'Two people: green, then red.',
  cc: 'The computer plays both sides.',
};

export const BACK_LABELS = {
  game: 'Back to the last game',
  record: 'Back to the record',
  line: 'Back to the main line',
};

/** @param {number} count @param {string} noun */
function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** @param {(string | false | null | undefined)[]} sentences */
function joined(...sentences) {
  return sentences.filter(Boolean).join(' ');
}

/**
 * A player as the subject of a verb: "You win", "The computer wins", "Green wins".
 * @param {Game} game @param {number} player 0 or 1 @param {string} yours @param {string} theirs
 */
function says({ players }, player, yours, theirs) {
  if (players[0] === players[1]) return `${['Green', 'Red'][player]} ${theirs}`;
  return players[player] === 'p' ? `You ${yours}` : `The computer ${theirs}`;
}

/**
 * The player to move, or the winner once the game is over.
 * @param {Game} game
 */
export function leadingPlayer(game) {
  return (game.turn.played + (game.turn.over && !game.misere ? 1 : 0)) % 2;
}

/** @param {Game} game */
export function goalText(game) {
  const end = game.misere ? 'loses' : 'wins';
  return `${RULE_NAMES[game.rules]} play: whoever makes the last move ${end}.`;
}

/** @param {Game} game */
export function playersText(game) {
  return PLAYER_NAMES[game.players];
}

/** A game's name in the list of games. @param {Game} game */
export function titleText(game) {
  const { last, back } = game;
  const start = game.fromPosition
    ? game.turns[0].position.slice(0, 24)
    : counted(last.picture.placed, 'spot');
  const kind = game.notes ? 'record' : back && back.kind !== 'game' && 'variation';
  const rules = game.rules !== 'normal' && RULE_NAMES[game.rules];
  const moves = counted(last.played + game.script.length, 'move');
  return [start, moves, rules, kind].filter(Boolean).join(', ');
}

/** @param {State} state */
export function statusText({ game, waiting }) {
  const player = leadingPlayer(game);
  if (game.turn.over) return says(game, player, 'win', 'wins');
  if (waiting) return 'Waiting for the server';
  if (!game.computerPlays(game.turn)) {
    return game.players === 'pp' ? says(game, player, '', 'to move') : 'Your move';
  }
  return says(game, player, '', game.paused ? 'is paused' : 'is thinking…');
}

/** @param {Hint} hint @param {Game} game */
function hintText({ outcome, newSpot }, game) {
  const curve = game.blackWhite ? `curve, with ${newSpot ? 'its' : 'no'} new spot,` : 'curve';
  return {
    win: `The dashed ${curve} wins.`,
    loss: `Every move loses against best play. The dashed ${curve} is hard to answer.`,
    unknown: `No proof was found in time. The dashed ${curve} is a guess.`,
  }[outcome];
}

/** A move as its record has it, or else as the server writes it. @param {Game} game @param {number} index */
export function moveText(game, index) {
  return game.notes?.written[index] ?? game.review?.steps[index]?.text ?? '';
}

/** What the review says of the last move, if it was a mistake. @param {State} state */
export function mistakeText({ game, reviews }) {
  const index = game.turn.played - 1;
  const step = game.review?.steps[index];
  if (!reviews || !step?.mistake) return '';
  return `${moveText(game, index)} threw the win away${step.better ? `; ${step.better.text} wins` : ''}.`;
}

/** @param {RecordNotes | null} notes */
function winnerText(notes) {
  const winner = notes?.winner;
  return (
    winner && `Recorded winner: the ${winner} player, ${winner === 'first' ? 'green' : 'red'}.`
  );
}

/** What is wrong with a record, if anything. @param {RecordNotes | null} notes */
export function recordWarning(notes) {
  return joined(
    notes?.illegal && `Move ${notes.written.length + 1} is illegal. ${sentence(notes.illegal)}`,
    notes?.ambiguous && 'The record has several readings; this is one of them.',
  );
}

/** @param {Game} game which has just been loaded */
export function loadedText({ notes, end }) {
  return joined(
    recordWarning(notes),
    `Redo steps through ${counted(end, 'move')}.`,
    winnerText(notes),
  );
}

/** The line above the list of moves. @param {Game} game @param {boolean} final whether the review is over */
export function reviewText({ notes, review }, final) {
  const mistakes = review?.steps.filter((step) => step.mistake).length ?? 0;
  const found = mistakes ? `${counted(mistakes, 'move')} threw a win away.` : '';
  const rest = review?.complete
    ? !found && 'No move threw a win away.'
    : final
      ? 'Some moves were not judged in the time for thinking.'
      : 'Looking for mistakes…';
  return joined(recordWarning(notes), winnerText(notes), found, rest);
}

/**
 * A remark on the present turn. A proof is told only to those who asked who is winning.
 * @param {State} state
 */
export function remarkText(state) {
  const { game, hint, settings } = state;
  const { over, proof } = game.turn;
  if (hint) return hintText(hint, game);
  const ending = joined(
    mistakeText(state),
    over && `No move is left, and the last move ${game.misere ? 'loses' : 'wins'}.`,
    game.at === game.end && winnerText(game.notes),
  );
  if (ending) return ending;
  if (proof === 'unknown') return 'The computer found no proof in time, and played its best guess.';
  if (!proof || !settings.analysis) return '';
  return proof === 'win'
    ? 'The computer has proved that its move wins.'
    : 'The computer had no winning move, and chose one that is hard to answer.';
}

/** @param {Game} game @param {Analysis} analysis @param {boolean} final */
export function verdictText(game, { outcome }, final) {
  if (outcome === 'unknown') return final ? 'No proof was found in time.' : 'Thinking…';
  const winner = (game.turn.played + (outcome === 'win' ? 0 : 1)) % 2;
  if (game.turn.over) return `${says(game, winner, 'have', 'has')} won.`;
  return `${says(game, winner, 'win', 'wins')} with best play.`;
}
