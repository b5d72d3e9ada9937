// Runs the game on the page. One thing goes on at a time: whatever the user does next drops what
// was under way, be it an animation or the computer's thinking.

import { Api } from '../game/api.js';
import { Game } from '../game/game.js';
import { setupPicture } from '../game/setup.js';
import { finish, firstTurn, lineUpTo, nextTurn, sketch, turnWithSpot } from '../game/turn.js';
import { startPicture } from '../geometry/picture.js';
import { Illegal, withStroke } from '../geometry/stroke.js';
import { showMoves } from './moves.js';
import { control, revealGame, say, showGames, showPanel, showStatus } from './panel.js';
import { ILLEGAL_COLOUR, PLAYER_COLOURS } from './view.js';
import { loadedText, mistakeText, recordWarning, remarkText, verdictText } from './words.js';

/** @import {Line, Monitor, Outcome} from '../game/api.js' */
/** @import {State} from '../game/state.js' */
/** @import {GameStorage} from '../game/storage.js' */
/** @import {Picture} from '../geometry/picture.js' */
/** @import {Point} from '../geometry/plane.js' */
/** @import {Move} from '../geometry/regions.js' */
/** @import {View} from './view.js' */

/** A piece of work, and the client whose questions end with it. @typedef {{api: Api, signal: AbortSignal}} Task */

/** Most analyses take less, and the computer's move waits for this first one. */
const QUICK_SECONDS = 0.3;

export class Controller {
  #state;
  #view;
  #storage;
  #running = new AbortController();
  /** @type {Task | null} one during which nobody may draw, as the turn is about to change */
  #changing = null;
  /** The place that the last step leads to, which a record may not be drawn up to yet. */
  #goal = 0;

  /** @param {State} state @param {View} view @param {GameStorage} storage */
  constructor(state, view, storage) {
    this.#state = state;
    this.#view = view;
    this.#storage = storage;
  }

  /** The picture, if a person may draw on it now. */
  get openPicture() {
    const { game } = this.#state;
    const closed = game.turn.over || this.#changing || game.computerPlays(game.turn);
    return closed ? null : game.turn.picture;
  }

  get #colour() {
    return PLAYER_COLOURS[this.#state.game.turn.played % 2];
  }

  /** Paints the present turn at rest. */
  paint() {
    const { game, settings, analysis, hint } = this.#state;
    const { picture } = game.turn;
    this.#view.show(picture, game.turn);
    if (settings.numbers) this.#view.showNumbers(picture);
    if (analysis) this.#view.showLands(picture, analysis.lands, !game.misere);
    if (hint) this.#view.showHint(hint.sketched, this.#colour, game.blackWhite && hint.newSpot);
  }

  /** Takes up the game as it stands. @param {string} [remark] */
  resume(remark) {
    this.#run(async () => this.#show(remark));
  }

