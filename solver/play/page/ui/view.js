// Paints the board. All styling is in attributes, so that the SVG can be saved as it is.

import { contains, least } from '../geometry/plane.js';
import { gapOf, lattice, livesOf, radiusOf, roomAt } from '../geometry/picture.js';
import { readLayout } from '../geometry/regions.js';
import { edgePaths, straightPath } from '../geometry/shape.js';
import { Viewport } from './viewport.js';

/** @import {Land} from '../game/api.js' */
/** @import {Picture} from '../geometry/picture.js' */
/** @import {Point} from '../geometry/plane.js' */

export const PLAYER_COLOURS = ['#15993f', '#dc2626'];
export const ILLEGAL_COLOUR = '#f0c000';
const MARK_COLOUR = '#ea580c';
const PAPER = '#fffdf8';
const INK = '#000000';
/** By lives, the colours of a spot and of its pips. */
const SPOT_COLOURS = ['#8c8c8c', '#d517c4', '#16d3e8', '#1d46e0'];
const PIP_COLOURS = ['', '#ffffff', '#00323a', '#ffffff'];
const OUTER_TINT = '#fdf3d7';
const LAND_TINTS = ['#d8f0dc', '#dde7fb', '#fadfe3', '#e9defa', '#d3f1f0', '#fde0c8'];
const RELAX_MILLISECONDS = 350;
const TRACE_MILLISECONDS = 550;

/** @param {string} name @param {Record<string, string | number>} attributes */
function svg(name, attributes) {
  const element = document.createElementNS('http://www.w3.org/2000/svg', name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, String(value));
  return element;
}

/** @param {Picture} picture */
function lastPath(picture) {
  return edgePaths(picture)[picture.edges.length - 1];
}

/** @param {Picture} picture */
function paperPath({ width: w, height: h }) {
  const r = 14;
  const top = `M0 ${r}Q0 0 ${r} 0H${w - r}Q${w} 0 ${w} ${r}`;
  return `${top}V${h - r}Q${w} ${h} ${w - r} ${h}H${r}Q0 ${h} 0 ${h - r}Z`;
}

/**
 * A disc that shows its lives twice: by colour, and by pips as on a die.
 * @param {Point} centre @param {number} lives @param {number} radius
 */
export function spotShape({ x, y }, lives, radius) {
  const group = svg('g', { class: 'spot', 'data-lives': lives, transform: `translate(${x} ${y})` });
  const r = lives ? radius : 0.5 * radius;
  group.append(
    svg('circle', { r, fill: SPOT_COLOURS[lives], stroke: PAPER, 'stroke-width': r / 8 }),
  );
  for (let pip = 0; pip < lives; pip++) {
    const cy = lives > 1 ? -0.42 * radius : 0;
    const transform = `rotate(${(360 * pip) / lives + (lives === 2 ? 90 : 0)})`;
    group.append(svg('circle', { cy, r: 0.22 * radius, fill: PIP_COLOURS[lives], transform }));
  }
  return group;
}

/**
 * Calls `paint` on each frame with the share of the time that has passed, and with 1 last. Timers
 * drive it, as they also run while the page is hidden.
 * @param {number} milliseconds @param {(share: number) => void} paint @param {AbortSignal} signal
 */
async function animate(milliseconds, paint, signal) {
  const still = matchMedia('(prefers-reduced-motion: reduce)').matches || document.hidden;
  const end = performance.now() + (still ? 0 : milliseconds);
  while (performance.now() < end) {
    paint(1 - (end - performance.now()) / milliseconds);
    await new Promise((resolve) => setTimeout(resolve, 16));
    signal.throwIfAborted();
  }
  paint(1);
}

export class View {
  #board;
  #layers = svg('g', {});
  #paper = svg('path', { fill: PAPER, stroke: '#d9d3c7' });
  #lands = svg('g', { id: 'lands', 'fill-rule': 'evenodd' });
  #glow = svg('g', { fill: 'none', opacity: 0.16 });
  #curves = svg('g', { id: 'curves', fill: 'none', stroke: INK });
  #hint = svg('g', {});
  #stroke = svg('g', {});
  #spots = svg('g', { id: 'spots' });
  #numbers = svg('g', { id: 'numbers' });
  #nimbers = svg('g', { id: 'nimbers', 'font-weight': 'bold' });
  #mark = svg('g', { id: 'mark' });
  #width = 0;

