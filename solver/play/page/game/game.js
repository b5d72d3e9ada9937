// One game with its history. A game only ever grows: a move in place of a later one makes a new
// game, a variation, and leaves the old one whole.

import { lineUpTo } from './turn.js';

/** @import {RecordNotes, Review} from './api.js' */
/** @import {Move} from '../geometry/regions.js' */
/** @import {Turn} from './turn.js' */

/**
 * A place in another game: one that this game replaced, or the record or main line that it varies.
 * @typedef {{id: string, at: number, kind: 'game' | 'record' | 'line'}} WayBack
 */

export class Game {
  /** @type {string} */
  id = crypto.randomUUID();
  at = 0;
  /** @type {Move[]} a record's moves that follow the last turn, and are not drawn yet */
  script = [];
  /** Whether the computer waits although it is to move. */
  paused = false;
  /** @type {RecordNotes | null} if the game is a record that was loaded */
  notes = null;
  /** @type {WayBack | null} */
  back = null;
  /** @type {Review | null} of as many moves as it has steps */
  review = null;

  /**
   * @param {Turn[]} turns
   * @param {string} players the first and the second: each `p` for a person or `c` for the computer
   */
  constructor(turns, players) {
    this.turns = turns;
    this.players = players;
    /** The record of the whole game, if it can have one. */
    this.text = this.last.record;
  }

  get turn() {
    return this.turns[this.at];
  }

  get last() {
    return this.turns[this.turns.length - 1];
  }

  /** The last place that redo can reach. */
  get end() {
    return this.turns.length - 1 + this.script.length;
  }

  /** All the moves, drawn or not. */
  get line() {
    const line = lineUpTo(this.last);
    return { ...line, moves: [...line.moves, ...this.script] };
  }

  get rules() {
    return this.last.rules;
  }

  get blackWhite() {
    return this.rules.startsWith('black-white');
  }

  get misere() {
    return this.rules.endsWith('misere');
  }

  /** Whether it starts from a position that was opened, and not from untouched spots. */
  get fromPosition() {
    return Boolean(this.last.setup);
  }

  /** Whether it is a record or a variation of one, whose players the settings did not choose. */
  get studies() {
    return this.notes !== null || this.back?.kind === 'record';
  }

  /** Whether it has a move by a person, or from a record. */
  get begun() {
    const cutShort = this.turns[0].played > 0; // as format 1 stored a long game
    return cutShort || this.script.length > 0 || this.turns.some((t) => t.fresh > 0 && !t.proof);
  }

  /** Whether it is a mere start, with at most the computer's first move, and not worth keeping. */
  get blank() {
    return (
      !this.begun && !this.fromPosition && this.last.played < 2 && this.end === this.last.played
    );
  }

  /** @param {Turn} turn */
  computerPlays(turn) {
    return !turn.over && turn.moves !== null && this.players[turn.played % 2] === 'c';
  }

  /** The place in the history after so many moves. @param {number} played */
  placeOf(played) {
    const ahead = played - this.last.played;
    if (ahead >= 0) return this.turns.length - 1 + ahead;
    return this.turns.findLastIndex((turn) => turn.played === played);
  }

  /**
   * Where undo or redo leads, or -1. Against the computer, that is a person's turn.
   * @param {1 | -1} direction @param {number} from
   */
  neighbour(direction, from = this.at) {
    const skips = (/** @type {number} */ at) =>
      this.players !== 'cc' && at < this.turns.length && this.computerPlays(this.turns[at]);
    let at = from + direction;
    while (at >= 0 && at < this.end && skips(at)) at += direction;
    return at <= this.end ? at : -1;
  }

  /**
   * The server counts an added spot as there from the start, so it cannot judge earlier moves.
   * @param {Review} review
   */
  setReview({ steps, complete }) {
    const first = this.turns.findLast((turn) => turn.fresh === 0)?.played ?? 0;
    const judged = steps.map((step, i) =>
      i < first ? { ...step, mistake: false, better: null } : step,
    );
    this.review = { steps: judged, complete };
  }

  /** A new game with this one's history up to the present turn. @param {string} players */
  variation(players) {
    const game = new Game(this.turns.slice(0, this.at + 1), players);
    game.at = this.at;
    game.back =
      this.back && this.back.kind !== 'game'
        ? { ...this.back, at: Math.min(this.back.at, this.at) }
        : { id: this.id, at: this.at, kind: this.notes ? 'record' : 'line' };
    return game;
  }

  /** Returns the game in which a turn follows the present one: this one, or else a variation. @param {Turn} turn */
  play(turn) {
    const game = this.at < this.end || this.notes ? this.variation(this.players) : this;
    game.at = game.turns.push(turn) - 1;
    game.text = turn.record;
    game.paused = false;
    if (turn.fresh === 0) game.review = null; // a spot was added, and the numbers have changed
    if (game.back?.kind === 'game' && game.begun) game.back = null;
    return game;
  }
}
