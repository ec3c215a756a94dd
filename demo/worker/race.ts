import { type Diagram, type DistanceOptions, type DistanceStats, distanceMatrix } from 'topokernel';

export interface Race {
  readonly gpu: DistanceStats;
  readonly cpu: DistanceStats;
  /** The largest relative difference between the two matrices. */
  readonly difference: number;
}

const FIRST_COUNT = 16;
const ENOUGH_SECONDS = 1;

/** Times both backends on the same diagrams. Rounds double in size, so the early ones also warm up both. */
export async function race(diagrams: readonly Diagram[], job: DistanceOptions): Promise<Race> {
  for (let wanted = FIRST_COUNT; ; wanted *= 2) {
    const count = Math.min(wanted, diagrams.length);
    const sample = Array.from({ length: count }, (_, i) => diagrams[Math.floor((i * diagrams.length) / count)]);
    const gpu = await distanceMatrix(sample, { ...job, backend: 'gpu' });
    const cpu = await distanceMatrix(sample, { ...job, backend: 'cpu' });
    const enough = count === diagrams.length || Math.max(gpu.stats.seconds, cpu.stats.seconds) > ENOUGH_SECONDS;
    if (enough && wanted > FIRST_COUNT) {
      const difference = cpu.values.reduce(
        (most, value, i) => Math.max(most, Math.abs(gpu.values[i] / value - 1) || 0),
        0,
      );
      return { gpu: gpu.stats, cpu: cpu.stats, difference };
    }
  }
}
