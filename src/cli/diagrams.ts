import type { Command } from 'commander';
import type { Diagram } from '../diagram/diagram.ts';
import { commonFiltration } from '../diagram/select.ts';
import { diagramsToCsv } from '../io/formats/diagram-csv.ts';
import { diagramsToJson } from '../io/formats/diagram-json.ts';
import type { SampleDiagram } from '../persistence/diagrams.ts';
import { type InputFlags, inputCommand, outputFormat } from './options.ts';
import { runSession } from './session.ts';

export function register(program: Command): void {
  inputCommand(program, 'diagrams', 'compute persistence diagrams of molecules, points, distances, images or series')
    .argument('<input...>', 'files or folders of raw data; - is standard input')
    .option('-o, --output <file>', 'a .csv or .json file (default: CSV on standard output)')
    .option('--simplices', 'list the points, from 0, that create and kill each bar')
    .action(run);
}

async function run(paths: string[], flags: InputFlags): Promise<void> {
  const toFile = flags.output !== undefined && flags.output !== '-';
  const format = flags.json && !toFile ? 'json' : outputFormat(flags.output, ['csv', 'json']);
  await runSession({ ...flags, raw: true }, async (session) => {
    const start = performance.now();
    const diagrams: (Diagram & Pick<SampleDiagram, 'subsampleError'>)[] = await session.diagrams(paths);
    const subsampleError = diagrams.reduce((largest, diagram) => Math.max(largest, diagram.subsampleError ?? 0), 0);
    if (flags.subsample !== undefined) {
      session.note(`subsampling moved each diagram by at most ${subsampleError} in bottleneck distance`);
    }
    const summary = {
      diagrams: diagrams.length,
      bars: diagrams.flatMap(({ bars }) => bars).reduce((count, { points }) => count + points.length / 2, 0),
      filtration: commonFiltration(diagrams),
      ...(flags.subsample !== undefined && { subsampleError }),
      seconds: (performance.now() - start) / 1000,
    };
    const content = format === 'json' ? diagramsToJson(diagrams) : diagramsToCsv(diagrams);
    await session.finish({ content, ...(toFile && { json: summary }) });
  });
}
