// Distance matrices on the CPU, beside GUDHI (POT) and Hera on the same cores. We compute every pair in a cold
// process. A peer runs warm on a seeded sample of the pairs, one process a core, and its rate stands for them all.
// Only beside the command line does the peer's time include its imports and reading.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { randomInt, randomLcg } from 'd3-random';
import * as sets from '../diagram-sets.js';
import { figure, runCommand, runScript, scratch, table } from '../harness.js';

const PEER_SECONDS = 1.5;
const SAMPLE_PAIRS = 20_000;

/** Each input gives its diagrams, or its queries and candidates. */
function inputs(seed) {
  const oneQuery = async () => {
    const diagrams = await sets.orbitDiagrams(5001, 200, seed);
    return { rows: diagrams.slice(0, 1), columns: diagrams.slice(1) };
  };
  return {
    'fullerene study': sets.studyDiagrams,
    'all 2,487 cages': sets.allCageDiagrams,
    '50-point orbits': () => sets.orbitDiagrams(800, 50, seed),
    '200-point orbits': () => sets.orbitDiagrams(250, 200, seed),
    '1,000-point orbits': () => sets.orbitDiagrams(60, 1000, seed),
    '4,000-point orbits': () => sets.orbitDiagrams(20, 4000, seed),
    'uniform, 100 bars': () => sets.uniformDiagrams(200, 100, seed),
    'uniform, 300 bars': () => sets.uniformDiagrams(80, 300, seed),
    'Rips H0, 200 points': () => sets.componentDiagrams(500, 200, seed),
    'shrec10 HKS': () => atUnitScale(sets.shrecDiagrams('HKS', seed)),
    'shrec10 SIHKS': () => sets.shrecDiagrams('SIHKS', seed),
    'mixed, 10 to 3,000 points': () => sets.mixedDiagrams(100, seed),
    'one query against 5,000': oneQuery,
    'one pair of 1,000-point orbits': () => sets.orbitDiagrams(2, 1000, seed),
    "Hera's test_5000": sets.heraDiagrams,
  };
}

/**
 * POT stops at an absolute tolerance, which on bars as short as 1e-6 leaves it short of the optimum. A power of two
 * brings the longest bar near 1, and changes no digit.
 */
function atUnitScale(diagrams) {
  const longest = diagrams.flat().reduce((most, [birth, death]) => Math.max(most, death - birth), 0);
  const scale = 2 ** -Math.round(Math.log2(longest));
  return diagrams.map((bars) => bars.map((bar) => bar.map((value) => scale * value)));
}

/** Writes an input to files, and returns ways to time each contestant on it. */
function contest(made, { seed, cores }) {
  const [rows, columns] = [made.rows ?? made, made.columns];
  const files = { rows: join(scratch, 'rows.json'), columns: join(scratch, columns ? 'columns.json' : 'rows.json') };
  writeFileSync(files.rows, JSON.stringify(rows));
  if (columns) writeFileSync(files.columns, JSON.stringify(columns));
  const count = columns ? rows.length * columns.length : (rows.length * (rows.length - 1)) / 2;
  const pick = randomInt.source(randomLcg(seed));
  const pairs = [];
  while (pairs.length < Math.min(count, SAMPLE_PAIRS)) {
    const pair = [pick(rows.length)(), pick((columns ?? rows).length)()];
    if (columns || pair[0] !== pair[1]) pairs.push(pair);
  }
  const all = [...rows, ...(columns ?? [])];
  return {
    count,
    meanBars: all.reduce((sum, bars) => sum + bars.length, 0) / all.length,
    library(options) {
      const run = runScript('ours/distances.js', { ...files, pairs, options: { ...options, backend: 'cpu' } }, cores);
      return { ...run, byPair: new Map(pairs.map((pair, k) => [String(pair), run.answers[k]])) };
    },
    command() {
      const against = columns ? ['--against', files.columns] : [];
      const output = ['-o', join(scratch, 'matrix.npy'), '--quiet'];
      return runCommand(['distances', files.rows, ...against, '--backend', 'cpu', ...output], cores);
    },
    peer(method, options) {
      const request = { ...files, ...options, method, pairs, cores, seconds: PEER_SECONDS };
      const run = runScript('peers/distances.py', request, cores);
      return { ...run, seconds: count / run.rate };
    },
  };
}

/** Throws unless each of our answers lies between `low` and `high` times the peer's. */
function check(label, ours, peer, low, high) {
  for (const [i, j, expected] of peer.answers) {
    const found = ours.byPair.get(String([i, j]));
    if (!(found >= low * expected && found <= high * expected)) {
      throw new Error(`${label}: pair ${i}, ${j} is ${found}, and the peer has ${expected}`);
    }
  }
}

const times = (ratio) => `${figure(ratio)}×`;

function speedUp(ours, peerSeconds) {
  const cold = times(peerSeconds / ours.seconds);
  return ours.warmSeconds ? `${cold} (${times(peerSeconds / ours.warmSeconds)} warm)` : cold;
}

