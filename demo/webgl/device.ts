// Without WebGPU, WebGL2 can still build the matrices that need only one thread an entry.
import type { IKernelRunShortcut } from 'gpu.js';
import {
  type AdapterInfo,
  type DeviceCloud,
  type Engine,
  type PointDistanceDevice,
  type ScaleSpaceDevice,
  type Segments,
  supplyPointDistanceDevice,
  supplyScaleSpaceDevice,
} from 'topokernel';
import { POINT_DISTANCES, SCALE_SPACE_SUMS } from './kernels.ts';

const NORMS = ['euclidean', 'manhattan', 'chebyshev'];
/** The most dimensions that a cloud can have. gpu.js silently ends any loop at its limit. */
const LONGEST_LOOP = 16_384;
/** gpu.js computes indices in float32. */
const MOST_VALUES = 2 ** 24;
/** WebGL2 promises textures of this side. */
const TILE = 2048;
const DRAW_TERMS = 2 ** 28;
const LOST = 'the WebGL2 context was lost';

export class WebGlDevice implements PointDistanceDevice, ScaleSpaceDevice, AdapterInfo {
  readonly name: string;
  readonly software: boolean;
  /** How many entries it has delivered. */
  entries = 0;
  readonly #context: WebGL2RenderingContext;
  #kernels: Promise<IKernelRunShortcut[]> | undefined;

  constructor(context: WebGL2RenderingContext) {
    const info = context.getExtension('WEBGL_debug_renderer_info');
    this.#context = context;
    this.name = context.getParameter(info?.UNMASKED_RENDERER_WEBGL ?? context.RENDERER);
    this.software = /llvmpipe|swiftshader|softpipe|basic render/i.test(this.name);
  }

  get lost(): boolean {
    return this.#context.isContextLost();
  }

  /** Makes `engine` use WebGL2. Undefined if the browser cannot draw to float32 textures. */
  static supply(engine: Engine): WebGlDevice | undefined {
    const context = new OffscreenCanvas(1, 1).getContext('webgl2', { alpha: false, depth: false, antialias: false });
    if (!context?.getExtension('EXT_color_buffer_float')) return undefined;
    const device = new WebGlDevice(context);
    supplyPointDistanceDevice(engine, device);
    supplyScaleSpaceDevice(engine, device);
    return device;
  }

  async distances(clouds: readonly DeviceCloud[], norm: string): Promise<Float32Array[]> {
    const [kernel] = await this.#compile();
    const matrices = clouds.map(({ size, dimension, coordinates }) => {
      const lower = new Float32Array((size * (size - 1)) / 2);
      const height = Math.min(TILE, Math.ceil(DRAW_TERMS / (size * dimension)));
      for (let first = 0; first < size; first += height) {
        const end = Math.min(size, first + height);
        const rows = this.#draw(kernel, end, end - first, [coordinates, dimension, first, NORMS.indexOf(norm)]);
        for (let i = first; i < end; i++) lower.set(rows[i - first].subarray(0, i), (i * (i - 1)) / 2);
      }
      return lower;
    });
    for (const { length } of matrices) this.entries += length;
    return matrices;
  }

  async sums(rows: Segments, columns: Segments): Promise<Float32Array> {
    const [, kernel] = await this.#compile();
    const [height, width] = [rows.offsets.length - 1, columns.offsets.length - 1];
    const inputs = [rows, columns].flatMap(({ points, offsets }) => [points, Float32Array.from(offsets)]);
    const sums = new Float32Array(height * width);
    for (const [y, row] of this.#draw(kernel, width, height, inputs).entries()) sums.set(row, y * width);
    this.entries += sums.length;
    return sums;
  }

  /** gpu.js is loaded here, so a page that never needs it never fetches it. */
  #compile(): Promise<IKernelRunShortcut[]> {
    this.#kernels ??= import('gpu.js').then(({ GPU }) => {
      const gpu = new GPU({ mode: 'webgl2', canvas: this.#context.canvas, context: this.#context });
      return [POINT_DISTANCES, SCALE_SPACE_SUMS].map((source) =>
        gpu
          .createKernel(source, {
            precision: 'single',
            // Without this, small textures get low-precision arithmetic.
            tactic: 'precision',
            dynamicArguments: true,
            dynamicOutput: true,
          })
          .setLoopMaxIterations(LONGEST_LOOP),
      );
    });
    return this.#kernels;
  }

  /** Throws on any fault, which makes the library go on with the CPU. */
  #draw(kernel: IKernelRunShortcut, width: number, height: number, inputs: (Float32Array | number)[]): Float32Array[] {
    if (inputs.some((input) => typeof input !== 'number' && input.length > MOST_VALUES)) {
      throw new Error('the input is too large for WebGL2');
    }
    let rows: Float32Array[];
    try {
      kernel.setOutput([width, height]);
      rows = kernel(...inputs) as Float32Array[];
    } catch (error) {
      // On a lost context gpu.js reports only a symptom, such as a shader that does not compile.
      throw this.lost ? new Error(LOST) : error;
    }
    const fault = this.#context.getError();
    if (this.lost) throw new Error(LOST);
    if (fault !== this.#context.NO_ERROR) throw new Error(`WebGL2 error ${fault}`);
    return rows;
  }
}
