// Spreads a batch over threads, within the memory limit.
import type { Context } from '../compute/context.ts';
import { forEachConcurrently, Job } from '../compute/job.ts';
import type { PlannedSample } from './plan.ts';
import { diagramsTask, type SampleBars } from './tasks.ts';

const CHUNK_SECONDS = 0.01;
/**
 * Time depends on the shape of the data, which no plan can see. If a chunk that looked short takes this long, the
 * rest of the batch moves to workers, so that the calling thread can report progress and be cancelled.
 */
const PATIENCE_SECONDS = 1;
/** Each new thread compiles this code for itself, which only this much work repays. */
const WARM_UP_SECONDS = 0.4;
/** The least part of a sample that is reported as progress. */
const PROGRESS_STEP = 0.002;

interface SampleChunk {
  readonly start: number;
  readonly items: PlannedSample[];
  seconds: number;
}

// A long item has a chunk to itself. The longest come first, so that no thread is left with one at the end.
function chunksOf(items: readonly PlannedSample[]): SampleChunk[] {
  const chunks: SampleChunk[] = [];
  for (const [index, item] of items.entries()) {
    const last = chunks.at(-1);
    if (last && last.seconds + item.plan.seconds <= CHUNK_SECONDS) {
      last.items.push(item);
      last.seconds += item.plan.seconds;
    } else {
      chunks.push({ start: index, items: [item], seconds: item.plan.seconds });
    }
  }
  return chunks.sort((a, b) => Math.max(b.seconds, CHUNK_SECONDS) - Math.max(a.seconds, CHUNK_SECONDS));
}

/** Counts finished samples, and the finished parts of long ones. */
class Tally {
  readonly #context: Context;
  readonly #total: number;
  readonly #partial = new Map<SampleChunk, number>();
  #finished = 0;
  #reported = 0;

  constructor(context: Context, total: number) {
    this.#context = context;
    this.#total = total;
    this.#report();
  }

  advance(chunk: SampleChunk, fraction: number): void {
    if (fraction < (this.#partial.get(chunk) ?? 0) + PROGRESS_STEP) return;
    this.#partial.set(chunk, fraction);
    this.#report();
  }

  finish(chunk: SampleChunk, count: number): void {
    this.#partial.delete(chunk);
    this.#finished += count;
    this.#report();
  }

  #report(): void {
    const done = [...this.#partial.values()].reduce((sum, fraction) => sum + fraction, this.#finished);
    // A sample that starts again on a worker does not move the count back.
    this.#reported = Math.max(this.#reported, done);
    this.#context.onProgress({ stage: 'diagrams', done: this.#reported, total: this.#total });
  }
}

export async function computeItems(
  items: readonly PlannedSample[],
  memoryLimit: number,
  context: Context,
): Promise<SampleBars[]> {
  const outcomes = new Array<SampleBars>(items.length);
  const tally = new Tally(context, items.length);
  // Loaded on demand: only Rips can use a GPU, though the gpu backend must fail without one in any case.
  const mayScreen = context.backend === 'gpu' || items.some(({ filtration }) => filtration.kind === 'rips');
  const screening = mayScreen ? await (await import('./screening.ts')).Screening.start(context, items) : undefined;
  const largest = items.reduce((most, { plan }) => Math.max(most, plan.bytes), 1);
  const fitting = Math.min(context.threads, Math.floor(memoryLimit / largest));

  const run = async (chunks: readonly SampleChunk[]): Promise<void> => {
    const seconds = chunks.reduce((sum, chunk) => sum + chunk.seconds, 0);
    const longestChunkSeconds = chunks.reduce((most, chunk) => Math.max(most, chunk.seconds), 0);
    const limits = { memoryLimit, patience: longestChunkSeconds <= PATIENCE_SECONDS / 4 ? PATIENCE_SECONDS : Infinity };
    const repaid = Math.max(context.engine.pool.idleCount, Math.floor(seconds / WARM_UP_SECONDS));
    const threads = Math.min(fitting, 1 + repaid);
    const job = new Job({ ...context, threads }, diagramsTask, limits, { seconds, longestChunkSeconds });
    const slow: SampleChunk[] = [];
    try {
      await forEachConcurrently(chunks, job.capacity, async (chunk) => {
        const input = slow.length === 0 && ((await screening?.withEstimates(chunk.items)) ?? chunk.items);
        const results = input ? await job.run(input, (fraction) => tally.advance(chunk, fraction)) : [];
        for (const [index, outcome] of results.entries()) outcomes[chunk.start + index] = outcome;
        if (results.some(({ rejected }) => rejected)) screening?.abandon('they were outside the error bound');
        for (let index = results.length; index < chunk.items.length; index++) {
          slow.push({ start: chunk.start + index, items: [chunk.items[index]], seconds: PATIENCE_SECONDS });
        }
        tally.finish(chunk, results.length);
      });
    } finally {
      job.close();
    }
    if (slow.length > 0) await run(slow);
  };
  await run(chunksOf(items));
  return outcomes;
}
