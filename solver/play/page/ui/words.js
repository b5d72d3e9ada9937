// What the page says about a game.

/** @import {Analysis, Outcome} from '../game/api.js' */
/** @import {Game} from '../game/game.js' */

/**
 * A player as the subject of a verb: "You win", "The computer wins", "Green wins".
 * @param {Game} game @param {number} player 0 or 1 @param {string} yours @param {string} theirs
 */
function says(game, player, yours, theirs) {
  const { players } = game.settings;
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
export function statusText(game) {
  const player = leadingPlayer(game);
  if (game.turn.over) return says(game, player, 'win', 'wins');
  if (!game.computerPlays(game.turn)) {
    return game.settings.players === 'pp' ? says(game, player, '', 'to move') : 'Your move';
  }
  return says(game, player, '', game.paused ? 'is paused' : 'is thinking…');
}

/**
 * A remark on the present turn. A proof is told only to those who asked who is winning.
 * @param {Game} game
 */
export function remarkText(game) {
  const { over, proof, played } = game.turn;
  if (over) return `No move is left, and the last move ${game.misere ? 'loses' : 'wins'}.`;
  if (proof === 'unknown') return 'The computer found no proof in time, and played its best guess.';
  if (proof && game.settings.analysis) {
    return proof === 'win'
      ? 'The computer has proved that its move wins.'
      : 'The computer had no winning move, and chose one that is hard to answer.';
  }
  return played > 1 || game.computerPlays(game.turn)
    ? ''
    : 'Drag from a spot to another, or back to the same one. Cross nothing.';
}

/** @param {Game} game @param {Analysis} analysis @param {boolean} final */
export function verdictText(game, { outcome }, final) {
  if (outcome === 'unknown') return final ? 'No proof was found in time.' : 'Thinking…';
  const winner = (game.turn.played + (outcome === 'win' ? 0 : 1)) % 2;
  if (game.turn.over) return `${says(game, winner, 'have', 'has')} won.`;
  return `${says(game, winner, 'win', 'wins')} with best play.`;
}

/** @param {Outcome} outcome @param {boolean} newSpot */
export function hintText(outcome, newSpot) {
  const text = {
    win: 'The dashed curve wins.',
    loss: 'Every move loses against best play. The dashed one is hard to answer.',
    unknown: 'No proof was found in time. The dashed curve is a guess.',
  }[outcome];
  return newSpot ? text : `${text} Leave its new spot off.`;
}
