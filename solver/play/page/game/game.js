// A game with its history and settings, and its place in the browser's storage.

/** @import {Move} from '../geometry/regions.js' */
/** @import {Turn} from './turn.js' */

/**
 * @typedef {object} Settings
 * @property {number} spots for the next game, like `rules`
 * @property {string} rules
 * @property {string} players the first and the second: each `p` for a person or `c` for the computer
 * @property {number} seconds
 * @property {boolean} bare whether a Black-and-White move leaves the new spot off
 * @property {boolean} mayCross
 * @property {boolean} analysis
 * @property {boolean} numbers
 */

const STORAGE_KEY = 'sprouts-game-1';

export class Game {
  /** @type {Settings} */
  settings = {
    spots: 5,
    rules: 'normal',
    players: 'pc',
    seconds: 5,
    bare: false,
    mayCross: false,
    analysis: false,
    numbers: false,
  };

  /** @type {Turn[]} */
  turns = [];
  at = 0;
  /** @type {Move[]} a record's moves that follow the last turn, and are not drawn yet */
  script = [];
  /** Whether the computer waits although it is to move. */
  paused = false;

  get turn() {
    return this.turns[this.at];
  }

  /** The last place that redo can reach. */
  get end() {
    return this.turns.length - 1 + this.script.length;
  }

  get mayCross() {
    return this.settings.mayCross && this.settings.players === 'pp';
  }

  get mayAnalyse() {
    return !this.mayCross && this.turn.moves !== null;
  }

  get blackWhite() {
    return this.turn.rules.startsWith('black-white');
  }

  get misere() {
    return this.turn.rules.endsWith('misere');
  }

  /** Whether to replace the game would lose nobody's work. */
  get disposable() {
    return (
      this.turn.over ||
      (this.script.length === 0 && this.turns.slice(1).every((t) => t.proof || t.played === 0))
    );
  }

  /** @param {Turn} turn */
  computerPlays(turn) {
    return !turn.over && turn.moves !== null && this.settings.players[turn.played % 2] === 'c';
  }

  /** @param {Turn} turn @param {Move[]} script */
  start(turn, script) {
    Object.assign(this, { turns: [turn], at: 0, script, paused: false });
  }

  /** @param {Turn} turn follows the present one, in place of all that did */
  play(turn) {
    this.turns = [...this.turns.slice(0, ++this.at), turn];
    this.script = [];
    this.paused = false;
  }

  /**
   * Where undo or redo leads, or -1. Against the computer, that is a person's turn.
   * @param {1 | -1} direction @param {number} from
   */
  neighbour(direction, from = this.at) {
    const skips = (/** @type {number} */ at) =>
      this.settings.players !== 'cc' &&
      at < this.turns.length &&
      this.computerPlays(this.turns[at]);
    let at = from + direction;
    while (at >= 0 && at < this.end && skips(at)) at += direction;
    return at <= this.end ? at : -1;
  }

  /** Returns false if the browser would not keep the game. */
  save() {
    // If the whole history is more than the browser will store, the present turn may still fit.
    for (const kept of [this, { ...this, turns: [this.turn], at: 0, script: [] }]) {
      try {
        localStorage.setItem(STORAGE_KEY, JSON.stringify(kept));
        return true;
      } catch {
        continue;
      }
    }
    return false;
  }

  /** Takes up the stored settings, then the game. Throws at what is missing or unreadable. */
  restore() {
    const { settings, turns, at, script, paused } = JSON.parse(
      localStorage.getItem(STORAGE_KEY) ?? '',
    );
    Object.assign(this.settings, settings);
    if (!turns[at].picture || !Array.isArray(script)) throw new Error('no game is stored');
    Object.assign(this, { turns, at, script, paused });
  }
}
