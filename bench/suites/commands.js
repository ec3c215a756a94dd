// Every command from start to exit, on generated diagrams. The long row runs only with --only 100,000.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { orbits } from '../../dist/index.js';
import { figure, measure, runCommand, scratch, table } from '../harness.js';

const file = (name) => join(scratch, name);

/** Writes orbits of 30 points as one long table, with their rates as targets, and returns each command's arguments. */
function commandsOn(count, seed) {
  const clouds = orbits({ count, points: 30, seed });
  const rows = ({ name, coordinates }) =>
    Array.from({ length: 30 }, (_, i) => `${name},${coordinates[2 * i]},${coordinates[2 * i + 1]}\n`).join('');
  writeFileSync(file('points.csv'), `orbit,x,y\n${clouds.map(rows).join('')}`);
  writeFileSync(file('rates.csv'), `name,rate\n${clouds.map(({ name, rate }) => `${name},${rate}\n`).join('')}`);
  const diagrams = file('diagrams.csv');
  const study = [diagrams, '--targets', file('rates.csv'), '--target', 'rate'];
  return {
    diagrams: ['diagrams', file('points.csv'), '--split-by', 'orbit', '-o', diagrams],
    distances: ['distances', diagrams, '-o', file(`distances-${count}.npy`)],
    'distances --nearest 5': ['distances', diagrams, '--nearest', '5', '-o', file('nearest.csv')],
    gram: ['gram', diagrams, '--kernel', 'gaussian', '-o', file(`gram-${count}.npy`)],
    compare: ['compare', ...study],
    'compare --report': ['compare', ...study, '--report', file('report.html')],
    fit: ['fit', ...study, '-o', file('model.json')],
    predict: ['predict', file('model.json'), diagrams, '-o', file('predictions.csv')],
  };
}

export default async function commands({ seed, cores, wanted, named }) {
  const time = (counts, names) => {
    const row = table('Commands on orbits of 30 points: seconds, and peak MB', ['command', ...counts.map(figure)]);
    const columns = counts.map((count) => {
      const all = commandsOn(count, seed);
      return names.map((name) => runCommand([...all[name], '--backend', 'cpu'], cores));
    });
    for (const [i, name] of names.entries()) {
      row(name, ...columns.map((runs) => `${figure(runs[i].wallSeconds)} (${figure(runs[i].peakMB)} MB)`));
    }
  };
  if (wanted('start-up')) {
    const row = table('Start-up: the median of 9 runs', ['program', 'seconds']);
    const median = (run) => Array.from({ length: 9 }, () => run().wallSeconds).sort((a, b) => a - b)[4];
    const script = (code) => {
      writeFileSync(file('script.mjs'), code);
      return median(() => measure(process.execPath, [file('script.mjs')], cores));
    };
    row('an empty script', script(''));
    row("import 'topokernel'", script(`import '${new URL('../../dist/index.js', import.meta.url)}';`));
    const all = commandsOn(2, seed);
    for (const name of ['diagrams', 'distances'])
      row(
        `${name}, of two small clouds`,
        median(() => runCommand(all[name], cores)),
      );
  }
  if (wanted('every command')) time([30, 300, 3000], Object.keys(commandsOn(5, seed)));
  if (named('100,000 diagrams')) time([10_000, 100_000], ['diagrams', 'fit', 'predict']);
}
