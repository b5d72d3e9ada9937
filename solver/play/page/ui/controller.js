// Runs the game on the page. One thing goes on at a time: whatever the user does next drops what
// was under way, be it an animation or the computer's thinking.

import { Api, sentence } from '../game/api.js';
import { control, say, showPanel } from './panel.js';
import { startPicture } from '../geometry/picture.js';
import { Illegal, withStroke } from '../geometry/stroke.js';
import { finish, firstTurn, lineUpTo, nextTurn, sketch, turnWithSpot } from '../game/turn.js';
import { ILLEGAL_COLOUR, PLAYER_COLOURS } from './view.js';
import { hintText, remarkText, verdictText } from './words.js';

/** @import {Analysis} from '../game/api.js' */
/** @import {Game} from '../game/game.js' */
/** @import {Picture} from '../geometry/picture.js' */
/** @import {Point} from '../geometry/plane.js' */
/** @import {Move} from '../geometry/regions.js' */
/** @import {View} from './view.js' */

/** A piece of work, and the server whose questions end with it. @typedef {{api: Api, signal: AbortSignal}} Task */

/** Most analyses take less, and the computer's move waits for this first one. */
const GLANCE_SECONDS = 0.3;

export class Controller {
  #game;
  #view;
  #running = new AbortController();
  /** @type {Analysis | null} of the present turn */
  #analysis = null;
  /** Whether a person's stroke is with the server. */
  #judging = false;
  /** @type {{at: number, signal: AbortSignal} | null} the place that a record is being drawn up to */
  #goal = null;

  /** @param {Game} game @param {View} view */
  constructor(game, view) {
    this.#game = game;
    this.#view = view;
  }

  /** The picture, if a person may draw on it now. */
  get openPicture() {
    const { turn } = this.#game;
    return !turn || turn.over || this.#judging || this.#game.computerPlays(turn)
      ? null
      : turn.picture;
  }

  get #colour() {
    return PLAYER_COLOURS[this.#game.turn.played % 2];
  }

