import { halves, type Shape, type Tile, wholeTile } from './tiles.ts';

/**
 * The parts of a matrix that nobody has taken, cut only when they are. The threads take from one end and the GPU from
 * the other, so that the threads' small cuts leave the GPU large tiles.
 */
export class TileQueue {
  readonly #symmetric: boolean;
  readonly #grain: number;
  /** The threads' end is the last. */
  readonly #tiles: Tile[];

  /** Long sides are cut at multiples of `grain`. */
  constructor(shape: Shape, grain: number) {
    this.#symmetric = shape.symmetric;
    this.#grain = grain;
    this.#tiles = shape.rows > 0 && shape.columns > 0 ? [wholeTile(shape)] : [];
  }

  takeFirst(smallEnough: (tile: Tile) => boolean): Tile | undefined {
    for (let tile = this.#tiles.pop(); tile; tile = this.#tiles.pop()) {
      if (tile.rows * tile.columns === 1 || smallEnough(tile)) return tile;
      this.#tiles.push(...halves(tile, this.#symmetric, this.#grain));
    }
    return undefined;
  }

  /** Takes tiles from the GPU's end, while their loads sum to at most 1. */
  takeLast(load: (tile: Tile) => number, smallEnough: (tile: Tile) => boolean): Tile[] {
    const taken: Tile[] = [];
    for (let filled = 0, tile = this.#tiles[0]; tile; tile = this.#tiles[0]) {
      if (tile.rows * tile.columns > 1 && !(load(tile) <= 1 && smallEnough(tile))) {
        this.#tiles.splice(0, 1, ...halves(tile, this.#symmetric, this.#grain));
        continue;
      }
      filled += load(tile);
      if (filled > 1 && taken.length > 0) break;
      taken.push(...this.#tiles.splice(0, 1));
    }
    return taken;
  }

  giveBack(tiles: Iterable<Tile>): void {
    for (const tile of tiles) this.#tiles.unshift(tile);
  }
}
