// Squared Euclidean distances in a grid, axis by axis, after Felzenszwalb and Huttenlocher.
import { inBlocks } from '../../core/blocks.ts';
import type { Workspace } from '../../core/workspace.ts';

/** From each cell to the nearest on one side, or the image's diagonal if there is none. */
export function squaredDistances(
  shape: readonly number[],
  inside: Uint8Array,
  side: number,
  workspace: Workspace,
): Float64Array {
  const far = shape.reduce((sum, length) => sum + length * length, 0);
  const values = workspace.floats(inside.length);
  let stride = values.length / (shape[0] ?? 1);
  // Along the first axis, a distance is a count of steps from either end.
  countForwards(values, inside, side, stride, far);
  countBackwards(values, stride, far);
  for (const length of shape.slice(1)) {
    stride /= length;
    const envelope = new Envelope(values, length, stride, workspace);
    inBlocks(envelope, envelope.lowerLine, 0, values.length / length, 1);
  }
  return values;
}

function countForwards(steps: Float64Array, inside: Uint8Array, side: number, stride: number, far: number): void {
  for (let i = 0; i < steps.length; i++) steps[i] = (inside[i] ^ side) * (i < stride ? far : steps[i - stride] + 1);
}

// Squares each count, once the one before it has had its use.
function countBackwards(steps: Float64Array, stride: number, far: number): void {
  for (let i = steps.length - 1; i >= 0; i--) {
    if (i >= stride && steps[i] + 1 < steps[i - stride]) steps[i - stride] = steps[i] + 1;
    steps[i] = Math.min(steps[i] * steps[i], far);
  }
}

/** Replaces each line along an axis by the lower envelope of the parabolas that stand on its values. */
class Envelope {
  readonly #values: Float64Array;
  readonly #length: number;
  readonly #stride: number;
  /** For each parabola of the envelope: its apex, its value at step 0, and where it becomes the lowest. */
  readonly #apexes: Int32Array;
  readonly #offsets: Float64Array;
  readonly #starts: Float64Array;

  constructor(values: Float64Array, length: number, stride: number, workspace: Workspace) {
    this.#values = values;
    this.#length = length;
    this.#stride = stride | 0;
    this.#apexes = workspace.ints(length);
    this.#offsets = workspace.floats(length);
    this.#starts = workspace.floats(length).fill(-Infinity, 0, 1);
  }

  lowerLine(line: number): void {
    const values = this.#values;
    const length = this.#length;
    const stride = this.#stride;
    const apexes = this.#apexes;
    const offsets = this.#offsets;
    const starts = this.#starts;
    const first = (line - (line % stride)) * length + (line % stride);
    let top = 0;
    offsets[0] = values[first];
    for (let step = 1; step < length; step++) {
      const offset = values[first + step * stride] + step * step;
      let crossing = 0;
      do crossing = (offset - offsets[top]) / (2 * (step - apexes[top]));
      while (crossing <= starts[top--]);
      top += 2;
      apexes[top] = step;
      offsets[top] = offset;
      starts[top] = crossing;
    }
    for (let step = length - 1; step >= 0; step--) {
      while (starts[top] > step) top--;
      values[first + step * stride] = offsets[top] + step * (step - 2 * apexes[top]);
    }
  }
}
