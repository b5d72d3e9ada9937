// Mouse, pen and touch on the board.

import { distance } from '../geometry/plane.js';
import { livesOf, radiusOf } from '../geometry/picture.js';
import { spotNear } from '../geometry/stroke.js';

/** @import {Picture} from '../geometry/picture.js' */
/** @import {Point} from '../geometry/plane.js' */
/** @import {View} from './view.js' */

/**
 * @typedef {object} Hand
 * @property {() => Picture | null} picture null while nobody may draw
 * @property {() => string} begin a stroke starts; returns its colour
 * @property {(stroke: Point[], reach: number) => void} end
 * @property {(point: Point) => void} addSpot
 */

/** Points closer together than this, in pixels, are only the tremor of a hand. */
const SAMPLE_PIXELS = 4;
/** Strokes stay this far inside the board, in its units. */
const MARGIN = 4;

/** @param {SVGSVGElement} board @param {View} view @param {Hand} hand */
export function attachPen(board, view, hand) {
  /** @type {{pointer: number, picture: Picture, colour: string, points: Point[]} | null} */
  let stroke = null;

  /** @param {Picture} picture @param {PointerEvent} event */
  const reachOf = (picture, event) =>
    Math.max(2 * radiusOf(picture), (event.pointerType === 'touch' ? 22 : 14) * view.pixel);

  /** @param {Picture} picture @param {PointerEvent} event */
  function pointOn({ width, height }, event) {
    const { x, y } = view.pointAt(event);
    return {
      x: Math.min(Math.max(x, MARGIN), width - MARGIN),
      y: Math.min(Math.max(y, MARGIN), height - MARGIN),
    };
  }

  /** @param {PointerEvent} event */
  function hover(event) {
    const picture = hand.picture();
    const spot = picture ? spotNear(picture, view.pointAt(event), reachOf(picture, event)) : -1;
    board.classList.toggle('aiming', picture !== null && livesOf(picture)[spot] > 0);
  }

  board.addEventListener('pointerdown', (event) => {
    if (event.button === 1) hand.addSpot(view.pointAt(event));
    const picture = hand.picture();
    if (event.button !== 0 || !event.isPrimary || !picture) return;
    board.setPointerCapture(event.pointerId);
    const points = [pointOn(picture, event)];
    stroke = { pointer: event.pointerId, picture, colour: hand.begin(), points };
  });

  board.addEventListener('pointermove', (event) => {
    if (stroke?.pointer !== event.pointerId) return hover(event);
    const { picture, points, colour } = stroke;
    for (const sample of [...(event.getCoalescedEvents?.() ?? []), event]) {
      const point = pointOn(picture, sample);
      if (distance(point, points[points.length - 1]) > SAMPLE_PIXELS * view.pixel)
        points.push(point);
    }
    view.showStroke(points, colour);
  });

  for (const type of /** @type {const} */ (['pointerup', 'pointercancel'])) {
    board.addEventListener(type, (event) => {
      if (stroke?.pointer !== event.pointerId) return;
      const { picture, points } = stroke;
      stroke = null;
      // A key may have undone the move on which the stroke began.
      if (type === 'pointerup' && picture === hand.picture()) {
        hand.end([...points, pointOn(picture, event)], reachOf(picture, event));
      } else {
        view.clearPen();
      }
    });
  }

  // The middle button would else start to scroll, or paste.
  for (const type of /** @type {const} */ (['mousedown', 'mouseup'])) {
    board.addEventListener(type, (event) => event.button === 1 && event.preventDefault());
  }
}
