// The questions that the server answers; docs/board.md describes them.

import { Illegal } from '../geometry/stroke.js';

/** @import {Corner, Move} from '../geometry/regions.js' */

/** @typedef {'win' | 'loss' | 'unknown'} Outcome for the player to move */
/** @typedef {{rules: string, spots: number, moves: Move[]}} Line a game so far */
/** @typedef {{position: string, over: boolean, record?: string}} Verdict */
/** @typedef {{position: string, nimber: number | null, corners: Corner[]}} Land */
/** @typedef {{outcome: Outcome, lands: Land[]}} Analysis */

/** @param {string} text */
export function sentence(text) {
  return `${text[0].toUpperCase()}${text.slice(1)}.`;
}

export class Api {
  #address;
  #signal;

  /** @param {string} address @param {AbortSignal} [signal] drops the questions, and the thinking */
  constructor(address, signal) {
    this.#address = address;
    this.#signal = signal;
  }

  /** @param {Line} line @returns {Promise<Verdict>} */
  state(line) {
    return this.#ask('state', line);
  }

  /** @param {string} text @returns {Promise<Verdict>} */
  position(text) {
    return this.#ask('position', { text });
  }

  /**
   * @param {Line} line @param {number} seconds @param {number} seed
   * @returns {Promise<{move: Move, outcome: Outcome}>}
   */
  move(line, seconds, seed) {
    return this.#ask('move', { ...line, seconds, seed });
  }

  /** @param {Line} line @param {number} seconds @returns {Promise<Analysis>} */
  analysis(line, seconds) {
    return this.#ask('analysis', { ...line, seconds });
  }

  /** @param {string} text @returns {Promise<Line & {ambiguous: boolean, illegal: string | null}>} */
  record(text) {
    return this.#ask('record', { text });
  }

  /** @param {string} name @param {object} question */
  async #ask(name, question) {
    const request = { method: 'POST', body: JSON.stringify(question), signal: this.#signal };
    const response = await fetch(new URL(`api/${name}`, this.#address), request).catch((cause) => {
      throw new Error('The server does not answer. Is sprouts-play still running?', { cause });
    });
    const answer = await response.json();
    this.#signal?.throwIfAborted();
    if (response.ok) return answer;
    const reason = sentence(
      answer.column ? `column ${answer.column}: ${answer.error}` : answer.error,
    );
    throw response.status === 422 ? new Illegal(reason) : new Error(reason);
  }
}
