// Pairs that overflow the gain graph are too large for a quick oracle, so here every pair is made to overflow it.
import { describe, vi } from 'vitest';
import { testAgainstHungarian } from './checks.ts';
import { SHAPES } from './shapes.ts';

vi.mock('../../src/distance/wasserstein/gain-graph.ts', async (original) => ({
  ...(await original()),
  buildGainGraph: () => Infinity,
}));

describe.each(SHAPES)('without the gain graph: %s', testAgainstHungarian);
