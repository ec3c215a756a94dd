import { runtime } from '#runtime';
import { serveTasks } from './compute/task.ts';
import { distanceTasks } from './distance/tasks.ts';
import { exploreTasks } from './explore/tasks.ts';
import { kernelTasks } from './kernel/tasks.ts';
import { learnTasks } from './learn/tasks.ts';
import { persistenceTasks } from './persistence/tasks.ts';

serveTasks(
  [...persistenceTasks, ...distanceTasks, ...kernelTasks, ...learnTasks, ...exploreTasks],
  runtime.parentPort(),
);