  /** @param {Pick<Line, 'setup'> & {picture: Picture}} [start] if not the spots of the settings */
  newGame(start) {
    const { rules, spots, players } = this.#state.settings;
    this.#run(async ({ api }) => {
      const picture = start?.picture ?? startPicture(spots, this.#view.viewport.aspect);
      this.#replace(new Game([await firstTurn(api, rules, picture, start?.setup)], players));
    });
  }

  /** Goes on from the present turn with the players of the settings. */
  playOn() {
    const { game, settings } = this.#state;
    this.#run(async () => this.#arrive(game.variation(settings.players)));
  }

  /** Opens a record or a position. @param {string} text @param {string} rules for a position */
  open(text, rules) {
    const { game: old } = this.#state;
    const tidy = text.trim().replace(/\s+/g, ' ');
    if (tidy === old.text && old.begun) return this.resume('That is the record of this game.');
    this.#run(async (task) => {
      // The record of an earlier game brings that game back, with its players and its picture.
      const known = this.#storage.list().find(({ record, blank }) => record === tidy && !blank);
      const own = known && this.#storage.load(known.id);
      const game = own?.begun && !own.studies ? own : await this.#read(task, text, tidy, rules);
      this.#replace(game);
      revealGame();
      if (game.notes) say(loadedText(game), Boolean(recordWarning(game.notes)));
    });
  }

  /** @param {Task} task @param {string} text @param {string} tidy @param {string} rules */
  async #read(task, text, tidy, rules) {
    const { game: old, settings } = this.#state;
    const { spots, setup, moves, ...opened } = await task.api.open(text.trimEnd(), rules);
    const picture = await this.#drawSetup(task, spots, setup);
    const game = new Game(
      [await firstTurn(task.api, opened.rules, picture, setup)],
      settings.players,
    );
    game.paused = game.fromPosition;
    if (moves.length === 0 && !opened.illegal) return game;
    // A longer or shorter record of the game in progress is still between the same players.
    const [shorter, longer] = [`${tidy} `, `${old.text} `].sort((a, b) => a.length - b.length);
    const players = old.begun && longer.startsWith(shorter) ? old.players : 'pp';
    const { written, winner, ambiguous, illegal } = opened;
    const notes = { written, winner, ambiguous, illegal };
    Object.assign(settings, { numbers: true, mayCross: false });
    return Object.assign(game, { script: moves, text: tidy, players, notes, paused: true });
  }

  /** Shows another of the stored games. @param {string} id @param {number} [at] */
  switchTo(id, at) {
    this.#run(async () => {
      const game = this.#storage.load(id);
      if (!game) throw new Error('The browser no longer has that game.');
      game.at = Math.min(at ?? game.at, game.turns.length - 1);
      game.paused = game.at < game.end;
      this.#enter(game);
      revealGame();
    });
  }

  goBack() {
    const { back } = this.#state.game;
    if (back) this.switchTo(back.id, back.at);
  }

  /**
   * Undoes or redoes. It counts from where the last step will end, so that none is lost.
   * @param {1 | -1} direction
   */
  step(direction) {
    const { game } = this.#state;
    this.seek(game.neighbour(direction, this.#changing ? this.#goal : game.at));
  }

  /**
   * Goes to a place in the history, drawing a record's moves as far as that.
   * @param {number} at @param {Move} [better] a winning move there, to show as a hint
   */
  seek(at, better) {
    const { game } = this.#state;
    if (at < 0) return;
    this.#run(async (task) => {
      this.#goal = at;
      const frames = await this.#drawRecord(task, at).catch((error) => {
        control('timeline').value = String(task.signal.aborted ? this.#goal : game.at);
        throw error;
      });
      game.at = at;
      game.paused = game.computerPlays(game.turn);
      await this.#settle(task, game, frames);
      if (better) this.#offer(better, 'win', false);
    });
  }

  /** @param {Point} point */
  addSpot(point) {
    const { game, settings } = this.#state;
    this.#run(async ({ api }) => {
      const turn = await turnWithSpot(api, game.turn, point);
      if (!turn.setup) settings.spots = turn.picture.placed;
      this.#arrive(game.play(turn));
    });
  }

  /** A stroke begins: the picture comes to rest at once. Returns the stroke's colour. */
  beginStroke() {
    this.#running.abort();
    this.#state.failure = '';
    this.#view.clearPen();
    this.paint();
    say(remarkText(this.#state));
    return this.#colour;
  }

  /** @param {Point[]} stroke @param {number} reach */
  endStroke(stroke, reach) {
    const { game, newSpot, mayCross } = this.#state;
    this.#run(async (task) => {
      let next;
      try {
        const drawn = withStroke(game.turn.picture, stroke, { reach, newSpot, mayCross });
        next = drawn && (await nextTurn(task.api, game.turn, drawn, newSpot));
      } catch (error) {
        if (error instanceof Illegal) {
          this.#view.showStroke(stroke, ILLEGAL_COLOUR);
          if (error.spot) this.#view.markSpot(game.turn.picture, error.spot);
        }
        throw error;
      }
      if (next) await this.#settle(task, game.play(next.turn), next.frames);
      else this.#view.clearPen();
    });
  }

  hint() {
    this.#run(async (task) => {
      this.#changing = null;
      this.paint();
      say('Looking for a move…');
      const { move, outcome } = await this.#think(task);
      this.#offer(move, outcome, true);
    });
  }

  /** @param {Move} move @param {Outcome} outcome @param {boolean} anyUntouched */
  #offer(move, outcome, anyUntouched) {
    const sketched = sketch(this.#state.game.turn, move, anyUntouched);
    this.#state.hint = { sketched, newSpot: move.newSpot, outcome };
    this.#show();
  }

  /**
   * Does some work in place of any other, and then whatever the game calls for.
   * @param {(task: Task) => Promise<void>} work
   */
  async #run(work) {
    const state = this.#state;
    this.#running.abort();
    this.#running = new AbortController();
    const { signal } = this.#running;
    /** @type {Monitor} */
    const monitor = {
      waiting: (waiting) => showStatus(Object.assign(state, { waiting })),
      failed: (reason) => (state.failure = reason),
    };
    const task = { api: new Api(location.href, signal, monitor), signal };
    /** @param {unknown} error */
    const report = (error) => {
      if (!signal.aborted) say(error instanceof Error ? error.message : String(error), true);
    };
    this.#changing = task;
    this.#goal = state.game.at;
    monitor.waiting('');
    await work(task).catch(report);
    if (this.#changing === task) this.#changing = null;
    if (signal.aborted) return;
    await this.#proceed(task).catch((error) => {
      report(error);
      if (signal.aborted) return;
      state.game.paused = true;
      showPanel(state);
      if (!state.analysis) control('verdict').textContent = 'The analysis failed.';
    });
  }

  /** Analyses if asked to, and plays the computer's moves. @param {Task} task */
  async #proceed(task) {
    const state = this.#state;
    // A game of format 1 has no record of all its moves, nor has a turn that was read from storage.
    if (!state.game.text && state.game.last.moves && !state.game.fromPosition) {
      state.game.text = (await task.api.state(state.game.line)).record;
      this.#show();
    }
    for (;;) {
      const { game } = state;
      await this.#analyse(task, QUICK_SECONDS);
      if (!game.computerPlays(game.turn) || game.paused) break;
      const { move, outcome } = await this.#think(task);
      const next = await this.#draw(task, move, true, true);
      await this.#settle(task, game.play({ ...next.turn, proof: outcome }), next.frames);
    }
    await this.#review(task, QUICK_SECONDS);
    await this.#analyse(task, state.settings.seconds);
    await this.#review(task, state.settings.seconds);
  }

  /** @param {Task} task */
  #think({ api }) {
    const { game, settings } = this.#state;
    return api.move(lineUpTo(game.turn), settings.seconds, Math.floor(Math.random() * 2 ** 31));
  }

  /** Analyses the present turn, if that is wanted and not done. @param {Task} task @param {number} seconds */
  async #analyse({ api }, seconds) {
    const state = this.#state;
    const { game, analysis } = state;
    const nimbers = game.misere || analysis?.lands.every((land) => land.nimber !== null);
    const done = analysis && analysis.outcome !== 'unknown' && nimbers;
    if (done || !state.settings.analysis || !state.mayAnalyse) return;
    state.analysis = await api.analysis(lineUpTo(game.turn), seconds);
    this.paint();
    control('verdict').textContent = verdictText(game, state.analysis, seconds > QUICK_SECONDS);
  }

  /** Looks for the game's mistakes, if that is wanted and not done. @param {Task} task @param {number} seconds */
  async #review({ api }, seconds) {
    const state = this.#state;
    const { game } = state;
    if (!state.reviews) return;
    if (game.review?.complete && game.review.steps.length === game.line.moves.length) return;
    const told = mistakeText(state);
    game.setReview(await api.review(game.line, seconds));
    showMoves(state, seconds > QUICK_SECONDS);
    if (mistakeText(state) !== told) say(remarkText(state));
  }

  /** @param {Task} task @param {number} spots @param {Move[]} [setup] */
  async #drawSetup({ signal }, spots, setup) {
    const { aspect } = this.#view.viewport;
    if (!setup) return startPicture(spots, aspect);
    return setupPicture(spots, setup, aspect, async (drawn) => {
      say(`Drawing the position: ${drawn} of ${setup.length} curves…`);
      await new Promise((resolve) => setTimeout(resolve));
      signal.throwIfAborted();
    });
  }

  /**
   * Draws a record's moves up to a place. A single step is animated, and gives its frames. Over a
   * longer way the page follows each move, so that it is whole wherever it is interrupted.
   * @param {Task} task @param {number} at
   */
  async #drawRecord(task, at) {
    const { game } = this.#state;
    const animated = at === game.at + 1;
    while (at >= game.turns.length) {
      if (!animated) {
        game.at = game.turns.length - 1;
        game.paused = true;
        this.#state.analysis = this.#state.hint = null;
        this.paint();
        showPanel(this.#state, at);
        say(`Drawing move ${game.turns.length} of ${at}…`);
      }
      const next = await this.#draw(task, game.script[0], false, animated);
      game.turns.push(next.turn);
      game.script.shift();
      if (animated) return next.frames;
    }
  }

  /**
   * Draws a move after the present turn.
   * @param {Task} task @param {Move} move @param {boolean} anyUntouched @param {boolean} animated
   */
  async #draw({ api, signal }, move, anyUntouched, animated) {
    const { turn } = this.#state.game;
    const sketched = sketch(turn, move, anyUntouched);
    if (animated) {
      this.paint();
      await this.#view.trace(sketched, this.#colour, signal);
    }
    return nextTurn(api, turn, finish(sketched, move), move.newSpot);
  }

  /** @param {Task} task @param {Game} game @param {Picture[]} [frames] by which its turn comes to rest */
  async #settle({ signal }, game, frames) {
    signal.throwIfAborted();
    this.#arrive(game);
    if (!frames) return;
    await this.#view.settle(frames, game.turn, signal);
    this.paint();
  }

  /** Starts a game, with a way back to the one that it replaces. @param {Game} game */
  #replace(game) {
    const old = this.#state.game;
    game.back = old.blank ? old.back : { id: old.id, at: old.at, kind: 'game' };
    if (game.back?.id === game.id) game.back = null;
    this.#enter(game);
  }

  /** @param {Game} game another than the present one */
  #enter(game) {
    const { game: old, settings } = this.#state;
    if (old.blank) this.#storage.remove(old);
    settings.rules = game.rules;
    if (!game.studies) settings.players = game.players;
    if (!game.fromPosition) settings.spots = game.last.picture.placed;
    this.#view.viewport.zoom = 1;
    this.#arrive(game);
  }

  /** Goes to a new turn. @param {Game} game */
  #arrive(game) {
    Object.assign(this.#state, { game, analysis: null, hint: null });
    this.#changing = null;
    this.#show();
  }

  /** Shows and stores the page's state. @param {string} [remark] */
  #show(remark) {
    const state = this.#state;
    if (!state.settings.analysis || !state.mayAnalyse) state.analysis = null;
    if (!state.analysis) control('verdict').textContent = 'Thinking…';
    const kept = this.#storage.save(state.game, state.settings);
    showPanel(state);
    showMoves(state, false);
    showGames(this.#storage.list(), state.game);
    this.#view.clearPen();
    this.paint();
    say(remark ?? remarkText(state));
    if (!kept) say('This browser will not keep the game across a reload.', true);
  }
}
