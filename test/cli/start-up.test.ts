// One stray import can make every command compile code that it does not use. The remedy may be in vite.config.ts.
import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';

const codeOf = (file) => readFileSync(`dist/${file}`, 'utf8');
/** The build heads each module's code with its path. */
const modulesIn = (file) =>
  Array.from(codeOf(file).matchAll(/^\/\/ ?(?:#region )?(\S+\.m?[jt]s)$/gm), (match) => match[1]);
const chunks = readdirSync('dist').filter((name) => name.endsWith('.js'));
const chunkWith = (module) => chunks.find((file) => modulesIn(file).includes(module));

function loadedWith(file) {
  const files = new Set([file]);
  for (const next of files) {
    for (const [, name] of codeOf(next).matchAll(/^import .*"\.\/(.*)";$/gm)) files.add(name);
  }
  return files;
}

const SOLVER = 'src/distance/matrix.ts';
const FILTRATIONS = 'src/persistence/filtrations.ts';
const MODELS = 'src/learn/estimator.ts';
const READERS = 'src/io/parse.ts';
const COMMANDS = 'src/cli/program.ts';
const REPORT = 'src/report/figure.ts';

test.each([
  ['diagrams', chunkWith('src/cli/diagrams.ts'), READERS, [SOLVER, MODELS, REPORT]],
  ['distances', chunkWith('src/cli/distances.ts'), SOLVER, [FILTRATIONS, MODELS, REPORT, 'src/kernel/gram.ts']],
  ['gram', chunkWith('src/cli/gram.ts'), SOLVER, [FILTRATIONS, MODELS, REPORT]],
  ['a worker', 'worker.js', 'src/compute/task.ts', [SOLVER, FILTRATIONS, MODELS, READERS]],
  ['the library', 'index.js', MODELS, [COMMANDS, REPORT]],
])('%s starts from a few files, without code that it may not need', (_, entry, needed, spared) => {
  const files = [...loadedWith(entry)];
  expect(files).toContain(chunkWith(needed));
  for (const module of spared)
    expect(
      chunks.filter((file) => !files.includes(file)),
      module,
    ).toContain(chunkWith(module));
  expect(files.length).toBeLessThan(15);
});
