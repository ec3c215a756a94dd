import type { AnyTask } from '../compute/task.ts';
import { meanTask } from './frechet.ts';
import { withinTask } from './within.ts';

export const exploreTasks: readonly AnyTask[] = [meanTask, withinTask];
