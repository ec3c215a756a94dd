/** What the GPU's share of a job took. Unlike time, the counts mean the same on every adapter. */
export interface AuctionStats {
  readonly bids: number;
  readonly dispatches: number;
  readonly bytesRead: number;
  /** Pairs of layers whose result was also checked against every pair of bars. */
  readonly audited: number;
  /** All the CPU time that the GPU's pairs cost: planning, copying, proof, repair and audit. */
  readonly hostSeconds: number;
}

/** How the pairs of a matrix were computed. Those proved, repaired and solved on the CPU sum to `pairs`. */
export interface PairStats {
  readonly pairs: number;
  /** `gpu` if any entry came from the GPU. */
  readonly backend: 'cpu' | 'gpu';
  readonly adapter: string | null;
  readonly seconds: number;
  /** The GPU's own result was accepted. */
  readonly provedFromGpu: number;
  /** The CPU improved the GPU's matching. */
  readonly repaired: number;
  readonly solvedOnCpu: number;
  /** For scale-space on a GPU: `solvedOnCpu`. */
  readonly completedOnCpu?: number;
  readonly auction?: AuctionStats;
  /** A GPU result was found wrong, so all of that GPU's pairs were computed again. */
  readonly failedAudit?: true;
}

export function cpuStats(pairs = 0, seconds = 0): PairStats {
  return { pairs, backend: 'cpu', adapter: null, seconds, provedFromGpu: 0, repaired: 0, solvedOnCpu: pairs };
}

/** Who did the work, in words: `the CPU`, an adapter's name, or both with the GPU's share. */
export function devicesUsed({ adapter, pairs, solvedOnCpu }: PairStats): string {
  if (adapter === null) return 'the CPU';
  const percent = Math.round(100 * (1 - solvedOnCpu / pairs));
  return percent === 100 ? adapter : `${adapter} (${percent || 'under 1'}% of the pairs) and the CPU`;
}

export function addStats(total: PairStats, part: PairStats): PairStats {
  const auction = total.auction && part.auction && addNumbers(total.auction, part.auction);
  return {
    ...addNumbers(total, part),
    ...(part.backend === 'cpu' && { backend: total.backend, adapter: total.adapter }),
    ...(auction && { auction }),
  };
}

function addNumbers<Counts extends object>(a: Counts, b: Counts): Counts {
  const sum = { ...a, ...b };
  for (const key of Object.keys(a) as (keyof Counts)[]) {
    const [first, second] = [a[key], b[key]];
    if (typeof first === 'number' && typeof second === 'number') Object.assign(sum, { [key]: first + second });
  }
  return sum;
}
