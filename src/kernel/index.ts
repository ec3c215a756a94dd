export { type BandwidthRange, bandwidthGrid, bandwidthRange } from './bandwidth.ts';
export {
  type GramMatrix,
  type GramOptions,
  gramMatrix,
  type KernelFamily,
  type KernelOptions,
  kernelValue,
  prepareKernel,
} from './gram.ts';
export type { Features } from './kernels/features.ts';
export {
  type GeodesicKernel,
  type GeodesicOptions,
  gramFromCosts,
  gramFromDistances,
  kernelCosts,
} from './kernels/geodesic.ts';
export { type ImageOptions, persistenceImages } from './kernels/image.ts';
export { type LandscapeOptions, persistenceLandscapes } from './kernels/landscape.ts';
export {
  SCALE_SPACE_GPU_ERROR,
  type ScaleSpaceDevice,
  type Segments,
  supplyScaleSpaceDevice,
} from './kernels/scale-space-gpu.ts';
export type { KernelStats } from './kernels/sum-gram.ts';
export { KERNELS, type Kernel, type KernelParameters, type KernelSettings } from './settings.ts';
export { type Indefiniteness, indefiniteness, type Repair, type RepairedGram, repairSpectrum } from './spectrum.ts';
