// The GPU backend beside our own CPU backend, in one process. It needs no peer, so the bundle runs it too.
import { describeDevices, distanceMatrix, Engine } from 'topokernel';
import { orbitDiagrams, uniformDiagrams } from './diagram-sets.js';
import { table } from './harness.js';

const TOLERANCES = [0, 1e-3];

function sample(diagrams, count) {
  const length = Math.min(count, diagrams.length);
  return Array.from({ length }, (_, i) => diagrams[Math.floor((i * diagrams.length) / length)]);
}

/** As the readers and `persistenceDiagrams` give them. */
function packed(diagrams) {
  return diagrams.map((bars, i) => ({
    name: `${i}`,
    bars: [{ dimension: 1, points: Float64Array.from(bars.flat()) }],
  }));
}

/** Each input, with how many diagrams a GPU takes, and how many give one CPU thread about half a second. */
function inputsOf({ study, cages }, seed) {
  return [
    ['fullerene study', () => study, 536, 256],
    ['all 2,487 cages', () => cages, 2487, 160],
    ['50-point orbits', (count) => orbitDiagrams(count, 50, seed), 4000, 448],
    ['200-point orbits', (count) => orbitDiagrams(count, 200, seed), 1500, 128],
    ['1,000-point orbits', (count) => orbitDiagrams(count, 1000, seed), 500, 32],
    ['uniform, 100 bars', (count) => uniformDiagrams(count, 100, seed), 1500, 96],
  ];
}

function check(label, found, exact, tolerance) {
  const wrong = found.findIndex((value, i) => !(Math.abs(value - exact[i]) <= (tolerance + 2e-12) * value));
  if (wrong >= 0) throw new Error(`${label}: the GPU gives ${found[wrong]} and the CPU ${exact[wrong]}`);
}

/** The second of two calls, which finds the workers started and the code compiled. */
async function warm(matrixOf, diagrams, options) {
  await matrixOf(diagrams, options);
  return matrixOf(diagrams, options);
}

const rateOf = ({ stats }) => stats.pairs / stats.seconds;

/** Counts for one pair, and the host's time as a fraction of an exact solve on one thread. */
function workOf({ stats: { pairs, repaired, solvedOnCpu, auction } }, oneThread) {
  const hostSeconds = auction.hostSeconds / pairs;
  const counts = [100 * repaired, 100 * solvedOnCpu, auction.bids, auction.bytesRead].map((total) => total / pairs);
  return [...counts, 1e6 * hostSeconds, `1/${Math.round(1 / (hostSeconds * rateOf(oneThread)))}`];
}

const WORK_COLUMNS = ['repaired, %', 'on the CPU, %', 'bids', 'bytes read', 'host µs', 'of a CPU solve'];

async function onHardware(name, inputs, options, wanted) {
  const row = table(`Pairs a second on ${name}`, [
    ...['input', 'tolerance', 'pairs', '`cpu`', '`gpu`', '`auto`', '`auto` over `cpu`'],
    ...WORK_COLUMNS,
  ]);
  for (const [label, make, count, fewCount] of inputs.filter(([label]) => wanted(label))) {
    const diagrams = packed(await make(count));
    const oneThread = await warm(distanceMatrix, sample(diagrams, fewCount), {
      ...options,
      backend: 'cpu',
      threads: 1,
    });
    const some = sample(diagrams, Math.round(fewCount * Math.sqrt(2 * options.threads)));
    const cpu = await warm(distanceMatrix, some, { ...options, backend: 'cpu' });
    for (const tolerance of TOLERANCES) {
      check(
        label,
        (await distanceMatrix(some, { ...options, tolerance, backend: 'gpu' })).values,
        cpu.values,
        tolerance,
      );
      const gpu = await warm(distanceMatrix, diagrams, { ...options, tolerance, backend: 'gpu' });
      const auto = await distanceMatrix(diagrams, { ...options, tolerance });
      const rates = [cpu, gpu, auto].map(rateOf);
      row(label, tolerance, gpu.stats.pairs, ...rates, rates[2] / rates[0], ...workOf(gpu, oneThread));
    }
  }
}

