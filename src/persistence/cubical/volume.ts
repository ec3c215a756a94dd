// Sublevel persistence of a volume whose voxels are closed cubes: a face, edge or vertex enters with the first voxel
// that holds it. As in the discrete Morse theory of Robins, Wood and Sheppard, the cells that enter together are paired
// off, each with one that it bounds. Only the few that are left, the critical cells, can start or end a bar.

import { inBlocks } from '../../core/blocks.ts';
import type { Workspace } from '../../core/workspace.ts';
import { type Barcode, NEVER } from '../barcode.ts';
import { mergeComponents } from '../reduction/components.ts';
import { FALLING, followLeads, RISING } from '../reduction/union-find.ts';
import { Gradient } from './gradient.ts';
import { pairTunnels } from './tunnels.ts';

/** A volume's values are taken times `sign`. */
export interface Volume {
  readonly values: Float64Array;
  readonly shape: readonly number[];
  readonly sign: number;
}

export function volumePersistence(volume: Volume, barcode: Barcode, workspace: Workspace): void {
  const [components, tunnels, voids] = [0, 1, 2].map((dimension) => barcode.get(dimension));
  const { voxels, strides } = new FramedVolume(volume, workspace);
  const gradient = new Gradient(voxels, strides, workspace);
  workspace.stage(1 / 3);
  workspace.inSteps(gradient, gradient.pairCells, voxels.length);
  const { skeleton, dual, downhill, uphill } = gradient.graphs();
  workspace.stage(1 / 4);
  const dualTree = (voids || tunnels) && mergeComponents(dual, FALLING, voids, workspace, { leads: uphill });
  workspace.stage(1 / 3);
  const tree = (components || tunnels) && mergeComponents(skeleton, RISING, components, workspace, { leads: downhill });
  components?.addEssential(skeleton.nodeValues[followLeads(downhill, 0)]);
  workspace.stage(1);
  if (tunnels && tree && dualTree) pairTunnels(gradient, tree, dualTree, tunnels, workspace);
}

/** The voxels, within a frame at Infinity. */
class FramedVolume {
  readonly voxels: Float64Array;
  /** The step along each axis, the shortest first. */
  readonly strides: Int32Array;
  readonly #volume: Volume;

  constructor(volume: Volume, workspace: Workspace) {
    const [depth, rows, columns] = volume.shape;
    this.#volume = volume;
    this.strides = Int32Array.of(1, columns + 2, (rows + 2) * (columns + 2));
    this.voxels = workspace.floats((depth + 2) * this.strides[2]).fill(Infinity);
    inBlocks(this, this.#copyLine, 0, depth * rows, 1);
  }

  #copyLine(line: number): void {
    const { voxels, strides } = this;
    const { values, shape, sign } = this.#volume;
    const columns = shape[2];
    const site = (Math.floor(line / shape[1]) + 1) * strides[2] + ((line % shape[1]) + 1) * strides[1] + 1;
    // Adding zero turns -0 into 0.
    for (let i = 0; i < columns; i++) voxels[site + i] = Math.min(sign * values[line * columns + i] + 0, NEVER);
  }
}
