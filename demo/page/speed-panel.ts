// What this machine offers, and how fast it was.
import { type DistanceStats, devicesUsed } from 'topokernel';
import { count, counted, rounded } from '../words.ts';
import type { MachineSummary } from '../worker/machine.ts';
import type { Race } from '../worker/race.ts';
import { byId, element } from './dom.ts';
import { race } from './jobs.ts';
import { watch } from './state.ts';

const raceButton = byId<HTMLButtonElement>('race');
raceButton.addEventListener('click', race);

function rate({ pairs, seconds }: DistanceStats): string {
  return count(pairs / seconds);
}

function describeMachine({ gpu, webgl, cores, failed }: MachineSummary): string {
  const workers = counted(cores, 'CPU worker');
  if (failed) return `The GPU has failed, so work runs on ${workers} until the page is reloaded.`;
  if (gpu) return `WebGPU: ${gpu.name}${gpu.software ? ' (software, so Automatic uses the CPU)' : ''} · ${workers}`;
  const helper =
    webgl && `; WebGL2${webgl.software ? ' (software)' : ''} can build point distances and the scale-space kernel`;
  return `This browser has no WebGPU, so distances run on ${workers}${helper ?? ''}.`;
}

function describeRace({ gpu, cpu, difference }: Race): string {
  if (devicesUsed(gpu) !== gpu.adapter) return `No comparison: the GPU's run was computed on ${devicesUsed(gpu)}.`;
  const [faster, ratio] =
    gpu.seconds < cpu.seconds ? ['GPU', cpu.seconds / gpu.seconds] : ['CPU', gpu.seconds / cpu.seconds];
  const agreement =
    difference === 0 ? 'The distances are equal.' : `The distances agree to ${difference.toExponential(0)}.`;
  return `On ${counted(gpu.pairs, 'pair')}: GPU ${rate(gpu)} a second, CPU ${rate(cpu)}. The ${faster} is ${rounded(ratio, 2)} times as fast. ${agreement}`;
}

watch(
  ({ machine }) => [machine],
  (machine) => {
    if (!machine) return;
    byId('machine').textContent = describeMachine(machine);
    const choice = byId<HTMLOptionElement>('gpu-option');
    choice.disabled = machine.failed || (!machine.gpu && !machine.webgl);
    if (machine.webgl) choice.text = 'WebGL2 where it can';
    raceButton.hidden = machine.failed || !machine.gpu;
  },
);

watch(
  ({ comparison }) => [comparison?.view],
  (view) => {
    if (!view) return;
    const { stats, webglEntries } = view;
    const facts = {
      'Computed on': devicesUsed(stats),
      Pairs: `${count(stats.pairs)} in ${rounded(stats.seconds, 2)} s`,
      'Pairs a second': rate(stats),
      ...(stats.adapter && {
        "GPU's matching proved optimal": count(stats.provedFromGpu),
        "GPU's matching improved by the CPU": count(stats.repaired),
        'Solved by the CPU alone': count(stats.solvedOnCpu),
      }),
      ...(webglEntries > 0 && { 'Entries from WebGL2': count(webglEntries) }),
    };
    byId('speed').replaceChildren(
      ...Object.entries(facts).flatMap(([name, value]) => [element('dt', {}, name), element('dd', {}, value)]),
    );
  },
);

watch(
  (state) => [state.race],
  (timed) => byId('race-result').replaceChildren(timed ? describeRace(timed) : ''),
);
