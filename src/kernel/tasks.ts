import type { AnyTask } from '../compute/task.ts';
import { featureDistanceTask } from './kernels/feature-distance.ts';
import { fisherTask } from './kernels/fisher-metric.ts';
import { pointSumTask } from './kernels/point-sum.ts';

export const kernelTasks: readonly AnyTask[] = [pointSumTask, fisherTask, featureDistanceTask];
