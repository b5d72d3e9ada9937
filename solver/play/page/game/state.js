// All that the page shows: the game, the settings, and what goes on around them.

/** @import {Analysis, Outcome} from './api.js' */
/** @import {Game} from './game.js' */
/** @import {Picture} from '../geometry/picture.js' */

/** @typedef {{sketched: Picture, newSpot: boolean, outcome: Outcome}} Hint its curve is the last edge */

export const DEFAULT_SETTINGS = {
  // These three are for the next game; a game has its own.
  spots: 5,
  rules: 'normal',
  players: 'pc',
  seconds: 5,
  /** Whether a Black-and-White move leaves the new spot off. */
  bare: false,
  mayCross: false,
  analysis: false,
  numbers: false,
};

export class State {
  /** @type {Analysis | null} of the present turn */
  analysis = null;
  /** @type {Hint | null} for the present turn */
  hint = null;
  /** Why the page waits for the server, if it does. */
  waiting = '';
  /** A failure that the server has told of. */
  failure = '';

  /** @param {Game} game @param {typeof DEFAULT_SETTINGS} settings */
  constructor(game, settings) {
    this.game = game;
    this.settings = settings;
  }

  get mayCross() {
    return this.settings.mayCross && this.game.players === 'pp';
  }

  get mayAnalyse() {
    return !this.mayCross && this.game.turn.moves !== null;
  }

  /** Whether the game's moves are listed, with their mistakes. */
  get reviews() {
    const { game, settings } = this;
    const wanted = settings.analysis || game.notes !== null;
    return wanted && this.mayAnalyse && game.last.moves !== null && game.line.moves.length > 0;
  }

  /** Whether the next curve gets a new spot. A hint is a whole move, so it decides. */
  get newSpot() {
    return this.hint?.newSpot ?? !(this.game.blackWhite && this.settings.bare);
  }
}
