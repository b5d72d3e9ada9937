// Which part of the board the screen shows. The board fills the stage, turned by a quarter if it is
// then larger, as after turning a phone, and it can be zoomed and dragged.

import { between, distance } from '../geometry/plane.js';

/** @import {Point} from '../geometry/plane.js' */

const ZOOM_MAX = 8;
/** The board is turned only if that makes it this much larger. */
const TURN_GAIN = 1.15;

/** @param {number} value @param {number} low @param {number} high */
export function clamp(value, low, high) {
  return Math.min(Math.max(value, low), high);
}

export class Viewport {
  #board;
  #stage;
  #size = { width: 1, height: 1 };
  /** What is in the middle of the stage, as shares of the board's sides on the screen. */
  #centre = { x: 0.5, y: 0.5 };
  /** The whole board as it lies on the screen, in its own units. */
  whole = this.#size;
  /** Board units to a pixel. */
  pixel = 1;
  zoom = 1;
  turned = false;

  /** @param {SVGSVGElement} board @param {HTMLElement} stage which centres it */
  constructor(board, stage) {
    this.#board = board;
    this.#stage = stage;
  }

  /** The shape for a new board: its width over its height. */
  get aspect() {
    return clamp(this.#stage.clientWidth / this.#stage.clientHeight || 1, 0.6, 1.8);
  }

  /**
   * Makes the element just as large as what it shows, so that the margins around it still scroll.
   * @param {{width: number, height: number}} size of the board
   */
  fit(size = this.#size) {
    const { clientWidth, clientHeight } = this.#stage;
    const { width, height } = (this.#size = size);
    const upright = Math.min(clientWidth / width, clientHeight / height);
    const sideways = Math.min(clientWidth / height, clientHeight / width);
    this.turned = sideways > TURN_GAIN * upright;
    this.pixel = 1 / (this.zoom * (this.turned ? sideways : upright) || 1);
    const whole = (this.whole = this.turned ? { width: height, height: width } : { width, height });

    const across = Math.min(1, (clientWidth * this.pixel) / whole.width);
    const down = Math.min(1, (clientHeight * this.pixel) / whole.height);
    const x = clamp(this.#centre.x, across / 2, 1 - across / 2);
    const y = clamp(this.#centre.y, down / 2, 1 - down / 2);
    this.#centre = { x, y };
    const [w, h] = [across * whole.width, down * whole.height];
    const box = [x * whole.width - w / 2, y * whole.height - h / 2, w, h];
    this.#board.setAttribute('viewBox', box.join(' '));
    this.#board.setAttribute('width', String(w / this.pixel));
    this.#board.setAttribute('height', String(h / this.pixel));
  }

  /**
   * Zooms, and brings what was at one place of the window to another; by default the stage's middle.
   * @param {number} factor @param {Point} [from] @param {Point} [to]
   */
  move(factor, from, to = from) {
    const stage = this.#stage.getBoundingClientRect();
    const middle = { x: stage.x + stage.width / 2, y: stage.y + stage.height / 2 };
    const zoom = clamp(this.zoom * factor, 1, ZOOM_MAX);
    /** @param {Point} place @param {number} pixel */
    const shift = (place, pixel) => {
      this.#centre.x += ((place.x - middle.x) * pixel) / this.whole.width;
      this.#centre.y += ((place.y - middle.y) * pixel) / this.whole.height;
    };
    shift(from ?? middle, this.pixel);
    shift(to ?? middle, (-this.pixel * this.zoom) / zoom);
    this.zoom = zoom;
    this.fit();
  }

  /**
   * Two fingers or Ctrl and the wheel zoom, and a pointer that draws nothing drags the board.
   * @param {() => boolean} isDrawing @param {() => void} zoomed is called when a zoom has ended
   */
  listen(isDrawing, zoomed) {
    /** @type {Map<number, Point>} */
    const pressed = new Map();
    this.#board.addEventListener('pointerdown', ({ pointerId, x, y, button }) => {
      if (button !== 0) return;
      this.#board.setPointerCapture(pointerId);
      pressed.set(pointerId, { x, y });
    });
    this.#board.addEventListener('pointermove', ({ pointerId, x, y }) => {
      const [from, to] = [pressed.get(pointerId), { x, y }];
      if (!from) return;
      const other = [...pressed.values()].find((point) => point !== from);
      pressed.set(pointerId, to);
      if (isDrawing()) return;
      if (!other) return this.move(1, from, to);
      const factor = distance(to, other) / distance(from, other) || 1;
      this.move(factor, between(from, other, 0.5), between(to, other, 0.5));
    });
    for (const type of /** @type {const} */ (['pointerup', 'pointercancel'])) {
      this.#board.addEventListener(type, ({ pointerId }) => {
        if (pressed.delete(pointerId) && pressed.size > 0) zoomed();
      });
    }
    this.#board.addEventListener('wheel', (event) => {
      if (!event.ctrlKey) return;
      event.preventDefault();
      this.move(2 ** (-clamp(event.deltaY, -30, 30) / 80), event);
      zoomed();
    });
  }
}
