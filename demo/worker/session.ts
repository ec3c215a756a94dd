import type { ComputeOptions } from 'topokernel';
import { diagramFigure, matchingFigure } from 'topokernel/report';
import type { Notice } from '../messages.ts';
import { type Analysis, analyse, type Settings } from './analysis.ts';
import { type Dataset, type Example, exampleDataset, type Files, filesDataset, findTable } from './dataset.ts';
import { DOWNLOADS, type Download, type DownloadName } from './downloads.ts';
import { Machine, type MachineSummary } from './machine.ts';
import { type Race, race } from './race.ts';
import { type ItemShape, shapeOf } from './shape.ts';
import { type Overview, overviewOf, type Tuned, type Tuning, tune } from './views.ts';

export interface Loaded extends Pick<Dataset, 'title' | 'target' | 'group'> {
  readonly count: number;
  readonly columns: readonly string[];
}

const PROGRESS_INTERVAL_MS = 80;

/** What the page can ask for. The data and the analysis are replaced only by a call that succeeds. */
export class Workbench {
  readonly #notify: (notice: Notice) => void;
  readonly #machine: Promise<Machine> = Machine.open();
  #dataset!: Dataset;
  #analysis!: Analysis;
  #running: AbortController | undefined;

  constructor(notify: (notice: Notice) => void) {
    this.#notify = notify;
  }

  async machine(): Promise<MachineSummary> {
    return (await this.#machine).summary;
  }

  findTable(files: readonly File[]): Promise<number> {
    return findTable(files);
  }

  load(source: Example | Files): Promise<Loaded> {
    return this.#job(async ({ signal, onWarning }) => {
      const dataset = await (typeof source === 'string' ? exampleDataset(source) : filesDataset(source, onWarning));
      signal.throwIfAborted();
      this.#dataset = dataset;
      const { title, items, table, target, group } = dataset;
      const columns = table?.columns.filter((column, index) => column && index !== table.nameColumn) ?? [];
      return { title, count: items.length, columns, target, group };
    });
  }

  run(settings: Settings): Promise<Overview> {
    return this.#job(async (job) => {
      const onPreview = (svg: string): void => {
        if (!job.signal.aborted) this.#notify({ type: 'preview', svg });
      };
      const analysis = await analyse(this.#dataset, settings, await this.#machine, { ...job, onPreview });
      const overview = await overviewOf(analysis);
      job.signal.throwIfAborted();
      this.#analysis = analysis;
      return overview;
    });
  }

  race(): Promise<Race> {
    return this.#job((job) => race(this.#analysis.diagrams, job));
  }

  download(name: DownloadName, tuning: Tuning): Promise<Download> {
    return this.#job(async (job) => {
      const backend = (await this.#machine).entrywiseBackend('auto');
      return DOWNLOADS[name](this.#analysis, tuning, { ...job, backend });
    });
  }

  cancel(): void {
    this.#running?.abort();
  }

  shape(item: number): ItemShape {
    return shapeOf(this.#analysis.items[item], this.#analysis.diagrams[item]);
  }

  diagram(item: number, at: number): string {
    const diagram = this.#analysis.diagrams[item];
    return diagramFigure(diagram, { at, title: `Persistence diagram of ${diagram.name}` });
  }

  matching(row: number, column: number): string {
    return matchingFigure(this.#analysis.diagrams[row], this.#analysis.diagrams[column]);
  }

  tune(tuning: Tuning): Promise<Tuned> {
    return tune(this.#analysis, tuning);
  }

  /** Runs long work in place of any that is running. Its signal also fires when it ends. */
  async #job<Result>(
    work: (job: Required<Omit<ComputeOptions, 'backend' | 'gpu' | 'threads'>>) => Promise<Result>,
  ): Promise<Result> {
    this.cancel();
    const controller = new AbortController();
    this.#running = controller;
    let reported = 0;
    try {
      return await work({
        engine: (await this.#machine).engine,
        signal: controller.signal,
        onWarning: (message) => this.#notify({ type: 'warning', message }),
        onProgress: (progress) => {
          if (performance.now() - reported < PROGRESS_INTERVAL_MS) return;
          reported = performance.now();
          this.#notify({ type: 'progress', progress });
        },
      });
    } finally {
      controller.abort();
    }
  }
}
