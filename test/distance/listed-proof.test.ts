import { randomLcg } from 'd3-random';
import { expect, test } from 'vitest';
import { ListedProof } from '../../src/distance/auction/listed-proof.ts';
import { LISTED, MATCHING, newStamp } from '../../src/distance/auction/loaded-pair.ts';

/** The greatest gain of any matching, by trying all. `gains[row][column]` is undefined where there is no edge. */
function bestGain(gains, row = 0, taken = new Set()) {
  if (row === gains.length) return 0;
  const tries = gains[row].map((gain, column) =>
    gain === undefined || taken.has(column) ? 0 : gain + bestGain(gains, row + 1, new Set([...taken, column])),
  );
  return Math.max(bestGain(gains, row + 1, taken), ...tries);
}

test('any matching is improved to the best on its own and the listed edges', () => {
  const random = randomLcg(3);
  const proof = new ListedProof();
  let repairs = 0;
  for (let trial = 0; trial < 1500; trial++) {
    const [rows, columns, density] = [1 + Math.floor(6 * random()), 1 + Math.floor(6 * random()), 0.2 + 0.8 * random()];
    // Whole gains make ties, and sums that are exact.
    const gain = () => (random() < density ? Math.floor((trial % 2 ? 4 : 1000) * random()) : undefined);
    const gains = Array.from({ length: rows }, () => Array.from({ length: columns }, gain));
    const stamp = newStamp();
    let edges = 0;
    let before = 0;
    for (const [row, own] of gains.entries()) {
      const wanted = Math.floor(columns * random());
      const mate = own[wanted] !== undefined && MATCHING.owners[wanted + 1] < stamp ? wanted : -1;
      MATCHING.columns[row] = mate + 1;
      MATCHING.gains[row] = own[mate] ?? 0;
      MATCHING.owners[mate + 1] = stamp + row;
      before += MATCHING.gains[row];
      for (const [column, value] of own.entries()) {
        if (value === undefined || column === mate) continue;
        [LISTED.rows[edges], LISTED.columns[edges], LISTED.gains[edges]] = [row, column + 1, value];
        edges++;
      }
    }
    expect(proof.prove(edges, 0)).toBe(true);
    const mates = [...MATCHING.columns.subarray(0, rows)];
    const owners = Array.from({ length: columns }, (_, column) => Math.max(-1, MATCHING.owners[column + 1] - stamp));
    expect(owners).toEqual(owners.map((_, column) => mates.indexOf(column + 1)));
    expect(owners.filter((row) => row >= 0)).toHaveLength(mates.filter(Boolean).length);
    const after = mates.reduce((sum, column, row) => sum + (column ? gains[row][column - 1] : 0), 0);
    expect(after).toBe(bestGain(gains));
    expect(proof.repaired).toBe(after > before);
    repairs += Number(proof.repaired);
  }
  expect(repairs).toBeGreaterThan(500);
});
