// Mouse, pen and touch on the board.

import { distance } from '../geometry/plane.js';
import { livesOf, radiusOf } from '../geometry/picture.js';
import { spotNear } from '../geometry/stroke.js';
import { clamp } from './viewport.js';

/** @import {Picture} from '../geometry/picture.js' */
/** @import {Point} from '../geometry/plane.js' */
/** @import {View} from './view.js' */

/**
 * @typedef {object} PenListener
 * @property {() => Picture | null} picture null while nobody may draw
 * @property {() => string} begin a stroke starts; returns its colour
 * @property {(stroke: Point[], reach: number) => void} end
 * @property {() => void} cancel
 * @property {(point: Point) => void} addSpot
 * @property {() => void} zoomed
 */

/** Points closer together than this, in pixels, are only the tremor of a hand. */
const SAMPLE_PIXELS = 4;
/** Strokes stay this far inside the board, in its units. */
const MARGIN = 4;

/** @param {SVGSVGElement} board @param {View} view @param {PenListener} listener */
export function attachPen(board, view, listener) {
  /** @type {{pointer: number, type: string, picture: Picture, colour: string, points: Point[]} | null} */
  let stroke = null;

  /** @param {Picture} picture @param {PointerEvent} event */
  const reachOf = (picture, event) =>
    Math.max(
      2 * radiusOf(picture),
      (event.pointerType === 'touch' ? 22 : 14) * view.viewport.pixel,
    );

  /** @param {Picture} picture @param {PointerEvent} event */
  function pointOn({ width, height }, event) {
    const { x, y } = view.pointAt(event);
    return { x: clamp(x, MARGIN, width - MARGIN), y: clamp(y, MARGIN, height - MARGIN) };
  }

  /** @param {PointerEvent} event */
  function hover(event) {
    const picture = listener.picture();
    const spot = picture ? spotNear(picture, view.pointAt(event), reachOf(picture, event)) : -1;
    board.classList.toggle('aiming', picture !== null && livesOf(picture)[spot] > 0);
  }

  function cancel() {
    if (!stroke) return;
    stroke = null;
    listener.cancel();
  }

  board.addEventListener('pointerdown', (event) => {
    // A second finger zooms, but a palm beside a pen does nothing.
    if (stroke) return stroke.type === event.pointerType && cancel();
    if (event.button === 1) listener.addSpot(view.pointAt(event));
    const picture = listener.picture();
    if (event.button !== 0 || !event.isPrimary || !picture) return;
    const points = [pointOn(picture, event)];
    if (view.viewport.zoom > 1 && spotNear(picture, points[0], reachOf(picture, event)) < 0) return;
    stroke = {
      pointer: event.pointerId,
      type: event.pointerType,
      picture,
      colour: listener.begin(),
      points,
    };
  });

  board.addEventListener('pointermove', (event) => {
    if (stroke?.pointer !== event.pointerId) return hover(event);
    const { picture, points, colour } = stroke;
    for (const sample of [...(event.getCoalescedEvents?.() ?? []), event]) {
      const point = pointOn(picture, sample);
      if (distance(point, points[points.length - 1]) > SAMPLE_PIXELS * view.viewport.pixel)
        points.push(point);
    }
    view.showStroke(points, colour);
  });

  for (const type of /** @type {const} */ (['pointerup', 'pointercancel'])) {
    board.addEventListener(type, (event) => {
      if (stroke?.pointer !== event.pointerId) return;
      const { picture, points } = stroke;
      // A key may have undone the move on which the stroke began.
      if (type === 'pointercancel' || picture !== listener.picture()) return cancel();
      stroke = null;
      listener.end([...points, pointOn(picture, event)], reachOf(picture, event));
    });
  }
  document.addEventListener('keydown', (event) => event.key === 'Escape' && cancel());
  view.viewport.listen(() => stroke !== null, listener.zoomed);

  // The middle button would else start to scroll, or paste.
  for (const type of /** @type {const} */ (['mousedown', 'mouseup'])) {
    board.addEventListener(type, (event) => event.button === 1 && event.preventDefault());
  }
}
