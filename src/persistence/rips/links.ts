// The link of an edge: the vertices that earlier edges join to both its ends, as a set of bits.
import type { Workspace } from '../../core/workspace.ts';
import type { RankLists } from './ranks.ts';

/** The graph of the edges so far. A link's vertices are its members; member m is bit `m & 31` of column `m >> 5`. */
export interface Links {
  /** The most words in a link. */
  readonly width: number;
  /** The column that each word of the open link stands for. */
  readonly columns: Int32Array;
  /** Sets of neighbours, by column. Each vertex is its own neighbour. */
  readonly rows: Int32Array;
  /** Adds the next edge. */
  add(a: number, b: number): void;
  /** Whether the next edge would close no triangle. */
  isEmpty(a: number, b: number): boolean;
  /** Writes the link of the next edge, and returns its number of words. */
  open(a: number, b: number, words: Int32Array): number;
  /** Where a member's neighbours begin in `rows`. */
  row(member: number): number;
  vertex(member: number): number;
}

/** A bit for every pair of vertices. Links leave out their empty words. */
export class DenseLinks implements Links {
  readonly width: number;
  readonly columns: Int32Array;
  readonly rows: Int32Array;

  constructor(size: number, workspace: Workspace) {
    this.width = (size + 31) >> 5;
    workspace.charge(4 * size * this.width);
    this.columns = workspace.ints(this.width);
    this.rows = workspace.ints(size * this.width);
    for (let vertex = 0; vertex < size; vertex++) this.add(vertex, vertex);
  }

  add(a: number, b: number): void {
    this.rows[a * this.width + (b >> 5)] |= 1 << b;
    this.rows[b * this.width + (a >> 5)] |= 1 << a;
  }

  isEmpty(a: number, b: number): boolean {
    const { rows, width } = this;
    for (let column = 0; column < width; column++) {
      if ((rows[a * width + column] & rows[b * width + column]) !== 0) return false;
    }
    return true;
  }

  open(a: number, b: number, words: Int32Array): number {
    const { rows, width, columns } = this;
    const rowA = a * width;
    const rowB = b * width;
    let count = 0;
    for (let column = 0; column < width; column++) {
      const word = rows[rowA + column] & rows[rowB + column];
      words[count] = word;
      columns[count] = column;
      count += +(word !== 0);
    }
    return count;
  }

  row(member: number): number {
    return member * this.width;
  }

  vertex(member: number): number {
    return member;
  }
}

/** A vertex with this many times more neighbours than it is asked about is searched, not scanned. */
const SEARCH_RATIO = 16;

/** For graphs with few edges a vertex. Each link numbers its own members, and finds their rows when asked. */
export class SparseLinks implements Links {
  readonly width: number;
  readonly columns: Int32Array;
  rows: Int32Array;
  readonly #lists: RankLists;
  readonly #workspace: Workspace;
  /** Each vertex's neighbours so far, nearest first, from its start in #lists up to its entry in #ends. */
  readonly #neighbours: Int32Array;
  readonly #ends: Int32Array;
  /** For each vertex, one more than the last vertex that marked it as a neighbour, which it then stays. */
  readonly #markedBy: Int32Array;
  readonly #vertices: Int32Array;
  readonly #hasRow: Int32Array;
  #count = 0;
  #rank = 0;

  constructor(size: number, lists: RankLists, workspace: Workspace) {
    this.#lists = lists;
    this.#workspace = workspace;
    let degree = 0;
    for (let vertex = 0; vertex < size; vertex++) degree = Math.max(degree, lists.degree(vertex));
    this.width = (degree + 31) >> 5;
    this.columns = workspace.indices(this.width);
    this.rows = workspace.ints(1024);
    workspace.charge(lists.neighbours.byteLength);
    this.#neighbours = workspace.ints(lists.neighbours.length);
    this.#ends = lists.starts.slice();
    this.#markedBy = workspace.ints(size);
    this.#vertices = workspace.ints(degree);
    this.#hasRow = workspace.ints(degree);
  }

  add(a: number, b: number): void {
    this.#neighbours[this.#ends[a]++] = b;
    this.#neighbours[this.#ends[b]++] = a;
    this.#rank++;
  }

  isEmpty(a: number, b: number): boolean {
    if (this.#degree(a) > this.#degree(b)) return this.isEmpty(b, a);
    for (let at = this.#lists.starts[a]; at < this.#ends[a]; at++) {
      if (this.#lists.get(b, this.#neighbours[at]) < this.#rank) return false;
    }
    return true;
  }

  open(a: number, b: number, words: Int32Array): number {
    if (this.#degree(a) > this.#degree(b)) return this.open(b, a, words);
    const neighbours = this.#neighbours;
    const markedBy = this.#markedBy;
    const vertices = this.#vertices;
    this.#mark(b, neighbours, this.#lists.starts[a], this.#ends[a]);
    let count = 0;
    for (let at = this.#lists.starts[a], end = this.#ends[a]; at < end; at++) {
      vertices[count] = neighbours[at];
      this.#hasRow[count] = 0;
      count += +(markedBy[neighbours[at]] === b + 1);
    }
    const length = (count + 31) >> 5;
    for (let i = 0; i < length; i++) words[i] = ~(-2 << Math.min(31, count - 32 * i - 1));
    if (count * length > this.rows.length) this.rows = this.#workspace.grown(this.rows, count * length);
    this.#count = count;
    return length;
  }

  row(member: number): number {
    const start = member * ((this.#count + 31) >> 5);
    if (!this.#hasRow[member]) this.#fillRow(member, start);
    return start;
  }

  vertex(member: number): number {
    return this.#vertices[member];
  }

  #fillRow(member: number, start: number): void {
    const markedBy = this.#markedBy;
    const vertices = this.#vertices;
    const vertex = vertices[member];
    this.#mark(vertex, vertices, 0, this.#count);
    for (let first = 0; first < this.#count; first += 32) {
      let word = 0;
      for (let other = first, end = Math.min(first + 32, this.#count); other < end; other++) {
        word |= +(markedBy[vertices[other]] === vertex + 1) << other;
      }
      this.rows[start + (first >> 5)] = word;
    }
    this.rows[start + (member >> 5)] |= 1 << member;
    this.#hasRow[member] = 1;
  }

  // Marks at least those neighbours of a vertex that are among the candidates.
  #mark(vertex: number, candidates: Int32Array, start: number, end: number): void {
    const markedBy = this.#markedBy;
    const neighbours = this.#neighbours;
    if (this.#degree(vertex) > SEARCH_RATIO * (end - start + 4)) {
      for (let i = start; i < end; i++) {
        if (this.#lists.get(vertex, candidates[i]) < this.#rank) markedBy[candidates[i]] = vertex + 1;
      }
    } else {
      for (let at = this.#lists.starts[vertex], last = this.#ends[vertex]; at < last; at++)
        markedBy[neighbours[at]] = vertex + 1;
    }
  }

  #degree(vertex: number): number {
    return this.#ends[vertex] - this.#lists.starts[vertex];
  }
}
