import { faultAt } from '../../core/faults.ts';
import type { PointCloud } from '../../persistence/sample.ts';
import type { DataFile } from '../file.ts';
import type { Cells } from '../table/cells.ts';
import { NumberList } from '../table/number-list.ts';
import { NumberReader } from '../table/numbers.ts';

/** Gathers the `count` vertices of a mesh. */
export class VertexList {
  length = 0;
  readonly #file: DataFile;
  readonly #count: number;
  readonly #numbers: NumberReader;
  readonly #values: NumberList;
  #dimension = 0;

  constructor(file: DataFile, count: number) {
    this.#file = file;
    this.#count = count;
    this.#numbers = new NumberReader(file.name);
    this.#values = new NumberList(file.name);
  }

  /** Its coordinates are the cells from `first` on, or `most` of them. */
  add(cells: Cells, first: number, most = Infinity): void {
    const dimension = Math.min(cells.count - first, most);
    this.#dimension ||= dimension;
    let isWhole = dimension > 0 && dimension === this.#dimension;
    for (let k = 0; k < dimension; k++) {
      const value = this.#numbers.readCell(cells, first + k, 'a coordinate');
      isWhole &&= Number.isFinite(value);
      this.#values.push(value);
    }
    if (!isWhole) throw this.fault(cells.line);
    this.length++;
  }

  fault(line: number): Error {
    return faultAt(this.#file, line, `expected the finite coordinates of vertex ${this.length + 1} of ${this.#count}`);
  }

  cloud(line: number): PointCloud {
    if (this.length === 0) throw faultAt(this.#file, line, 'there are no vertices');
    this.#numbers.checkMarks();
    return { kind: 'points', name: this.#file.stem, dimension: this.#dimension, coordinates: this.#values.view() };
  }
}
