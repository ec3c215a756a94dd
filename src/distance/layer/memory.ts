// Allocating a typed array takes about as long as sorting a small layer, so layers make few.
import { Workspace } from '../../core/workspace.ts';

let workspace: Workspace | undefined;

/** For temporary arrays, which last until the next call. */
export function temporaries(): Workspace {
  workspace ??= new Workspace();
  workspace.begin();
  return workspace;
}

/** Cuts lasting arrays from one buffer: first those of floats, and then those of integers. */
export class Arena {
  readonly #buffer: ArrayBuffer;
  #used = 0;

  constructor(floats: number, ints: number) {
    this.#buffer = new ArrayBuffer(8 * floats + 4 * ints);
  }

  floats(length: number): Float64Array {
    this.#used += 8 * length;
    return new Float64Array(this.#buffer, this.#used - 8 * length, length);
  }

  ints(length: number): Int32Array {
    this.#used += 4 * length;
    return new Int32Array(this.#buffer, this.#used - 4 * length, length);
  }
}
