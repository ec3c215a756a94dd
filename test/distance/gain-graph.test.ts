import fc from 'fast-check';
import { expect, test } from 'vitest';
import { costFor } from '../../src/distance/layer/cost.ts';
import { Layer } from '../../src/distance/layer/layer.ts';
import { buildGainGraph, GRAPH } from '../../src/distance/wasserstein/gain-graph.ts';
import { Pairing } from '../../src/distance/wasserstein/pairing.ts';
import { norm, toDiagonal } from './oracles.ts';

// The proof trusts the graph to be complete. Small whole numbers give many bars that touch or are born together.
test('the gain graph lists, once from each end, the pairs that beat the diagonal', () => {
  const bar = fc.tuple(fc.nat(20), fc.nat(8)).map(([birth, length]) => [birth, birth + length + 1]);
  const layer = fc
    .array(bar, { minLength: 1, maxLength: 90, size: 'max' })
    .map((bars) => new Layer(Float64Array.from(bars.flat())));
  const barsOf = ({ births, deaths }) => Array.from(births, (birth, site) => [birth, deaths[site]]);
  fc.assert(
    fc.property(layer, layer, fc.constantFrom(1, 2, 3.5), fc.constantFrom(1, 2, Infinity), (a, b, order, ground) => {
      const pairing = new Pairing();
      pairing.load(a, b, costFor(order, ground, a, b));
      expect(buildGainGraph(pairing)).toBeLessThan(Infinity);
      const [rows, columns] = [barsOf(a), barsOf(b)];
      const wrong = [...rows, ...columns].flatMap((own, node) => {
        const listed = GRAPH.nodes.subarray(GRAPH.starts[node], GRAPH.ends[node]);
        return (node < rows.length ? columns : rows).filter((other, site) => {
          const apart = toDiagonal(own, ground) ** order + toDiagonal(other, ground) ** order;
          const gain = 1 - norm(own[0] - other[0], own[1] - other[1], ground) ** order / apart;
          const times = listed.filter((end) => end === site + (node < rows.length ? rows.length : 0)).length;
          return Math.abs(gain) < 1e-12 ? times > 1 : times !== Number(gain > 0);
        });
      });
      expect(wrong).toEqual([]);
    }),
    { seed: 2027, numRuns: 200 },
  );
});
