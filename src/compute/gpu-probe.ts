// Turns away an adapter that cannot pay before a real shader is compiled, which alone can take a slow one seconds.
import shader from '../../shaders/probe.wgsl?raw';
import { type Gpu, GpuError } from './gpu.ts';

const LANES = 64;
const STEPS = 2 ** 15;
/** The probe's steps a second, for each CPU thread. A thread does up to 3e9 of them, and an old laptop's GPU about 1e11. */
const LEAST_RATE = 5e9;
/** Several times what it takes to hear from a GPU, which in Deno is 11 ms. */
const SECONDS = 0.05;
/** Beyond this, more threads ask no more of a GPU. */
const MOST_THREADS = 128;

export async function outrunsThreads(gpu: Gpu, threads: number): Promise<boolean> {
  const workgroups = Math.ceil((LEAST_RATE * Math.min(threads, MOST_THREADS) * SECONDS) / (LANES * STEPS));
  try {
    return await gpu.scope(async (scope) => {
      const kernel = await gpu.kernel(shader, { LANES, STEPS });
      const results = scope.allocate(4 * LANES * workgroups);
      const isQuick = async (count: number): Promise<boolean> => {
        const start = performance.now();
        scope.dispatch(kernel, [results], count);
        await scope.read(results, 4);
        return performance.now() - start < 1000 * SECONDS;
      };
      // Some drivers compile at the first dispatch. The second is short, so that a very slow adapter wastes little.
      await isQuick(1);
      return (await isQuick(Math.ceil(workgroups / 8))) && (await isQuick(workgroups));
    });
  } catch (error) {
    if (error instanceof GpuError) return false;
    throw error;
  }
}
