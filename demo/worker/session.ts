import { modelHtml } from 'topokernel/report';
import type { Made, Mode, Notice, ResultName } from '../messages.ts';
import type { Values } from '../options.ts';
import { analyse } from './comparison.ts';
import type { Source } from './dataset.ts';
import { DOWNLOADS, type DownloadName, type Results } from './downloads.ts';
import { type Chosen, type Sorted, sortFiles } from './files.ts';
import { type Job, withNotes } from './job.ts';
import { Machine, type MachineSummary } from './machine.ts';
import { type Fitted, fitModel, openModel } from './model.ts';
import { picture } from './pictured.ts';
import { type PredictionsView, predictItems, predictionsView } from './predictions.ts';
import { type Race, race } from './race.ts';
import { type Read, Reader } from './reader.ts';
import { type Frame, type Outline, Shape } from './shape.ts';
import { FIGURE, matchingOf, type Overview, overviewOf, type Tuned, type Tuning, tune } from './views.ts';

export interface ModelView {
  readonly html: string;
  readonly classifies: boolean;
}

/** Work in one lane replaces the lane's earlier work, and leaves the others alone. */
type Lane = 'reading' | 'computing' | 'drawing';

const PROGRESS_INTERVAL_MS = 80;

/** What the page can ask for. A result is replaced only by a call that succeeds, and the page then shows it. */
export class Workbench {
  readonly #notify: (notice: Notice) => void;
  readonly #machine: Promise<Machine> = Machine.open();
  readonly #readers: Record<Mode, Reader> = { learn: new Reader(), predict: new Reader() };
  readonly #running = new Map<Lane, AbortController>();
  /** The page asks only about results that it has been sent. */
  #results = {} as Results;
  #shape!: Shape;

  constructor(notify: (notice: Notice) => void) {
    this.#notify = notify;
  }

  async machine(): Promise<MachineSummary> {
    return (await this.#machine).summary;
  }

  sort(files: readonly Chosen[]): Promise<Sorted> {
    return sortFiles(files);
  }

  /** Files to predict are read as the model's own were. */
  async read(mode: Mode, source: Source): Promise<Read> {
    const { reading, precomputed } = (mode === 'predict' && this.#results.model?.model) || {};
    const values = { ...(precomputed && { precomputed: precomputed.kind }), ...source.values };
    return (await this.#job('reading', (job) => this.#readers[mode].read({ ...source, values }, reading, job))).result;
  }

  fit(values: Values): Promise<Made<ModelView>> {
    const { dataset } = this.#readers.learn;
    return this.#make('model', (job, machine) => fitModel(dataset, values, machine, job), modelView);
  }

  open(file: Chosen): Promise<Made<ModelView>> {
    return this.#make('model', () => openModel(file), modelView);
  }

  compare(values: Values): Promise<Made<Overview>> {
    const { dataset } = this.#readers.learn;
    const onPreview = (job: Job, svg: string): void => {
      if (!job.signal.aborted) this.#notify({ type: 'preview', svg });
    };
    return this.#make(
      'comparison',
      (job, machine) => analyse(dataset, values, machine, { ...job, onPreview: (svg) => onPreview(job, svg) }),
      overviewOf,
    );
  }

  predict(values: Values): Promise<Made<PredictionsView>> {
    const { dataset } = this.#readers.predict;
    return this.#make(
      'predictions',
      (job, machine) => predictItems(this.#results.model, dataset, values, machine, job),
      predictionsView,
    );
  }

  async race(): Promise<Race> {
    const { diagrams, distances } = this.#results.comparison;
    return (await this.#job('computing', (job) => race(diagrams, { ...distances.settings, ...job }))).result;
  }

  async download(name: DownloadName, tuning?: Tuning): Promise<Blob> {
    const { result } = await this.#job('computing', async (job) => DOWNLOADS[name](this.#results, tuning, job));
    return new Blob([...result]);
  }

  cancel(lane: Lane): void {
    this.#running.get(lane)?.abort();
  }

  async outline(name: ResultName, item: number, channel?: string): Promise<Outline> {
    const { result } = await this.#job('drawing', (job) => picture(this.#results[name], item, channel, job));
    this.#shape = new Shape(result);
    return this.#shape.outline;
  }

  /** Of the item that was last outlined. */
  frame(value: number, bar?: number): Frame {
    return this.#shape.frame(value, bar);
  }

  matching(row: number, column: number): string {
    return matchingOf(this.#results.comparison, row, column);
  }

  tune(tuning: Tuning): Promise<Tuned> {
    return tune(this.#results.comparison, tuning);
  }

  async #make<Name extends ResultName, View>(
    name: Name,
    work: (job: Job, machine: Machine) => Promise<Results[Name]>,
    viewOf: (result: Results[Name]) => View | Promise<View>,
  ): Promise<Made<View>> {
    const { result, notes } = await this.#job('computing', async (job, machine) => {
      const made = await work(job, machine);
      const view = await viewOf(made);
      job.signal.throwIfAborted();
      this.#results = { ...this.#results, [name]: made };
      return { view, caption: made.caption, names: made.items.map((item) => item.name) };
    });
    return { ...result, notes };
  }

  /** The signal also fires when the work ends. */
  async #job<Result>(
    lane: Lane,
    work: (job: Job, machine: Machine) => Promise<Result>,
  ): Promise<{ result: Result; notes: string[] }> {
    this.cancel(lane);
    const controller = new AbortController();
    this.#running.set(lane, controller);
    let reported = 0;
    const onProgress: Job['onProgress'] = (progress) => {
      if (lane !== 'computing' || performance.now() - reported < PROGRESS_INTERVAL_MS) return;
      reported = performance.now();
      this.#notify({ type: 'progress', progress });
    };
    try {
      const machine = await this.#machine;
      const job = { engine: machine.engine, signal: controller.signal, onProgress };
      return await withNotes(job, ({ onWarning }) => work({ ...job, onWarning: machine.watching(onWarning) }, machine));
    } finally {
      controller.abort();
    }
  }
}

async function modelView({ model }: Fitted): Promise<ModelView> {
  return { html: await modelHtml(model, FIGURE), classifies: model.classes !== undefined };
}
