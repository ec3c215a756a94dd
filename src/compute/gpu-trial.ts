// Finds out whether a GPU pays, by comparing a job's rate with it and without it. No threshold has to know the hardware:
// what the GPU costs the threads, in proofs or by running on their cores, shows in the rate.

/** A running job. Work is in the seconds that the cost model gives one thread. */
export interface TrialSubject {
  /** All that each has done so far, counting the finished part of the GPU's batches. */
  work(): { readonly threads: number; readonly gpu: number };
  /** Keeps new submissions from the GPU until the returned function is called. */
  pauseGpu(): () => void;
  /** Resolves to the seconds that really passed, or never if the job ends first. */
  wait(seconds: number): Promise<number>;
}

const FIRST_SECONDS = 0.2;
const MOST_SECONDS = 20;
/** For the submissions under way to end. */
const DRAIN_SECONDS = 0.1;
const ALONE_SECONDS = 0.12;
/** A GPU this much faster than the threads is not paused to see what they would do alone. */
const CLEAR_LEAD = 3;
/** Less than this is within the noise of the two rates. */
const LEAST_GAIN = 1.1;

/** Resolves if and when the job would be as fast without its GPU. */
export async function untilGpuLoses(subject: TrialSubject): Promise<void> {
  const rates = async (seconds: number): Promise<{ threads: number; gpu: number }> => {
    const before = subject.work();
    const passed = await subject.wait(seconds);
    const after = subject.work();
    return { threads: (after.threads - before.threads) / passed, gpu: (after.gpu - before.gpu) / passed };
  };
  let alone = 0;
  for (let seconds = FIRST_SECONDS; ; seconds = Math.min(3 * seconds, MOST_SECONDS)) {
    const { threads, gpu } = await rates(seconds);
    if (gpu > CLEAR_LEAD * Math.max(threads, alone)) continue;
    const resume = subject.pauseGpu();
    await subject.wait(DRAIN_SECONDS);
    alone = (await rates(ALONE_SECONDS)).threads;
    resume();
    if (threads + gpu < LEAST_GAIN * alone) return;
  }
}
