import type { Engine, Progress } from 'topokernel';
import { inPageWords } from '../options.ts';

/** The options that every call to the library takes. */
export interface Job {
  readonly engine: Engine;
  readonly signal: AbortSignal;
  onWarning(message: string): void;
  onProgress(progress: Progress): void;
}

/** Runs `work`, and gives its warnings with its result, each once. */
export async function withNotes<Result>(
  job: Omit<Job, 'onWarning'>,
  work: (job: Job) => Promise<Result>,
): Promise<{ result: Result; notes: string[] }> {
  const notes = new Set<string>();
  const result = await work({ ...job, onWarning: (message) => notes.add(inPageWords(message)) });
  return { result, notes: [...notes] };
}