async function wasserstein(settings) {
  const row = table('Wasserstein distances, order 2, CPU', [
    ...['input', 'mean bars', 'pairs', 'exact, s', 'GUDHI, s', 'ratio', 'command, s', 'ratio'],
    ...['1%, s', 'Hera 1%, s', 'ratio', 'our MB', 'GUDHI MB'],
  ]);
  for (const [label, make] of Object.entries(inputs(settings.seed))) {
    if (!settings.wanted(label)) continue;
    const { count, meanBars, library, command, peer } = contest(await make(), settings);
    const [exact, approximate] = [library({}), library({ tolerance: 0.01 })];
    const [pot, hera, cli] = [peer('pot'), peer('hera'), command()];
    check(label, exact, pot, 1 - 1e-9, 1 + 1e-9);
    check(label, exact, hera, 1 / 1.01, 1 + 1e-9);
    check(label, approximate, pot, 1 - 1e-9, 1.01);
    row(
      ...[label, meanBars, count, exact.seconds, pot.seconds, speedUp(exact, pot.seconds)],
      ...[cli.wallSeconds, times((pot.startSeconds + pot.seconds) / cli.wallSeconds)],
      ...[approximate.seconds, hera.seconds, speedUp(approximate, hera.seconds), exact.peakMB, pot.peakMB],
    );
  }
}

async function otherMetrics(settings) {
  const row = table('Other distances, CPU', ['distance', 'input', 'pairs', 'ours, s', 'fastest peer, s', 'ratio']);
  const metrics = {
    'order 1, ground ∞': [{ order: 1, ground: 'Infinity' }, ['pot']],
    bottleneck: [{ metric: 'bottleneck' }, ['bottleneck', 'hera-bottleneck']],
    'sliced, 10 directions': [{ metric: 'sliced', directions: 10 }, ['sliced']],
  };
  const all = inputs(settings.seed);
  const runs = [
    ...['fullerene study', '1,000-point orbits', 'uniform, 300 bars'].map((label) => [label, all[label]]),
    // The sliced distance finishes those before it is compiled.
    ['400 orbits of 1,000 points', () => sets.orbitDiagrams(400, 1000, settings.seed), ['sliced, 10 directions']],
    ['one pair of 1,000-point orbits', all['one pair of 1,000-point orbits'], ['sliced, 10 directions']],
  ];
  for (const [label, make, names = Object.keys(metrics)] of runs) {
    const wanted = names.filter((name) => settings.wanted(`${name} ${label}`));
    if (wanted.length === 0) continue;
    const { count, library, peer } = contest(await make(), settings);
    for (const name of wanted) {
      const [options, methods] = metrics[name];
      const ours = library(options);
      const peers = methods.map((method) => peer(method, options));
      check(`${name}, ${label}`, ours, peers[0], 1 - 1e-9, 1 + 1e-9);
      const fastest = Math.min(...peers.map(({ seconds }) => seconds));
      row(name, label, count, ours.seconds, fastest, speedUp(ours, fastest));
    }
  }
}

async function hardPairs(settings) {
  const row = table('One hard pair, exact', ['input', 'bars', 'seconds', 'peak MB', 'over SciPy']);
  const { seed } = settings;
  const copies = (count) => [count, count + 1].map((length) => Array.from({ length }, () => [0, 1]));
  const bottleneck = { metric: 'bottleneck' };
  const pairs = {
    'one bar, n and n + 1 times': [() => copies(30_000)],
    'the same bar, ten times as often': [() => copies(300_000)],
    'binary 1280² images, bottleneck': [() => sets.imageDiagrams(2, 1280, 2, seed), bottleneck],
    '8-bit 512² images': [() => sets.imageDiagrams(2, 512, 256, seed)],
    '8-bit 512² images, bottleneck': [() => sets.imageDiagrams(2, 512, 256, seed), bottleneck],
    '(0, 4 + u) against (u, 5)': [() => sets.crossingLines(20_000, seed)],
    'tight clusters, order 10': [() => sets.clusteredDiagrams(2, 3000, seed), { order: 10 }, 'scipy'],
    'uniform bars': [() => sets.uniformDiagrams(2, 50_000, seed)],
  };
  for (const [label, [make, options = {}, method]] of Object.entries(pairs)) {
    if (!settings.wanted(`hard ${label}`)) continue;
    const { meanBars, library, peer } = contest(await make(), settings);
    const ours = library(options);
    const theirs = method && peer(method, options);
    if (theirs) check(label, ours, theirs, 1 - 1e-9, 1 + 1e-9);
    row(label, meanBars, ours.seconds, ours.peakMB, theirs && times(theirs.seconds / ours.seconds));
  }
}

export default async function distances(settings) {
  await wasserstein(settings);
  await otherMetrics(settings);
  await hardPairs(settings);
}