async function orbit5k(options, seed) {
  const { stats } = await distanceMatrix(packed(await orbitDiagrams(5000, 1000, seed)), { threads: options.threads });
  const row = table('ORBIT5K, exact, in a first call', ['pairs', 'seconds', 'solved on the CPU, %']);
  row(stats.pairs, stats.seconds, (100 * stats.solvedOnCpu) / stats.pairs);
}

/** TOPOKERNEL_BASELINE may name the dist/index.js of another build, to time on the same adapter. */
async function onSoftware(name, inputs, options, wanted) {
  const baseline = process.env.TOPOKERNEL_BASELINE && (await import(process.env.TOPOKERNEL_BASELINE));
  const baselineOptions = baseline && { ...options, engine: new baseline.Engine(), backend: 'gpu' };
  const row = table(`Work for one pair on ${name}, whose times are no GPU's`, [
    ...['input', 'tolerance', 'pairs', ...WORK_COLUMNS, 'time over the baseline'],
  ]);
  for (const [label, make, , count] of inputs.filter(([label]) => wanted(label))) {
    // A few seconds of one thread's work, as in the smallest jobs that `auto` gives a GPU.
    const diagrams = packed(sample(await make(2 * count), 2 * count));
    const afterSample = async (settings) => {
      await distanceMatrix(sample(diagrams, count), { ...options, ...settings });
      return distanceMatrix(diagrams, { ...options, ...settings });
    };
    const cpu = await afterSample({ backend: 'cpu', threads: 1 });
    for (const tolerance of TOLERANCES) {
      const gpu = await afterSample({ tolerance, backend: 'gpu' });
      check(label, gpu.values, cpu.values, tolerance);
      // The baseline's time a pair does not depend on how many there are.
      const before =
        baseline &&
        (await warm(baseline.distanceMatrix, sample(diagrams, count / 3), { ...baselineOptions, tolerance }));
      row(label, tolerance, gpu.stats.pairs, ...workOf(gpu, cpu), before ? rateOf(before) / rateOf(gpu) : '');
    }
  }
  await baselineOptions?.engine?.close();
}

/** A first call of `auto`, on a software adapter that claims to be hardware. */
async function withSlowAdapter(inputs, { threads }, wanted) {
  const row = table('`auto` with an adapter slower than the CPU', ['input', '`cpu`, s', '`auto`, s', 'ratio']);
  for (const [label, make, , count] of inputs.filter(([label]) => wanted(`slow adapter: ${label}`))) {
    const diagrams = packed(sample(await make(3 * count), 3 * count));
    const engine = new Engine();
    const slot = engine.slot();
    const describe = slot.describe.bind(slot);
    slot.describe = async () => ({ ...(await describe()), software: false });
    const cpu = await distanceMatrix(diagrams, { threads, backend: 'cpu' });
    const auto = await distanceMatrix(diagrams, { threads, engine });
    await engine.close();
    check(label, auto.values, cpu.values, 0);
    row(label, cpu.stats.seconds, auto.stats.seconds, auto.stats.seconds / cpu.stats.seconds);
  }
}

export async function benchGpu(fullerenes, { seed, cores, wanted }) {
  const { gpu } = await describeDevices();
  if (!gpu) return console.log('\nNo WebGPU adapter: the GPU rows are not measured.');
  const inputs = inputsOf(fullerenes, seed);
  const options = { engine: new Engine(), threads: cores };
  await (gpu.software ? onSoftware : onHardware)(gpu.name, inputs, options, wanted);
  await options.engine.close();
  if (gpu.software) await withSlowAdapter(inputs, options, wanted);
  else if (wanted('ORBIT5K')) await orbit5k(options, seed);
}
