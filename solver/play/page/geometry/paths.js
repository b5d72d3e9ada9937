// Cheapest paths through the free vertices of a mesh, from a set of sources that may grow.

/** @import {Mesh} from './mesh.js' */

/** A mesh edge that leaves a solid vertex or a source. @typedef {[number, number]} Exit */

export class Paths {
  #mesh;
  /** @type {number[]} */
  #parent = [];
  /** @type {{vertex: number, cost: number}[]} the cheapest last */
  #queue = [];

  /** @param {Mesh} mesh */
  constructor(mesh) {
    this.#mesh = mesh;
    /** What it costs to reach each free vertex, as far as the search has gone; 0 at sources. */
    this.cost = mesh.points.map(() => Infinity);
  }

  /**
   * Lets paths start along these edges.
   * @param {Exit[]} exits
   */
  open(exits) {
    for (const [u] of exits) this.cost[u] = 0;
    for (const [u, v] of exits) this.#offer(u, v);
  }

  /**
   * Searches on, to the cheapest free vertex that has a goal for a neighbour. Returns the path from
   * a source to that goal, or null once the whole region is searched.
   * @param {(free: number, neighbour: number) => boolean} isGoal
   */
  find(isGoal) {
    for (let entry = this.#queue.pop(); entry; entry = this.#queue.pop()) {
      const { vertex, cost } = entry;
      if (cost > this.cost[vertex]) continue;
      const neighbours = this.#mesh.neighbours(vertex);
      const goal = neighbours.find((v) => isGoal(vertex, v));
      if (goal !== undefined) return [...this.to(vertex), goal];
      for (const v of neighbours) this.#offer(vertex, v);
    }
    return null;
  }

  /**
   * The path from a source to a vertex that has been reached.
   * @param {number} vertex
   */
  to(vertex) {
    const path = [vertex];
    while (this.cost[path[0]] > 0) path.unshift(this.#parent[path[0]]);
    return path;
  }

  /** @param {number} u @param {number} vertex */
  #offer(u, vertex) {
    const cost = this.cost[u] + this.#mesh.cost(u, vertex);
    if (!this.#mesh.isFree(vertex) || cost >= this.cost[vertex]) return;
    this.cost[vertex] = cost;
    this.#parent[vertex] = u;
    let at = this.#queue.length;
    while (at > 0 && this.#queue[at - 1].cost < cost) at--;
    this.#queue.splice(at, 0, { vertex, cost });
  }
}
