import { runtime } from '#runtime';
import { type AnyTask, serveTasks } from './compute/task.ts';

const persistence = async () => (await import('./persistence/tasks.ts')).persistenceTasks;

/** The most used come first, since each is loaded only if the ones before it lack the task. */
const TASK_LISTS: readonly (() => Promise<readonly AnyTask[]>)[] = [
  async () => (await import('./distance/tasks.ts')).distanceTasks,
  async () => (await import('./kernel/tasks.ts')).kernelTasks,
  async () => (await import('./learn/tasks.ts')).learnTasks,
  async () => (await import('./explore/tasks.ts')).exploreTasks,
  persistence,
];

serveTasks(async (name) => {
  for (const load of name === 'diagrams' ? [persistence] : TASK_LISTS) {
    const task = (await load()).find((task) => task.name === name);
    if (task) return task;
  }
  return undefined;
}, runtime.parentPort());
