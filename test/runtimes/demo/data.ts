import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';

export const BUILT_IN = 'examples/data/fullerenes.xyz.gz';

export const command = (...args) =>
  execFileSync(process.execPath, ['dist/cli.js', ...args, '--backend', 'cpu'], { encoding: 'utf8', stdio: 'pipe' });

export const file = (name, text) => ({ name, mimeType: 'text/plain', buffer: Buffer.from(text) });

/** The first cages, each as plain XYZ with its name as the comment. */
export function builtInCages(count) {
  const frames = gunzipSync(readFileSync(BUILT_IN))
    .toString()
    .split(/^(?=\d+$)/m);
  return frames.slice(0, count).map((frame) => {
    const [name, size, energy] = frame.match(/name=(\S+) atoms=(\S+) model_strain_eV=(\S+)/).slice(1);
    return { name, size, energy, text: frame.replace(/name=.*/, name) };
  });
}

export const targetsOf = (cages) =>
  ['name,size,energy', ...cages.map(({ name, size, energy }) => [name, size, energy])].join('\n');
