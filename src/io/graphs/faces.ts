import { InputError } from '../../core/errors.ts';
import type { PointCloud } from '../../persistence/sample.ts';
import type { DataFile } from '../file.ts';
import { NumberList } from '../table/number-list.ts';

/** Gathers a mesh's polygons, each cut into a fan of triangles from its first corner. */
export class FaceList {
  readonly #fileName: string;
  readonly #vertexCount: number;
  readonly #corners: NumberList;

  constructor({ name }: DataFile, vertexCount: number) {
    this.#fileName = name;
    this.#vertexCount = vertexCount;
    this.#corners = new NumberList(name);
  }

  /** Corners are counted from 0. Two make an edge. */
  add(corners: readonly number[], line?: number): void {
    if (!corners.every((corner) => Number.isInteger(corner) && corner >= 0 && corner < this.#vertexCount)) {
      throw new InputError(
        `${this.#fileName}${line ? `, line ${line}` : ''}: a face has a corner that is not among the ${this.#vertexCount} vertices`,
      );
    }
    for (let i = Math.min(2, Math.max(corners.length - 1, 1)); i < corners.length; i++) {
      this.#corners.push(corners[0]);
      this.#corners.push(corners[i - 1]);
      this.#corners.push(corners[i]);
    }
  }

  /** With no faces, it stays a cloud. */
  meshOf(cloud: PointCloud): PointCloud {
    return this.#corners.length > 0 ? { ...cloud, faces: new Int32Array(this.#corners.view()) } : cloud;
  }
}
