import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Command } from 'commander';
import { InputError } from '../core/errors.ts';
import { pick } from '../core/options.ts';
import { fileFault } from '../io/node/errors.ts';
import { writeOutput } from '../io/node/write.ts';
import { KERNEL_OWN_OPTIONS, type Kernel, type KernelOwnOptions } from '../kernel/settings.ts';
import {
  COMPARE_SCHEMES,
  type CompareOptions,
  type Comparison,
  compare,
  compareDistances,
} from '../pipeline/compare.ts';
import { type ClassComparison, comparisonText, type DistanceComparison } from '../pipeline/comparison-table.ts';
import { choice, group, listValue } from './flags.ts';
import { addKernelFlags } from './kernel-flags.ts';
import {
  addDistanceOptions,
  addTargetOptions,
  diagramOptions,
  type InputFlags,
  inputCommand,
  type TargetFlags,
} from './options.ts';
import { runSession } from './session.ts';
import { joinStoredDistances, loneMatrix, withStoredDistances } from './stored-distances.ts';

interface CompareFlags extends InputFlags, KernelOwnOptions, TargetFlags, Pick<CompareOptions, 'validation'> {
  readonly kernel?: Kernel[];
  readonly distances?: string;
  readonly report?: string;
  readonly figures?: string;
  readonly classify?: boolean;
}

/** The report's figures are the paper's, which show these three. */
const REPORT_KERNELS: Kernel[] = ['gaussian', 'laplacian', 'scale-space'];

export function register(program: Command): void {
  const command = inputCommand(program, 'compare', 'compare kernels by Nadaraya-Watson and Robinson regression')
    .argument('[input...]', 'files or folders of molecules, raw data or diagrams, or one stored distance matrix')
    .option(
      '--kernel <names>',
      'the kernels to compare (default: gaussian,laplacian; a report adds scale-space)',
      listValue,
    )
    .option('--distances <file>', 'a .npy matrix that the distances command wrote for these items')
    .addOption(
      choice(
        '--validation <scheme>',
        'what to leave out (default: group for families of near twins, else plain)',
        COMPARE_SCHEMES,
      ),
    )
    .option('--classify', 'take numeric targets as classes')
    .option('--report <file>', 'write the table and figures as one HTML page')
    .option('--figures <folder>', 'write each figure as an SVG file')
    .action(run);
  addDistanceOptions(addTargetOptions(group(command, 'Kernels:', addKernelFlags)));
}

function run(paths: string[], flags: CompareFlags): Promise<void> {
  return runSession(flags, async (session) => {
    const drawn = flags.report !== undefined || flags.figures !== undefined;
    const options = {
      ...diagramOptions(flags),
      ...pick(flags, ['validation', ...KERNEL_OWN_OPTIONS]),
      ...session.compute,
      kernels: drawn ? [...REPORT_KERNELS, ...(flags.kernel ?? [])] : flags.kernel,
      targetName: flags.target,
      groupName: flags.group,
    };
    const print = (result: DistanceComparison | ClassComparison): Promise<void> =>
      session.finish({ text: comparisonText(result), json: summary(result) });
    const asAsked = (targets: ArrayLike<number> | string[]): ArrayLike<number> | string[] =>
      flags.classify ? Array.from(targets as ArrayLike<unknown>, String) : targets;

    const alone = await loneMatrix(paths, flags.distances);
    if (alone !== undefined) {
      if (drawn) throw new InputError(`a report draws the diagrams; give them, with --distances ${alone}`);
      const { distances, ...columns } = await joinStoredDistances(session, alone);
      return print(await compareDistances(distances, { ...options, ...columns, targets: asAsked(columns.targets) }));
    }
    const { items, targets, ...predictors } = await session.targets(await session.items(paths));
    if (drawn && typeof asAsked(targets)[0] === 'string') {
      throw new InputError('these figures are of a regression; for classes, use fit --report');
    }
    if (flags.figures !== undefined) makeFolder(flags.figures);
    const { inputs, distances } = await withStoredDistances(session, items, [flags.distances ?? []].flat(), flags);
    const columns = { ...predictors, targets: asAsked(targets) as number[] };
    const comparison = await compare(inputs, { ...options, ...columns, distances: distances[0] });
    await print(comparison);
    if (drawn) await draw(comparison, flags);
  });
}

function makeFolder(path: string): void {
  try {
    mkdirSync(path, { recursive: true });
  } catch (error) {
    throw fileFault('write', path, error);
  }
}

async function draw(comparison: Comparison, { report, figures }: CompareFlags): Promise<void> {
  const { reportFigures, reportHtml } = await import('../report/index.ts');
  if (report !== undefined) await writeOutput(report, await reportHtml(comparison));
  if (figures === undefined) return;
  for (const { name, svg } of await reportFigures(comparison)) await writeOutput(join(figures, `${name}.svg`), svg);
}

function summary(result: DistanceComparison | ClassComparison): object {
  if ('classes' in result)
    return { items: result.names.length, ...pick(result, ['classes', 'models', 'baselines', 'notes']) };
  const { names, models, baselines, distances, notes } = result;
  return {
    items: names.length,
    models: models.map(({ kernel, model, bandwidth, rss, looRss, intercepts, slopes }) => ({
      kernel,
      model,
      bandwidth,
      rss,
      looRss,
      ...(model === 'robinson' && { intercepts, slopes }),
    })),
    baselines,
    distances: distances?.stats,
    notes,
  };
}
