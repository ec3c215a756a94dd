// Runs the examples in the manual. The words after a fence's language say what to do with the block: `run` runs it,
// `shared` runs it with the public data, `file=NAME` saves it, and `output` holds lines that the block before it
// must print. So does a comment that starts with `→`. Other blocks are only shown.
import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { launch, scratch } from '../batch/support.ts';

export const PAGES = [...readdirSync('.'), ...readdirSync('docs').map((name) => `docs/${name}`)]
  .filter((path) => path.endsWith('.md'))
  .map((path) => ({ path, text: readFileSync(path, 'utf8') }));

export function blocksOf({ text }) {
  return Array.from(text.matchAll(/^```(\w+) (run|shared|output|file=\S+)\n(.*?)^```/gms), (match) => ({
    language: match[1],
    action: match[2],
    code: match[3],
    line: text.slice(0, match.index).split('\n').length,
  }));
}

/** An empty project with the package in `root` installed. */
export function project(root = '.') {
  const path = scratch();
  mkdirSync(path('node_modules/.bin'), { recursive: true });
  symlinkSync(resolve(root), path('node_modules/topokernel'));
  symlinkSync(resolve(root, 'examples'), path('examples'));
  const script = `#!/bin/sh\nexec node '${resolve(root, 'dist/cli.js')}' "$@"\n`;
  writeFileSync(path('node_modules/.bin/topokernel'), script, { mode: 0o755 });
  return path;
}

/** Saves or runs a block in a project, and returns what it printed. */
export async function runBlock(path, page, { language, action, code, line }) {
  const saved = action.startsWith('file=');
  const file = path(saved ? action.slice(5) : `line-${line}.${language === 'js' ? 'mjs' : language}`);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, code);
  if (saved) return '';
  const env = { ...process.env, NO_COLOR: '1', PATH: path('node_modules/.bin') + delimiter + process.env.PATH };
  const [command, ...flags] = { sh: ['bash', '-e', '-o', 'pipefail'], js: ['node'] }[language];
  const { status, stdout, stderr } = await launch(command, [...flags, file], { cwd: path(), env }).exit;
  expect(status, `${page}, line ${line}: ${stderr}`).toBe(0);
  return stdout;
}

/** Spaces do not matter, and `…` stands for the rest of a number or a line. */
function expectPrinted(printed, lines, place) {
  const squeeze = (text) => text.replace(/\s+/g, '');
  for (const line of lines) {
    const pieces = squeeze(line).split('…');
    const pattern = pieces.map((piece) => piece.replace(/[^\w]/g, '\\$&')).join('.*?');
    expect(squeeze(printed), `${place} should print ${line}`).toMatch(new RegExp(pattern));
  }
}

/** Defines a test for each page with examples that does, or does not, need the public data. */
export function testExamples({ shared }) {
  for (const page of PAGES) {
    const blocks = blocksOf(page);
    if (blocks.length === 0 || blocks.some(({ action }) => action === 'shared') !== shared) continue;
    test(`the examples in ${page.path} print what it says`, async () => {
      const path = project();
      let printed = '';
      for (const block of blocks) {
        const isOutput = block.action === 'output';
        if (!isOutput) printed = await runBlock(path, page.path, block);
        const lines = isOutput ? block.code.trimEnd().split('\n') : block.code.match(/(?<=(?:\/\/|#) → ).*/g);
        expectPrinted(printed, lines ?? [], `${page.path}, line ${block.line}`);
      }
    });
  }
}
