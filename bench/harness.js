// What the benchmark suites share. Each contestant runs in a process of its own, on the same cores.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));

/** Deleted when the benchmark ends. */
export const scratch = mkdtempSync(join(tmpdir(), 'topokernel-bench-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

export function sharedPath(...parts) {
  const folder = process.env.TOPOKERNEL_SHARED;
  if (!folder) throw new Error('Set TOPOKERNEL_SHARED to the folder that holds data/ and reference/.');
  return join(folder, ...parts);
}

/** The cores that this process may use, which in a container or a Slurm job need not start at 0. */
const allowedCores = /^Cpus_allowed_list:\s*(.*)$/m
  .exec(readFileSync('/proc/self/status', 'utf8'))[1]
  .split(',')
  .flatMap((range) => {
    const [first, last = first] = range.split('-').map(Number);
    return Array.from({ length: last - first + 1 }, (_, i) => first + i);
  });

/** Runs a program on the first `cores` cores. Returns its wall time, peak memory and standard output. */
export function measure(command, args, cores) {
  const usage = join(scratch, 'usage');
  const threads = String(cores);
  // Two of these select an older OpenBLAS kernel, which slows the peers. The third has Node parse certificates at start.
  const { OPENBLAS_CORETYPE: _type, OPENBLAS_L2_SIZE: _size, NODE_EXTRA_CA_CERTS: _certificates, ...env } = process.env;
  const start = performance.now();
  const run = spawnSync(
    '/usr/bin/time',
    ['-o', usage, '-f', '%M', 'taskset', '-c', allowedCores.slice(0, cores).join(), command, ...args],
    {
      encoding: 'utf8',
      maxBuffer: 2 ** 30,
      env: { ...env, OMP_NUM_THREADS: threads, OPENBLAS_NUM_THREADS: threads },
    },
  );
  const wallSeconds = (performance.now() - start) / 1000;
  if (run.status !== 0) throw new Error(`${command} ${args[0]} failed: ${run.error?.message ?? run.stderr}`);
  return { wallSeconds, peakMB: Number(readFileSync(usage, 'utf8')) / 1024, stdout: run.stdout };
}

/**
 * Runs a script under bench/, Python or JavaScript. Its one argument is a file that holds `request` as JSON, and its
 * last line of output is a JSON reply, returned with `wallSeconds` and `peakMB` added.
 */
export function runScript(script, request, cores) {
  const file = join(scratch, 'request.json');
  writeFileSync(file, JSON.stringify(request));
  const interpreter = script.endsWith('.py') ? (process.env.TOPOKERNEL_PYTHON ?? 'python3') : process.execPath;
  const { stdout, ...usage } = measure(interpreter, [join(root, 'bench', script), file], cores);
  return { ...usage, ...JSON.parse(stdout.trim().split('\n').at(-1)) };
}

/** Runs the command line, as `measure` does. */
export function runCommand(args, cores) {
  return measure(process.execPath, [join(root, 'dist/cli.js'), ...args], cores);
}

/** Three significant digits, with thousands separators. */
export function figure(value) {
  return value.toLocaleString('en-US', { maximumSignificantDigits: 3 });
}

/** Prints the head of a Markdown table, and returns a function that prints a row. */
export function table(title, columns) {
  const printRow = (...cells) =>
    console.log(`| ${cells.map((cell) => (typeof cell === 'number' ? figure(cell) : (cell ?? ''))).join(' | ')} |`);
  console.log(`\n### ${title}\n`);
  printRow(...columns);
  printRow(...columns.map(() => '---'));
  return printRow;
}