  /** Paints the present turn at rest. */
  paint() {
    const { turn, settings, misere } = this.#game;
    if (!turn) return;
    this.#view.show(turn.picture, turn);
    if (settings.numbers) this.#view.showNumbers(turn.picture);
    if (this.#analysis) this.#view.showLands(turn.picture, this.#analysis.lands, !misere);
  }

  /** Takes up the game as it stands. @param {string} [remark] */
  resume(remark) {
    this.#run(async () => this.#arrive(remark));
  }

  newGame() {
    const { rules, spots } = this.#game.settings;
    this.#run(async ({ api }) => {
      this.#game.start(await firstTurn(api, rules, this.#startPicture(spots)), []);
      this.#arrive();
    });
  }

  /** @param {string} text */
  loadRecord(text) {
    this.#run(async ({ api }) => {
      const { rules, spots, moves, ambiguous, illegal } = await api.record(text.trim());
      this.#game.start(await firstTurn(api, rules, this.#startPicture(spots)), moves);
      Object.assign(this.#game.settings, { rules, spots, players: 'pp', numbers: true });
      const remarks = [
        illegal && `Move ${moves.length + 1} is illegal. ${sentence(illegal)}`,
        ambiguous && 'The record has several readings; this is one of them.',
        `Redo steps through ${moves.length === 1 ? '1 move' : `${moves.length} moves`}.`,
      ];
      this.#arrive();
      say(remarks.filter(Boolean).join(' '), Boolean(illegal || ambiguous));
      control('record').value = text;
    });
  }

  /**
   * Undoes or redoes. It counts from where the last step will end, so that none is lost.
   * @param {1 | -1} direction
   */
  step(direction) {
    const from = this.#goal && !this.#goal.signal.aborted ? this.#goal.at : this.#game.at;
    this.seek(this.#game.neighbour(direction, from));
  }

  /** Goes to a place in the history, drawing a record's moves as far as that. @param {number} at */
  seek(at) {
    const game = this.#game;
    if (at < 0) return;
    this.#run(async (task) => {
      this.#goal = { at, signal: task.signal };
      const frames = await this.#drawRecord(task, at).finally(() => {
        if (!task.signal.aborted) this.#goal = null;
      });
      task.signal.throwIfAborted();
      game.at = at;
      game.paused = game.computerPlays(game.turn);
      await this.#settle(task, frames);
    });
  }

  /** @param {Point} point */
  addSpot(point) {
    const game = this.#game;
    this.#run(async ({ api }) => {
      game.play(await turnWithSpot(api, game.turn, point));
      if (game.turn.played === 0) game.settings.spots = game.turn.picture.placed;
      this.#arrive();
    });
  }

  /** A stroke begins: the picture comes to rest at once. Returns the stroke's colour. */
  beginStroke() {
    this.#running.abort();
    this.#view.clearPen();
    this.paint();
    say(remarkText(this.#game));
    return this.#colour;
  }

  /** @param {Point[]} stroke @param {number} reach */
  endStroke(stroke, reach) {
    const game = this.#game;
    const newSpot = !(game.blackWhite && game.settings.bare);
    this.#run(async (task) => {
      this.#judging = true;
      let next;
      try {
        const options = { reach, newSpot, mayCross: game.mayCross };
        const drawn = withStroke(game.turn.picture, stroke, options);
        next = drawn && (await nextTurn(task.api, game.turn, drawn, newSpot));
      } catch (error) {
        if (error instanceof Illegal) this.#view.showStroke(stroke, ILLEGAL_COLOUR);
        throw error;
      } finally {
        this.#judging = false;
      }
      if (!next) return this.#view.clearPen();
      game.play(next.turn);
      await this.#settle(task, next.frames);
    });
  }

  hint() {
    const { turn } = this.#game;
    this.#run(async (task) => {
      this.paint();
      say('Looking for a move…');
      const { move, outcome } = await this.#think(task);
      this.#view.showHint(sketch(turn, move, true), this.#colour);
      say(hintText(outcome, move.newSpot));
    });
  }

  /**
   * Does some work in place of any other, and then whatever the game calls for.
   * @param {(task: Task) => Promise<void>} work
   */
  async #run(work) {
    this.#running.abort();
    this.#running = new AbortController();
    const { signal } = this.#running;
    const task = { api: new Api(location.href, signal), signal };
    /** @param {unknown} error */
    const report = (error) => {
      if (!signal.aborted) say(error instanceof Error ? error.message : String(error), true);
    };
    await work(task).catch(report);
    if (signal.aborted || !this.#game.turn) return;
    await this.#proceed(task).catch((error) => {
      report(error);
      if (signal.aborted) return;
      this.#game.paused = true;
      showPanel(this.#game);
    });
  }

  /** Analyses if asked to, and plays the computer's moves. @param {Task} task */
  async #proceed(task) {
    const game = this.#game;
    for (;;) {
      const waits = game.computerPlays(game.turn) && !game.paused;
      if (game.settings.analysis && game.mayAnalyse) await this.#analyse(task, !waits);
      if (!waits) return;
      const { move, outcome } = await this.#think(task);
      const next = await this.#draw(task, game.at, move, true, true);
      game.play({ ...next.turn, proof: outcome });
      await this.#settle(task, next.frames);
    }
  }

  /** @param {Task} task */
  #think({ api }) {
    const { turn, settings } = this.#game;
    return api.move(lineUpTo(turn), settings.seconds, Math.floor(Math.random() * 2 ** 31));
  }

  /** @param {Task} task @param {boolean} thorough */
  async #analyse({ api }, thorough) {
    const game = this.#game;
    for (const seconds of thorough ? [GLANCE_SECONDS, game.settings.seconds] : [GLANCE_SECONDS]) {
      const analysis = await api.analysis(lineUpTo(game.turn), seconds);
      this.#analysis = analysis;
      this.paint();
      control('verdict').textContent = verdictText(game, analysis, seconds > GLANCE_SECONDS);
      const nimbers = game.misere || analysis.lands.every((land) => land.nimber !== null);
      if (analysis.outcome !== 'unknown' && nimbers) return;
    }
  }

  /**
   * Draws a record's moves up to a place. A single step is animated, and gives its frames.
   * @param {Task} task @param {number} at
   */
  async #drawRecord(task, at) {
    const game = this.#game;
    const animated = at === game.at + 1;
    let frames;
    while (at >= game.turns.length) {
      if (!animated) say(`Drawing move ${game.turns.length} of ${at}…`);
      const next = await this.#draw(task, game.turns.length - 1, game.script[0], false, animated);
      game.turns.push(next.turn);
      game.script.shift();
      frames = animated ? next.frames : undefined;
    }
    return frames;
  }

  /**
   * Draws a move after the turn at a place in the history.
   * @param {Task} task @param {number} at @param {Move} move @param {boolean} anyUntouched
   * @param {boolean} animated
   */
  async #draw({ api, signal }, at, move, anyUntouched, animated) {
    const turn = this.#game.turns[at];
    const sketched = sketch(turn, move, anyUntouched);
    if (animated) {
      this.paint();
      await this.#view.trace(sketched, this.#colour, signal);
    }
    return nextTurn(api, turn, finish(sketched, move), move.newSpot);
  }

  /** @param {Task} task @param {Picture[]} [frames] by which the present turn comes to rest */
  async #settle({ signal }, frames) {
    this.#arrive();
    if (!frames) return;
    await this.#view.settle(frames, this.#game.turn, signal);
    this.paint();
  }

  /** Shows and stores a game that has changed. @param {string} [remark] */
  #arrive(remark) {
    const game = this.#game;
    this.#analysis = null;
    this.#view.clearPen();
    this.paint();
    showPanel(game);
    control('verdict').textContent = 'Thinking…';
    if (document.activeElement !== control('record'))
      control('record').value = game.turn.record ?? '';
    say(remark ?? remarkText(game));
    if (!game.save()) say('This browser will not keep the game across a reload.', true);
  }

  /** @param {number} spots */
  #startPicture(spots) {
    const { width, height } = control('stage').getBoundingClientRect();
    return startPicture(spots, Math.min(Math.max(width / height || 1, 0.6), 1.8));
  }
}
