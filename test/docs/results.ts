// What an example leaves behind, less whatever depends on the machine.
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { readMatrix } from '../../src/node.ts';
import { runBlock } from '../support/docs.ts';

const SHOWN_LINES = 6;

/** Runs a block, and returns what it printed and a sketch of each file that it wrote. */
export async function resultsOf(path, page, block) {
  const before = new Set(readdirSync(path()));
  const printed = withoutMachine(await runBlock(path, page, block));
  const files = {};
  for (const name of block.action === 'run' ? readdirSync(path()) : []) {
    if (!before.has(name) && !name.startsWith('line-')) files[name] = await sketch(path(name));
  }
  return { printed, files };
}

function withoutMachine(text) {
  return text
    .replace(/^\{\s*(cores|threads|runtime):.*?^\}\n/ms, '')
    .replace(/ in [\d.,]+ (s|min) on [^;\n]*/g, '')
    .replace(/^(disk|memory|time) .*\n/gm, '')
    .replace(/"(seconds|adapter|backend)":[^,]*,/g, '')
    .replace(/^ *(seconds|adapter|backend): .*\n/gm, '');
}

async function sketch(file) {
  if (statSync(file).isDirectory()) return `${readdirSync(file).length} files`;
  if (file.endsWith('.npy')) {
    const { rows, columns, values } = await readMatrix(file);
    return `${rows} × ${columns}, sum ${values.reduce((sum, value) => sum + value)}, from ${values.slice(0, 4).join(' ')}`;
  }
  if (!file.endsWith('.csv')) return 'written';
  const lines = readFileSync(file, 'utf8').trimEnd().split('\n');
  const shown = lines.slice(0, SHOWN_LINES).map((line) => line.split(',').slice(0, 8).join());
  return [`${lines.length} lines`, ...shown].join('\n');
}
