// Keeps the settings and all games in the browser's local storage, which its tabs share. A game is
// stored under its id, as a line of JSON that sums it up and a line that holds it.

import { livesOf } from '../geometry/picture.js';
import { Game } from './game.js';

/** @import {Turn} from './turn.js' */

/** @typedef {{id: string, title: string, time: number, turns: number, blank: boolean, record?: string}} Summary */

const GAME_PREFIX = 'sprouts-game-2:';
const SETTINGS_KEY = 'sprouts-settings-2';
/** In the tab's own storage: the game that it shows, and the place in it. */
const PLACE_KEY = 'sprouts-place-2';
/** Format 1: one game, with the settings, and a whole picture for each turn. */
const FORMAT_1_KEY = 'sprouts-game-1';

/**
 * Storage may be full, forbidden, or hold anything at all.
 * @template T @param {() => T} use @returns {T | undefined} undefined if it throws
 */
function attempt(use) {
  try {
    return use();
  } catch {
    return undefined;
  }
}

/**
 * A move only adds nodes and edges, so most turns are stored as a count of those in a later turn.
 * @param {Game} game
 */
function pack({ turns, at, players, script, paused, notes, back, text }) {
  const packed = turns.map((turn, i) => {
    const next = turns[i + 1];
    if (i === at || !next?.fresh || (turn.moves && !next.moves)) return turn;
    const { picture, played, fresh, proof, position, over } = turn;
    const counts = { nodes: picture.nodes.length, edges: picture.edges.length };
    return { counts, played, fresh, proof, position, over };
  });
  return JSON.stringify({ turns: packed, at, players, script, paused, notes, back, text });
}

/** Throws at what is no game. @param {any} stored */
function unpack({ turns: packed, players, ...rest }) {
  /** @type {Turn[]} */
  const turns = [];
  for (const { counts, ...turn } of [...packed].reverse()) {
    if (counts) {
      const { rules, picture, setup, moves } = turns[0];
      const nodes = picture.nodes.slice(0, counts.nodes);
      const edges = picture.edges.slice(0, counts.edges);
      Object.assign(turn, { rules, setup, picture: { ...picture, nodes, edges } });
      turn.moves = moves?.slice(0, turn.played) ?? null;
    }
    turns.unshift(turn);
  }
  const game = Object.assign(new Game(turns, players), rest);
  if (!livesOf(game.turn.picture).length || !(game.end >= game.at)) throw new Error('no game');
  return /** @type {Game} */ (game);
}

/** @param {string} id @returns {Summary | undefined} */
function summaryOf(id) {
  return attempt(() => JSON.parse(localStorage.getItem(GAME_PREFIX + id)?.split('\n', 1)[0] ?? ''));
}

export class GameStorage {
  /** @type {Map<string, Game>} those that this tab has shown, even if the browser kept none */
  #shown = new Map();
  /** @type {WeakMap<Game, number>} how many turns each had when this tab last read or wrote it */
  #turnsSeen = new WeakMap();
  #title;

  /** @param {(game: Game) => string} title names a game in the list */
  constructor(title) {
    this.#title = title;
  }

  /** The stored games, the latest first. */
  list() {
    return (attempt(() => Object.keys(localStorage)) ?? [])
      .filter((key) => key.startsWith(GAME_PREFIX))
      .flatMap((key) => summaryOf(key.slice(GAME_PREFIX.length)) ?? [])
      .sort((a, b) => b.time - a.time);
  }

  /** @param {string} id */
  load(id) {
    const read = () => {
      const lines = localStorage.getItem(GAME_PREFIX + id)?.split('\n') ?? [];
      const game = Object.assign(unpack(JSON.parse(lines[1])), { id });
      this.#turnsSeen.set(game, game.turns.length);
      return game;
    };
    const shown = this.#shown.get(id);
    return shown && !this.#grewElsewhere(shown) ? shown : attempt(read);
  }

  /** The settings, and the game that this tab had, or else the latest of any tab. */
  restore() {
    const old = attempt(() => JSON.parse(localStorage.getItem(FORMAT_1_KEY) ?? ''));
    if (old) return { settings: old.settings, game: this.#migrate(old) };
    const settings = attempt(() => JSON.parse(localStorage.getItem(SETTINGS_KEY) ?? ''));
    const place = attempt(() => JSON.parse(sessionStorage.getItem(PLACE_KEY) ?? ''));
    const own = place && this.load(place.id);
    if (own?.turns[place.at]) own.at = place.at;
    return {
      settings,
      game: /** @type {Game | undefined} */ (own ?? this.load(this.list()[0]?.id)),
    };
  }

  /** Returns false if the browser would not keep the game. @param {Game} game @param {object} settings */
  save(game, settings) {
    // Where two tabs have played on from one game, each line becomes a game of its own.
    const stale = this.#grewElsewhere(game);
    const grew = game.turns.length !== this.#turnsSeen.get(game);
    if (stale && grew) {
      this.#shown.delete(game.id);
      game.id = crypto.randomUUID();
    }
    this.#shown.set(game.id, game);
    const kept = (stale && !grew) || this.#write(game);
    attempt(() => localStorage.setItem(SETTINGS_KEY, JSON.stringify(settings)));
    attempt(() => sessionStorage.setItem(PLACE_KEY, JSON.stringify({ id: game.id, at: game.at })));
    return kept;
  }

  /** @param {Game} game */
  remove(game) {
    if (!this.#grewElsewhere(game)) attempt(() => localStorage.removeItem(GAME_PREFIX + game.id));
    this.#shown.delete(game.id);
  }

  /** @param {Game} game */
  #grewElsewhere(game) {
    const stored = summaryOf(game.id);
    return stored !== undefined && stored.turns !== this.#turnsSeen.get(game);
  }

  /** When the storage is full, the oldest games make room, unless that does not help. @param {Game} game */
  #write(game) {
    const { id, turns, blank } = game;
    const summary = {
      id,
      title: this.#title(game),
      time: Date.now(),
      turns: turns.length,
      blank,
      record: game.text,
    };
    const text = `${JSON.stringify(summary)}\n${pack(game)}`;
    const put = (/** @type {string} */ key, /** @type {string} */ value) =>
      attempt(() => localStorage.setItem(key, value) ?? true);
    const evicted = [];
    while (!put(GAME_PREFIX + id, text)) {
      const oldest = this.list().findLast((other) => other.id !== id);
      if (!oldest) {
        for (const [key, value] of evicted) put(key, value);
        return false;
      }
      const key = GAME_PREFIX + oldest.id;
      evicted.push([key, localStorage.getItem(key) ?? '']);
      localStorage.removeItem(key);
    }
    this.#turnsSeen.set(game, turns.length);
    return true;
  }

  /** The old entry may fill the storage, so it goes first, and comes back if need be. @param {any} old */
  #migrate(old) {
    const { turns, at, script, paused } = old;
    // Its record was that of the moves drawn so far, and did not name Black-and-White play.
    const game = attempt(() =>
      unpack({ turns, at, script, paused, players: old.settings.players, text: undefined }),
    );
    localStorage.removeItem(FORMAT_1_KEY);
    if (game && !this.#write(game)) {
      attempt(() => localStorage.setItem(FORMAT_1_KEY, JSON.stringify(old)));
    }
    return game;
  }
}
