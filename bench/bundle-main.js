// The benchmark as the bundle runs it: sh topokernel-gpu.run [SEED [TEXT]], where TEXT selects rows by their labels.
import { readFileSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { benchGpu } from './gpu.js';

const [seed = 1, only = ''] = process.argv.slice(2);
const cores = availableParallelism();
const inputs = JSON.parse(readFileSync(new URL('../inputs.json', import.meta.url), 'utf8'));
console.log(`${cpus()[0].model}, ${cores} cores, Node ${process.versions.node}, seed ${seed}`);
await benchGpu(inputs, { seed: Number(seed), cores, wanted: (label) => label.includes(only) });
