import { FILTRATIONS } from './filtrations.ts';
import { memoryLimitOf, type PersistenceOptions, settingsOf } from './options.ts';
import { defaultKind, settingsFor } from './prepare.ts';
import type { Sample } from './sample.ts';

/** H0 to H2, less those that the samples cannot have or that would cost too much. */
export function usefulDimensions(samples: readonly Sample[], options: PersistenceOptions): number[] {
  const settings = settingsOf(options);
  const top = samples.reduce((least, given) => {
    const kind = options.filtration ?? defaultKind(given, settings);
    const definition = FILTRATIONS[kind];
    const sample = definition.prepare(given, settingsFor(given, kind, settings), memoryLimitOf(options));
    return Math.min(least, definition.usefulDimension(sample, settings));
  }, 2);
  return [0, 1, 2].slice(0, Math.max(top, 0) + 1);
}
