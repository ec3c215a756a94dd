// Changes to the files and to how they are read. They happen one at a time, and jobs wait for them.
import type { Mode } from '../messages.ts';
import { namesIn, only, type Values, without } from '../options.ts';
import type { Example } from '../worker/dataset.ts';
import type { Chosen, Sorted } from '../worker/files.ts';
import { session } from './session.ts';
import { type Slot, state, update } from './state.ts';

const EXAMPLE_VALUES: Record<Example, Values> = {
  fullerenes: { target: 'model_strain_eV', group: 'atoms' },
  orbits: { target: 'rate' },
};

/** The options of a diagram that also say what bare numbers in a file are. */
export const RAW_NAMES = ['filtration', 'window'];

let queue: Promise<unknown> = Promise.resolve();
let lastId = 0;

/** Runs `step` after those before it. Resolves to whether it succeeded. */
export function inTurn(step: () => Promise<unknown>): Promise<boolean> {
  update({ isReading: true, error: undefined, status: undefined });
  const turn: Promise<boolean> = queue
    .then(step)
    .then(
      () => true,
      ({ message }: Error) => {
        update({ error: message });
        return false;
      },
    )
    .finally(() => queue === turn && update({ isReading: false }));
  queue = turn;
  return turn;
}

export async function whenRead(): Promise<void> {
  while (state.isReading) await queue;
}

/** Changes a slot and reads it. Files that fail stay chosen, so that a change of options reads them again. */
export async function read(mode: Mode, change: Partial<Slot> = {}): Promise<void> {
  // What was read from other files must not stand beside these.
  const isOther = 'data' in change || 'table' in change;
  update({ [mode]: { ...state[mode], ...change, ...(isOther && { read: undefined }) } });
  const { data, table, values } = state[mode];
  const raw = mode === 'learn' ? only(state.values, RAW_NAMES) : {};
  const result = await session.read(mode, { data, table, values: { ...values, ...raw } });
  const hasColumns = mode === 'learn' && result.faults.length === 0;
  update({ [mode]: { ...state[mode], read: result }, ...(hasColumns && { values: withColumns(result.columns) }) });
}

export function readExample(example: Example): Promise<void> {
  update({ mode: 'learn', values: { ...only(state.values, ['backend', 'coverage']), ...EXAMPLE_VALUES[example] } });
  return read('learn', { data: { id: ++lastId, from: example }, table: undefined, values: {} });
}

/** New data replaces the old, and a new table the old table. Each starts with its own reading options unset. */
export function readFiles(mode: Mode, { data, table }: Sorted): Promise<void> {
  const slot = state[mode];
  const stale = [...(data.length > 0 ? namesIn('reading') : []), ...(table ? namesIn('table') : [])];
  return read(mode, {
    data: data.length > 0 ? { id: ++lastId, from: data } : table ? dataBeside(table, slot) : slot.data,
    table: table ? { id: ++lastId, from: table } : slot.table,
    values: without(slot.values, stale),
  });
}

/** The data that stays when a table is chosen: not an example, and not the table itself, which came in a folder. */
function dataBeside({ file }: Chosen, { data }: Slot): Slot['data'] {
  if (typeof data?.from !== 'object') return undefined;
  const others = data.from.filter((other) => other.file.name !== file.name || other.file.size !== file.size);
  return others.length === data.from.length ? data : others.length > 0 ? { id: ++lastId, from: others } : undefined;
}

/** The values, less the columns that the table lacks. A lone column is the target. */
function withColumns(columns: readonly string[]): Values {
  const has = (column: unknown): boolean => columns.includes(column as string);
  const { target, group, covariates = [], classify, ...others } = state.values;
  const kept = [covariates].flat().filter(has);
  return {
    ...others,
    ...(has(target) ? { target, ...(classify && { classify }) } : columns.length === 1 && { target: columns[0] }),
    ...(has(group) && { group }),
    ...(kept.length > 0 && { covariates: kept }),
  };
}
