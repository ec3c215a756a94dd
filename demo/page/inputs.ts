// What each result depends on, so that one which no longer matches the controls can say so.
import type { ResultName } from '../messages.ts';
import { COMPARE_NAMES, FIT_NAMES, labelOf, only, type Values } from '../options.ts';
import type { State } from './state.ts';

const NAMES: Record<ResultName, readonly string[]> = {
  model: FIT_NAMES,
  comparison: COMPARE_NAMES,
  predictions: ['coverage'],
};

export function inputsOf(state: State, result: ResultName): Values {
  const { data, table, values } = result === 'predictions' ? state.predict : state.learn;
  return {
    data: String(data?.id),
    targets: String(table?.id),
    ...(result === 'predictions' && { model: String(state.model?.id) }),
    ...values,
    ...only(state.values, NAMES[result]),
  };
}

/** The labels of the inputs that have changed since a result was made. With other data, the rest goes unsaid. */
export function changesSince(state: State, result: ResultName): string[] {
  const then = state[result]?.inputs;
  if (!then) return [];
  const now = inputsOf(state, result);
  if (then.data !== now.data) return [labelOf('data')];
  return Object.keys({ ...then, ...now })
    .filter((name) => String(then[name]) !== String(now[name]))
    .map(labelOf);
}
