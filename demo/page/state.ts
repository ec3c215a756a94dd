// The one state from which the whole page is drawn.
import type { Progress } from 'topokernel';
import type { Made, Mode } from '../messages.ts';
import type { Values } from '../options.ts';
import type { Source } from '../worker/dataset.ts';
import type { MachineSummary } from '../worker/machine.ts';
import type { PredictionsView } from '../worker/predictions.ts';
import type { Race } from '../worker/race.ts';
import type { Read } from '../worker/reader.ts';
import type { ModelView } from '../worker/session.ts';
import type { Outline } from '../worker/shape.ts';
import type { Overview, Tuning } from '../worker/views.ts';

/** Some files, the options for reading them, and what came of that. */
export interface Slot extends Source {
  readonly read?: Read;
}

export interface Result<View> extends Made<View> {
  /** Greater for a later result. */
  readonly id: number;
  /** The files and the values that made it. A model that was opened has none. */
  readonly inputs?: Values;
}

export interface State {
  readonly machine?: MachineSummary;
  readonly mode: Mode;
  readonly learn: Slot;
  readonly predict: Slot;
  /** All the options but those for reading. */
  readonly values: Values;

  readonly isReading: boolean;
  readonly job?: { readonly doing: string; readonly progress?: Progress; readonly preview?: string };
  /** How the last job ended. */
  readonly status?: string;
  readonly error?: string;

  readonly model?: Result<ModelView>;
  readonly comparison?: Result<Overview>;
  readonly predictions?: Result<PredictionsView>;

  /** What the user is looking at in the comparison. The cell is a row and a column of the matrix as drawn. */
  readonly cell: readonly [number, number];
  readonly tuning?: Tuning;
  readonly race?: Race;

  /** The item on show, by its name. */
  readonly item?: string;
  readonly channel?: string;
  readonly outline?: Outline;
  /** The filtration value, once the user has chosen one. */
  readonly radius?: number;
  readonly bar?: number;
}

export let state: State = {
  mode: 'learn',
  learn: { values: {} },
  predict: { values: {} },
  values: {},
  isReading: false,
  cell: [0, 0],
};

const watchers: (() => void)[] = [];

export function update(change: Partial<State>): void {
  state = { ...state, ...change };
  for (const watcher of watchers) watcher();
}

/** Calls `draw` now, and whenever one of the selected parts of the state has been replaced. */
export function watch<Parts extends readonly unknown[]>(
  select: (state: State) => readonly [...Parts],
  draw: (...parts: Parts) => void,
): void {
  let drawn: readonly unknown[] | undefined;
  const watcher = (): void => {
    const parts = select(state);
    if (drawn?.every((part, i) => Object.is(part, parts[i]))) return;
    drawn = parts;
    draw(...(parts as Parts));
  };
  watchers.push(watcher);
  watcher();
}

/** As `watch`, for drawing that waits on the worker. Changes during one drawing collapse into one more. */
export function watchSlowly<Parts extends readonly unknown[]>(
  select: (state: State) => readonly [...Parts],
  draw: (...parts: Parts) => Promise<void>,
): void {
  let next: Parts | undefined;
  let running = false;
  watch(select, async (...parts) => {
    next = parts;
    if (running) return;
    running = true;
    while (next) {
      const now = next;
      next = undefined;
      // A new result can overtake a drawing of the old one, whose failure then means nothing.
      await draw(...now).catch(({ message }: Error) => next || update({ error: message }));
    }
    running = false;
  });
}
