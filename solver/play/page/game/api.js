// The questions that the server answers; docs/board.md describes them. The server keeps no game, so
// any question may be asked again, of a server that was restarted too.

import { Illegal } from '../geometry/stroke.js';

/** @import {Corner, Move} from '../geometry/regions.js' */

/** @typedef {'win' | 'loss' | 'unknown'} Outcome for the player to move */
/** @typedef {{rules: string, spots: number, setup?: Move[], moves: Move[]}} Line a game so far */
/** @typedef {{position: string, over: boolean, record?: string}} Verdict */
/** @typedef {{position: string, nimber: number | null, corners: Corner[]}} Land */
/** @typedef {{outcome: Outcome, lands: Land[]}} Analysis */
/**
 * What a record says besides its moves.
 * @typedef {object} RecordNotes
 * @property {string[]} written each legal move as the record has it
 * @property {'first' | 'second' | null} winner
 * @property {boolean} ambiguous
 * @property {string | null} illegal why the move after those is illegal
 */
/** @typedef {{text: string, mistake: boolean, better: {text: string, move: Move} | null}} Step */
/** @typedef {{steps: Step[], complete: boolean}} Review */
/**
 * Is told of trouble with the server. With one, a question waits for the server and is asked again.
 * @typedef {object} Monitor
 * @property {(reason: string) => void} waiting the reason is empty once the server answers
 * @property {(reason: string) => void} failed the server goes on without its database
 */

const NO_ANSWER = 'The server does not answer. Is sprouts-play still running?';
const RETRY_MILLISECONDS = 1000;
/** A server that takes this much longer than it should is reported. */
const LATE_MILLISECONDS = 3000;
const [HTTP_ILLEGAL, HTTP_FAILED, HTTP_BUSY] = [422, 500, 503];

/** @param {string} text */
export function sentence(text) {
  return `${text[0].toUpperCase()}${text.slice(1)}.`;
}

export class Api {
  #address;
  #signal;
  #monitor;

  /**
   * @param {string} address @param {AbortSignal} [signal] drops the questions, and the thinking
   * @param {Monitor} [monitor]
   */
  constructor(address, signal, monitor) {
    this.#address = address;
    this.#signal = signal;
    this.#monitor = monitor;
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

  /** @param {Line} line @param {number} seconds @returns {Promise<Review>} */
  review(line, seconds) {
    return this.#ask('review', { ...line, seconds });
  }

  /**
   * @param {string} text a record or a position @param {string} [rules] for a position
   * @returns {Promise<Line & RecordNotes>}
   */
  open(text, rules) {
    return this.#ask('open', { text, rules });
  }

  /** @param {string} name @param {Record<string, unknown>} question */
  async #ask(name, question) {
    const monitor = this.#monitor;
    for (let failures = 0; ;) {
      const { status, answer } = await this.#post(name, question, this.#signal, monitor);
      this.#signal?.throwIfAborted();
      monitor?.waiting(status ? '' : NO_ANSWER);
      if (status === 200) return answer;
      const place = answer.column ? `column ${answer.column}: ` : '';
      const reason = status ? sentence(place + answer.error) : NO_ANSWER;
      if (status === HTTP_ILLEGAL)
        throw new Illegal(reason, +(/spot (\d+)/i.exec(reason)?.[1] ?? 0));
      if (monitor && status === HTTP_FAILED && failures++ === 0) {
        monitor.failed(reason);
      } else if (monitor && (!status || status === HTTP_BUSY)) {
        monitor.waiting(reason);
        await new Promise((resolve) => setTimeout(resolve, RETRY_MILLISECONDS));
      } else {
        throw new Error(reason);
      }
    }
  }

  /**
   * The status is 0 if no answer came.
   * @param {string} name @param {Record<string, unknown>} question @param {AbortSignal} [signal]
   * @param {Monitor} [monitor]
   */
  async #post(name, question, signal, monitor) {
    const unwatch = monitor && this.#watch(monitor, Number(question.seconds ?? 0));
    try {
      const request = { method: 'POST', body: JSON.stringify(question), signal };
      const response = await fetch(new URL(`api/${name}`, this.#address), request);
      return { status: response.status, answer: await response.json() };
    } catch {
      return { status: 0, answer: {} };
    } finally {
      unwatch?.();
    }
  }

  /**
   * Tells a server that thinks from one that has stalled, until the returned function is called.
   * @param {Monitor} monitor @param {number} seconds that it may think
   */
  #watch(monitor, seconds) {
    const due = performance.now() + 1000 * seconds + LATE_MILLISECONDS;
    let watching = true;
    const timer = setInterval(async () => {
      const limit = AbortSignal.timeout(LATE_MILLISECONDS);
      const { status } = await this.#post('position', { text: '!' }, limit);
      const late = performance.now() > due ? 'The server is taking longer than it should.' : '';
      if (watching) monitor.waiting(status ? late : NO_ANSWER);
    }, RETRY_MILLISECONDS);
    return () => {
      watching = false;
      clearInterval(timer);
    };
  }
}