  /** @param {SVGSVGElement} board @param {HTMLElement} stage */
  constructor(board, stage) {
    this.#board = board;
    this.viewport = new Viewport(board, stage);
    const pen = svg('g', { id: 'pen', fill: 'none' });
    pen.append(this.#stroke, this.#hint);
    this.#layers.append(this.#paper, this.#lands, this.#glow, this.#curves, pen);
    this.#layers.append(this.#spots, this.#numbers, this.#nimbers, this.#mark);
    board.append(this.#layers);
  }

  /** @param {{clientX: number, clientY: number}} event @returns {Point} */
  pointAt({ clientX, clientY }) {
    const toBoard = /** @type {SVGGElement} */ (this.#layers).getScreenCTM()?.inverse();
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(toBoard);
    return { x, y };
  }

  /**
   * @param {Picture} picture
   * @param {{fresh: number, played: number}} turn for a glow around its last move
   */
  show(picture, { fresh, played }) {
    this.viewport.fit(picture);
    const quarterTurn = `translate(${picture.height}) rotate(90)`;
    this.#layers.setAttribute('transform', this.viewport.turned ? quarterTurn : '');
    this.#paper.setAttribute('d', paperPath(picture));
    const radius = this.#radius(picture);
    this.#width = Math.max(0.24 * radiusOf(picture), 1.4 * this.viewport.pixel);
    const paths = edgePaths(picture);
    this.#curves.setAttribute('stroke-width', String(this.#width));
    this.#curves.replaceChildren(...paths.map((d) => svg('path', { d })));
    const glow = { stroke: PLAYER_COLOURS[(played + 1) % 2], 'stroke-width': 4.5 * this.#width };
    this.#glow.replaceChildren(
      ...paths.slice(paths.length - fresh).map((d) => svg('path', { d, ...glow })),
    );
    const lives = livesOf(picture);
    this.#spots.replaceChildren(
      ...picture.nodes.flatMap((node, i) =>
        node.crossing ? [] : spotShape(node, lives[i], radius),
      ),
    );
    for (const layer of [this.#lands, this.#numbers, this.#nimbers, this.#hint])
      layer.replaceChildren();
  }

  /** @param {Picture[]} frames @param {{fresh: number, played: number}} turn @param {AbortSignal} signal */
  settle(frames, turn, signal) {
    let shown = -1;
    const paint = (/** @type {number} */ share) => {
      const frame = Math.round(share * (frames.length - 1));
      if (frame !== shown) this.show(frames[frame], turn);
      shown = frame;
    };
    return animate(RELAX_MILLISECONDS, paint, signal);
  }

  /** @param {Picture} picture */
  showNumbers(picture) {
    const spots = picture.nodes.filter((node) => !node.crossing);
    this.#numbers.replaceChildren(...spots.map((spot, i) => this.#number(picture, spot, i + 1)));
  }

  /** Rings the spot that a refusal is about, until the pen is cleared. @param {Picture} picture @param {number} spot */
  markSpot(picture, spot) {
    const node = picture.nodes[spot - 1];
    const r = 1.3 * this.#radius(picture);
    const ring = {
      cx: node.x,
      cy: node.y,
      r,
      fill: 'none',
      stroke: MARK_COLOUR,
      'stroke-width': r / 4,
    };
    this.#mark.replaceChildren(svg('circle', ring));
    if (!picture.nodes.some((other) => other.crossing))
      this.#mark.append(this.#number(picture, node, spot));
  }

  /** @param {Picture} picture @param {Land[]} lands @param {boolean} withNimbers */
  showLands(picture, lands, withNimbers) {
    const { regions, boundaryAt } = readLayout(picture);
    const gap = gapOf(picture);
    const places = lattice(picture, gap / 4);
    this.#lands.replaceChildren();
    this.#nimbers.replaceChildren();
    lands.forEach(({ corners, nimber }, i) => {
      const own = corners.map((corner) => boundaryAt(corner).region);
      const outer = own.includes(regions[0]);
      const polygons = own.flat().map(({ polygon }) => polygon);
      const outlines = polygons.map((polygon) => `${straightPath(polygon)}Z`).join('');
      const d = outer ? paperPath(picture) + outlines : outlines;
      const fill = outer ? OUTER_TINT : LAND_TINTS[i % LAND_TINTS.length];
      this.#lands.append(svg('path', { d, fill }));
      const inside = places.filter(
        (p) => polygons.filter((polygon) => contains(polygon, p)).length % 2 !== Number(outer),
      );
      if (!withNimbers || inside.length === 0) return;
      const at = least(inside, (p) => -roomAt(picture, p, 2 * gap));
      this.#nimbers.append(
        this.#label(`*${nimber ?? '?'}`, at, 1.8 * this.#radius(picture), '#44403c'),
      );
    });
  }

  /** @param {Point[]} stroke @param {string} colour */
  showStroke(stroke, colour) {
    this.#showPen(this.#stroke, straightPath(stroke), { stroke: colour });
  }

  /** @param {Picture} sketched with the hint as its last edge @param {string} colour @param {boolean} withSpot */
  showHint(sketched, colour, withSpot) {
    const dashes = `${2.2 * this.#width} ${3 * this.#width}`;
    this.#showPen(this.#hint, lastPath(sketched), { stroke: colour, 'stroke-dasharray': dashes });
    if (!withSpot) return;
    const { points } = sketched.edges[sketched.edges.length - 1];
    const { x, y } = points[points.length >> 1];
    const ring = { cx: x, cy: y, r: 0.7 * this.#radius(sketched), fill: PAPER, stroke: colour };
    this.#hint.append(svg('circle', { ...ring, 'stroke-width': this.#width }));
  }

  /**
   * Draws the last edge of a picture as a hand would.
   * @param {Picture} sketched @param {string} colour @param {AbortSignal} signal
   */
  trace(sketched, colour, signal) {
    const path = this.#showPen(this.#stroke, lastPath(sketched), { stroke: colour, pathLength: 1 });
    const paint = (/** @type {number} */ share) =>
      path.setAttribute('stroke-dasharray', `${share} 2`);
    return animate(TRACE_MILLISECONDS, paint, signal);
  }

  clearPen() {
    this.#stroke.replaceChildren();
    this.#mark.replaceChildren();
  }

  /** The whole board as an SVG file, whatever the zoom. */
  toText() {
    const { width, height } = this.viewport.whole;
    const copy = /** @type {SVGSVGElement} */ (this.#board.cloneNode(true));
    copy.setAttribute('viewBox', `0 0 ${width} ${height}`);
    for (const name of ['width', 'height']) copy.removeAttribute(name);
    return new XMLSerializer().serializeToString(copy);
  }

  /** Text that is upright however the board is turned. @param {string} text @param {Point} at @param {number} size @param {string} fill */
  #label(text, { x, y }, size, fill) {
    const transform = `translate(${x} ${y}) rotate(${this.viewport.turned ? -90 : 0})`;
    const font = { 'font-size': size, 'text-anchor': 'middle', dy: '.35em' };
    return Object.assign(svg('text', { transform, fill, ...font }), { textContent: text });
  }

  /** A spot's number, on its roomiest side. @param {Picture} picture @param {Point} spot @param {number} number */
  #number(picture, { x, y }, number) {
    const size = 1.3 * this.#radius(picture);
    const around = Array.from({ length: 12 }, (_, k) => ({
      x: x + 1.6 * size * Math.cos((Math.PI * (k - 2)) / 6),
      y: y + 1.6 * size * Math.sin((Math.PI * (k - 2)) / 6),
    }));
    const at = least(around, (p) => -roomAt(picture, p, size));
    return this.#label(String(number), at, size, '#57534e');
  }

  /** @param {Picture} picture */
  #radius(picture) {
    return Math.max(radiusOf(picture), Math.min(7 * this.viewport.pixel, 0.25 * gapOf(picture)));
  }

  /** @param {Element} layer @param {string} d @param {Record<string, string | number>} attributes */
  #showPen(layer, d, attributes) {
    const path = svg('path', { d, 'stroke-width': 1.3 * this.#width, ...attributes });
    layer.replaceChildren(path);
    return path;
  }
}
