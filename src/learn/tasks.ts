import type { AnyTask } from '../compute/task.ts';
import { mixtureTask, unevennessTask } from './mixture/tasks.ts';
import { searchTask } from './selection/tabulate.ts';
import { validationTask } from './selection/validate.ts';

export const learnTasks: readonly AnyTask[] = [searchTask, validationTask, mixtureTask, unevennessTask];
