export type { AdapterInfo } from './adapter.ts';
export type { Backend, ComputeOptions, Progress } from './context.ts';
export { type Devices, describeDevices, Engine } from './engine.ts';
export { devicesUsed, type PairStats } from './pair-stats.ts';
