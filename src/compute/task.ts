import { InputError } from '../core/errors.ts';
import type { Tick } from '../core/tick.ts';
import type { Port } from './runtime.ts';

/**
 * Synchronous work that can run on any thread. `prepare` runs once a thread for each job, and its result once a
 * chunk. Setup, input and output are structured clones, and cloning a subarray copies its whole buffer.
 */
export interface Task<Setup, Input, Output> {
  readonly name: string;
  /** Loads code that this setup needs. A worker awaits it before `prepare`, and a job's caller before making the job. */
  load?(setup: Setup): Promise<void>;
  prepare(setup: Setup): (input: Input, tick: Tick) => Output;
  /** The buffers of an output that nothing else uses, so that they need not be copied. */
  movable?(output: Output): ArrayBuffer[];
}

export type AnyTask = Task<never, never, unknown>;

export type Request =
  { type: 'open'; task: string; setup: unknown } | { type: 'run'; input: unknown } | { type: 'close' };

export type Reply =
  | { type: 'ready' }
  | { type: 'tick'; fraction: number }
  | { type: 'done'; output: unknown }
  | { type: 'failed'; error: Error; isInputError: boolean };

const TICK_INTERVAL_MS = 100;

/** A worker's main loop. It answers chunks in the order that they came, and is `ready` once a task's code has loaded. */
export function serveTasks(findTask: (name: string) => Promise<AnyTask | undefined>, port: Port): void {
  const reply = (message: Reply): void => port.send(message);
  let task: AnyTask | undefined;
  let run: ((input: never, tick: Tick) => unknown) | undefined;
  let lastTick = 0;
  const tick: Tick = (fraction) => {
    if (performance.now() - lastTick < TICK_INTERVAL_MS) return;
    lastTick = performance.now();
    reply({ type: 'tick', fraction });
  };
  const serve = async (request: Request): Promise<void> => {
    try {
      if (request.type === 'open') {
        task = await findTask(request.task);
        if (!task) throw new Error(`the worker has no task named ${request.task}`);
        await task.load?.(request.setup as never);
        reply({ type: 'ready' });
        run = task.prepare(request.setup as never);
      } else if (request.type === 'run') {
        const output = run?.(request.input as never, tick);
        port.send({ type: 'done', output } satisfies Reply, task?.movable?.(output));
      } else {
        run = undefined;
      }
    } catch (error) {
      reply({ type: 'failed', error: error as Error, isInputError: error instanceof InputError });
    }
  };
  let served = Promise.resolve();
  port.onMessage((request: Request) => {
    served = served.then(() => serve(request));
  });
}
