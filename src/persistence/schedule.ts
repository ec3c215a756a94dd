// Spreads a batch over threads, within the memory limit.
import type { Context } from '../compute/context.ts';
import { forEachConcurrently, Job } from '../compute/job.ts';
import type { PlannedSample } from './plan.ts';
import { diagramsTask, loadComputations, type SampleBars } from './tasks.ts';

const CHUNK_SECONDS = 0.01;
/** Each new thread compiles this code for itself, which only this much work repays. */
const WARM_UP_SECONDS = 0.4;
/** The least time between reports of a chunk that is not yet done. */
const PROGRESS_MS = 20;

interface SampleChunk {
  readonly start: number;
  readonly items: PlannedSample[];
  seconds: number;
}

// A long item has a chunk to itself. The longest come first, so that no thread is left with one at the end.
function chunksOf(items: readonly PlannedSample[]): SampleChunk[] {
  const chunks: SampleChunk[] = [];
  for (let index = 0; index < items.length; index++) {
    const item = items[index];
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

/** Counts finished samples, and the finished parts of long chunks. */
class Tally {
  readonly #context: Context;
  readonly #total: number;
  readonly #partial = new Map<SampleChunk, number>();
  #finished = 0;
  #reported = 0;
  #reportedAt = 0;

  constructor(context: Context, total: number) {
    this.#context = context;
    this.#total = total;
    this.#report();
  }

  advance(chunk: SampleChunk, fraction: number): void {
    if (performance.now() < this.#reportedAt + PROGRESS_MS) return;
    this.#partial.set(chunk, fraction * chunk.items.length);
    this.#report();
  }

  finish(chunk: SampleChunk): void {
    this.#partial.delete(chunk);
    this.#finished += chunk.items.length;
    this.#report();
  }

  #report(): void {
    const done = [...this.#partial.values()].reduce((sum, count) => sum + count, this.#finished);
    // A sample that starts again on a worker does not move the count back.
    this.#reported = Math.max(this.#reported, done);
    this.#reportedAt = performance.now();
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
  const kinds = [...new Set(items.map(({ filtration }) => filtration.kind))];
  // Loaded on demand: only Rips can use a GPU, though the gpu backend must fail without one in any case.
  const mayScreen = context.backend === 'gpu' || kinds.includes('rips');
  const screening = mayScreen ? await (await import('./screening.ts')).Screening.start(context, items) : undefined;
  const largest = items.reduce((most, { plan }) => Math.max(most, plan.bytes), 1);
  const threads = Math.min(context.threads, Math.floor(memoryLimit / largest));
  const setup = { memoryLimit, kinds };
  await loadComputations(setup);
  const chunks = chunksOf(items);
  const job = new Job({ ...context, threads }, diagramsTask, setup, {
    seconds: chunks.reduce((sum, chunk) => sum + chunk.seconds, 0),
    longestChunkSeconds: chunks.reduce((most, chunk) => Math.max(most, chunk.seconds), 0),
    startSeconds: WARM_UP_SECONDS,
  });
  try {
    // Time depends on the shape of the data, which no plan can see, so the job may come to need every thread.
    await forEachConcurrently(chunks, Math.max(job.capacity, threads), async (chunk) => {
      const input = (await screening?.withEstimates(chunk.items)) ?? chunk.items;
      const results = await job.run(input, (fraction) => tally.advance(chunk, fraction));
      for (let i = 0; i < results.length; i++) outcomes[chunk.start + i] = results[i];
      if (results.some(({ rejected }) => rejected)) screening?.abandon('they were outside the error bound');
      tally.finish(chunk);
    });
  } finally {
    job.close();
  }
  return outcomes;
}
