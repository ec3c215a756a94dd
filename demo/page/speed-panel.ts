// What this machine offers, and how fast it was.
import { type DistanceStats, devicesUsed } from 'topokernel';
import type { MachineSummary } from '../worker/machine.ts';
import type { Overview } from '../worker/views.ts';
import { byId, count, rounded, textElement } from './dom.ts';
import { session } from './session.ts';
import { runJob } from './status.ts';

const raceButton = byId<HTMLButtonElement>('race');

function rate({ pairs, seconds }: DistanceStats): string {
  return count(pairs / seconds);
}

export function showMachine({ gpu, webgl, cores }: MachineSummary): void {
  const workers = `${cores} CPU worker${cores === 1 ? '' : 's'}`;
  const helper = webgl
    ? `; WebGL2${webgl.software ? ' (software)' : ''} can build point distances and the scale-space kernel`
    : '';
  byId('machine').textContent = gpu
    ? `WebGPU: ${gpu.name}${gpu.software ? ' (software, so Automatic uses the CPU)' : ''} · ${workers}`
    : `This browser has no WebGPU, so distances run on ${workers}${helper}.`;
  const choice = byId<HTMLOptionElement>('gpu-option');
  choice.disabled = !gpu && !webgl;
  if (webgl) choice.text = 'WebGL2 where it can';
  raceButton.hidden = !gpu;
}

export function showSpeed({ stats, webglEntries }: Overview): void {
  const facts = {
    'Computed on': stats.adapter ? devicesUsed(stats) : 'CPU',
    Pairs: `${count(stats.pairs)} in ${rounded(stats.seconds, 2)} s`,
    'Pairs a second': rate(stats),
    'Proved from the GPU': count(stats.provedFromGpu),
    Repaired: count(stats.repaired),
    'Solved on the CPU': count(stats.solvedOnCpu),
    ...(webglEntries > 0 && { 'Entries from WebGL2': count(webglEntries) }),
  };
  byId('speed').replaceChildren(
    ...Object.entries(facts).flatMap(([name, value]) => [textElement('dt', name), textElement('dd', value)]),
  );
  byId('race-result').textContent = '';
}

raceButton.addEventListener('click', () =>
  runJob('Timing', async () => {
    const { gpu, cpu, difference } = await session.race();
    if (devicesUsed(gpu) !== gpu.adapter) {
      byId('race-result').textContent = `No comparison: the GPU's run was computed on ${devicesUsed(gpu)}.`;
      return 'The GPU did not finish its run.';
    }
    const [faster, ratio] =
      gpu.seconds < cpu.seconds ? ['GPU', cpu.seconds / gpu.seconds] : ['CPU', gpu.seconds / cpu.seconds];
    const agreement =
      difference === 0 ? 'The distances are equal.' : `The distances agree to ${difference.toExponential(0)}.`;
    byId('race-result').textContent =
      `On ${count(gpu.pairs)} pairs: GPU ${rate(gpu)} a second, CPU ${rate(cpu)}. The ${faster} is ${rounded(ratio, 2)} times as fast. ${agreement}`;
    return 'Timed both.';
  }),
);
