// Pairs that defeat the tree are too large for a quick oracle, so here every pair is handed to the dense solver.
import { describe, vi } from 'vitest';
import { testAgainstHungarian } from './checks.ts';

vi.mock('../../src/distance/wasserstein/gain-graph.ts', async (original) => ({
  ...(await original()),
  buildGainGraph: () => Infinity,
}));
vi.mock('../../src/distance/wasserstein/sparse.ts', () => ({
  SparseSolver: class {
    complete = () => false;
  },
}));

describe.each(['uniform', 'repeated points'])('by the dense solver: %s', testAgainstHungarian);
