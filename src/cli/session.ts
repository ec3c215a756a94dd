// One run of a command: reading its inputs, computing with progress, and writing its result.
import { existsSync, statSync } from 'node:fs';
import process from 'node:process';
import type { ComputeOptions } from '../compute/context.ts';
import { Engine } from '../compute/engine.ts';
import { InputError } from '../core/errors.ts';
import type { Reading } from '../core/reading.ts';
import type { Diagram } from '../diagram/diagram.ts';
import { describeItems, describeTargets } from '../io/describe.ts';
import type { Item, ItemNotes } from '../io/item.ts';
import { filesAt, readItems, readTable } from '../io/node/read.ts';
import { checkWritable, writeOutput } from '../io/node/write.ts';
import type { Content } from '../io/table/csv.ts';
import { formatNumber } from '../io/table/numbers.ts';
import type { Table } from '../io/table/table.ts';
import { type Joined, joinTargets } from '../io/targets/targets.ts';
import { diagramsOf } from '../pipeline/diagrams.ts';
import { computeOptions } from './compute-options.ts';
import { printMessage, printOutput } from './messages.ts';
import { diagramOptions, type InputFlags, parseOptions, type TargetFlags } from './options.ts';
import { openProgress, type ProgressDisplay } from './progress.ts';

export type SessionFlags = InputFlags &
  Partial<TargetFlags> & { readonly report?: string; readonly explain?: readonly string[] };

/** What a command produces. */
export interface Outcome {
  /** The result, for `--output`; with no such file, for standard output unless `--json` takes it. */
  readonly content?: Content | string;
  /** A summary for people. It goes to standard error when `content` has standard output. */
  readonly text?: string;
  /** What `--json` prints. Typed arrays become lists, and infinity becomes `inf`. */
  readonly json?: unknown;
}

export class Session {
  /** Spread it into the options of every library call. */
  readonly compute: ComputeOptions & { readonly engine: Engine; onWarning(message: string): void };
  readonly #flags: SessionFlags;
  readonly #progress: ProgressDisplay | undefined;
  readonly #stop = new AbortController();
  readonly #outputs: string[];
  readonly #read: string[] = [];

  constructor(flags: SessionFlags, progress: ProgressDisplay | undefined) {
    this.#flags = flags;
    this.#progress = progress;
    this.#outputs = [flags.output, flags.report, ...(flags.explain ?? [])].filter(
      (path): path is string => path !== undefined && path !== '-',
    );
    for (const path of this.#outputs) checkWritable(path);
    this.compute = {
      ...computeOptions(flags),
      engine: new Engine(),
      signal: this.#stop.signal,
      onProgress:
        progress &&
        ((update) => {
          this.tellWhatWasRead();
          progress.update(update);
        }),
      onWarning: (message) => this.note(`warning: ${message}`),
    };
  }

  /** Prints a line on standard error. */
  note(message: string): void {
    this.#progress?.clear();
    printMessage(message);
  }

  /**
   * Makes the first Ctrl-C or SIGTERM abort `compute.signal`, for commands that have something to tidy. Without
   * this a signal ends the process at once, even while this thread is computing.
   */
  stopGracefully(): void {
    const stop = (): void => {
      // Not at once: signal-exit, which some dependencies use, kills the process if it finds no other listener.
      setTimeout(() => process.off('SIGINT', stop).off('SIGTERM', stop));
      this.#stop.abort();
    };
    process.on('SIGINT', stop).on('SIGTERM', stop);
  }

  /** Refuses to read a file that this command would overwrite. */
  protect(paths: readonly string[]): void {
    for (const output of this.#outputs) {
      const identity = identityOf(output);
      const input = identity && paths.find((path) => identityOf(path) === identity);
      if (input) throw new InputError(`cannot write ${output}: it would replace the input ${input}`);
    }
  }

  /** The raw data and diagrams in files and folders. `like` gives reading options for which there is no flag. */
  async items(paths: readonly string[], like?: Reading): Promise<Item[]> {
    const files = paths.flatMap((path) => filesAt(path, this.compute, this.#flags.targets));
    this.protect(files);
    const items = await readItems(files, { ...parseOptions(this.#flags), like, onWarning: this.compute.onWarning });
    this.#read.push(describeItems(items));
    return items;
  }

  /** As `items`, with raw data turned into diagrams. */
  async diagrams(paths: readonly string[]): Promise<Diagram[]> {
    return diagramsOf(await this.items(paths), { ...diagramOptions(this.#flags), ...this.compute });
  }

  /** The table that `--targets` gives, if it does. */
  async table(): Promise<Table | undefined> {
    const { targets, target, nameColumn, namePattern, inOrder } = this.#flags;
    if (targets === undefined) {
      if (nameColumn || namePattern || inOrder)
        throw new InputError('--name-column, --name-pattern and --in-order need --targets');
      return undefined;
    }
    this.protect([targets]);
    return readTable(targets, { target, nameColumn, namePattern, inOrder, onWarning: this.compute.onWarning });
  }

  /** The items' targets, groups and covariates. Use the returned `items`, since `--skip-missing` may drop some. */
  async targets<Named extends { readonly name: string } & ItemNotes>(items: readonly Named[]): Promise<Joined<Named>> {
    const { target, group, covariates, skipMissing } = this.#flags;
    const table = await this.table();
    const joined = joinTargets(items, table, {
      target,
      group,
      covariates,
      skipMissing,
      onWarning: this.compute.onWarning,
    });
    this.#read.push(describeTargets(joined.targets, table, target));
    return joined;
  }

  /** Says what was read, once. This waits for the work to start, so that a refusal before then is the only line. */
  tellWhatWasRead(): void {
    const parts = this.#read.splice(0);
    if (parts.length > 0 && !this.#flags.quiet) this.note(`read ${parts.join('; ')}`);
  }

  async finish({ content, text, json }: Outcome): Promise<void> {
    this.tellWhatWasRead();
    this.#progress?.clear();
    const { output = '-', json: wantsJson } = this.#flags;
    if (content !== undefined && output !== '-') await writeOutput(output, content);
    const printsContent = content !== undefined && output === '-';
    const lines = text === undefined ? '' : `${text.trimEnd()}\n`;
    if (wantsJson && json !== undefined) return printOutput(toJsonText(json));
    if (!printsContent) return printOutput(lines);
    await printOutput(content);
    if (!this.#flags.quiet) process.stderr.write(lines);
  }
}

/** Checks that the outputs can be written, runs `work`, and releases the workers and the GPU. */
export async function runSession(flags: SessionFlags, work: (session: Session) => Promise<void>): Promise<void> {
  const progress = flags.quiet ? undefined : await openProgress();
  const session = new Session(flags, progress);
  try {
    await work(session);
    session.tellWhatWasRead();
  } finally {
    progress?.clear();
    await session.compute.engine.close();
  }
}

function identityOf(path: string): string | undefined {
  const stats = existsSync(path) ? statSync(path, { bigint: true }) : undefined;
  return stats?.isFile() ? `${stats.dev} ${stats.ino}` : undefined;
}

function toJsonText(json: unknown): string {
  const plain = (_key: string, value: unknown): unknown => {
    if (typeof value === 'number' && Math.abs(value) === Infinity) return formatNumber(value);
    return ArrayBuffer.isView(value) ? Array.from(value as Float64Array) : value;
  };
  return `${JSON.stringify(json, plain)}\n`;
}
