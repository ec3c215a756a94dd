import { describe, expect, test } from 'vitest';
import { BatchSize } from '../../src/compute/batch-size.ts';
import { untilGpuLoses } from '../../src/compute/gpu-trial.ts';
import { ListRoom } from '../../src/distance/auction/list-room.ts';

describe('batches', () => {
  const SUBMISSION_SECONDS = 0.05;

  /** The sizes on a device that does `rate` work a second, and takes at least `latency`. */
  function sizesOn(batch, { rate, latency = 0 }, count) {
    return Array.from({ length: count }, () => {
      batch.record(batch.size, Math.max(latency, batch.size / rate));
      return batch.size;
    });
  }

  test('grow by bounded steps on a large GPU, until a submission takes the time wanted', () => {
    const sizes = sizesOn(new BatchSize(256, 128, SUBMISSION_SECONDS), { rate: 2e7, latency: 0.002 }, 12);
    expect(sizes.slice(0, 2)).toEqual([256 * 16, 256 * 16 ** 2]);
    expect(sizes.at(-1) / (2e7 * SUBMISSION_SECONDS)).toBeCloseTo(1, 1);
    expect(Math.max(...sizes)).toBeLessThanOrEqual(2e7 * SUBMISSION_SECONDS);
  });

  test('shrink at once when a device slows down, but keep a few workgroups', () => {
    const batch = new BatchSize(256, 128, SUBMISSION_SECONDS);
    sizesOn(batch, { rate: 1e6 }, 10);
    expect(sizesOn(batch, { rate: 1e4 }, 1)[0]).toBeCloseTo(1e4 * SUBMISSION_SECONDS);
    expect(sizesOn(batch, { rate: 10 }, 3)).toEqual([128, 128, 128]);
  });

  test('do not grow on the evidence of a tiny one', () => {
    const batch = new BatchSize(256, 128, SUBMISSION_SECONDS);
    batch.record(1, 1e-6);
    expect(batch.size).toBe(256);
  });
});

describe("a GPU's trial", () => {
  /** Runs a job of 60 s on a clock of its own. Returns when the GPU was dropped, and how long it was paused. */
  function trial(ratesAt) {
    const work = { threads: 0, gpu: 0 };
    let [now, pausedFor, isPaused] = [0, 0, false];
    return new Promise((resolve) => {
      untilGpuLoses({
        work: () => ({ ...work }),
        pauseGpu() {
          isPaused = true;
          return () => {
            isPaused = false;
          };
        },
        wait(seconds) {
          const { alone, beside, gpu } = ratesAt(now);
          work.threads += seconds * (isPaused ? alone : beside);
          work.gpu += isPaused ? 0 : seconds * gpu;
          pausedFor += isPaused ? seconds : 0;
          now += seconds;
          return now < 60 ? Promise.resolve(seconds) : new Promise(() => resolve({ pausedFor }));
        },
      }).then(() => resolve({ droppedAt: now, pausedFor }));
    });
  }

  test('never pauses one that is far ahead of the threads', async () => {
    expect(await trial(() => ({ alone: 1, beside: 0.5, gpu: 20 }))).toEqual({ pausedFor: 0 });
  });

  test('keeps one that is slower than the threads but adds to them', async () => {
    const { droppedAt, pausedFor } = await trial(() => ({ alone: 1, beside: 0.95, gpu: 0.5 }));
    expect(droppedAt).toBeUndefined();
    expect(pausedFor).toBeLessThan(2);
  });

  test('soon drops one that takes more from the threads than it gives', async () => {
    expect((await trial(() => ({ alone: 1, beside: 0.5, gpu: 0.4 }))).droppedAt).toBeLessThan(0.5);
  });

  test('drops one that stops paying later', async () => {
    const { droppedAt } = await trial((now) => ({ alone: 1, beside: 0.5, gpu: now < 2 ? 20 : 0 }));
    expect(droppedAt).toBeGreaterThan(2);
    expect(droppedAt).toBeLessThan(10);
  });
});

test('lists get the room that all but a few of those seen so far have needed', () => {
  const room = new ListRoom();
  expect([room.edgesABar(100), room.edgesABar(1e9)]).toEqual([16, 2]);
  room.record([60_000, 39_999, 0, 0, 1, 0, 0]);
  expect(room.edgesABar(100)).toBe(1);
  room.record([0, 0, 0, 0, 50, 0, 0]);
  expect(room.edgesABar(100)).toBe(4);
});
