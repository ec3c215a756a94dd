// Each diagram's nearest neighbours within its set, beside the set's whole matrix.
import assert from 'node:assert/strict';
import * as sets from '../diagram-sets.js';
import { runScript, table } from '../harness.js';

const NEIGHBOURS = 5;

export default async function nearest({ seed, cores, wanted }) {
  const inputs = [
    ['fullerene study', sets.studyDiagrams],
    ['200-point orbits', () => sets.orbitDiagrams(250, 200, seed)],
    // The lower bound skips nothing here, and the sliced distance has none.
    ['uniform, 300 bars', () => sets.uniformDiagrams(80, 300, seed)],
    ['fullerene study, sliced', sets.studyDiagrams, 'sliced'],
  ];
  const columns = ['input', 'seconds', 'matrix, s', 'share of its time', 'share of its pairs'];
  const printRow = table(`The ${NEIGHBOURS} nearest within a set`, columns);
  for (const [label, make, metric] of inputs) {
    if (!wanted(label)) continue;
    const diagrams = await make();
    const [search, matrix] = [NEIGHBOURS, 0].map((k) => runScript('ours/nearest.js', { diagrams, k, metric }, cores));
    assert.deepEqual(search.nearest, matrix.nearest);
    const pairs = (diagrams.length * (diagrams.length - 1)) / 2;
    printRow(label, search.seconds, matrix.seconds, search.seconds / matrix.seconds, search.solved / pairs);
  }
}
