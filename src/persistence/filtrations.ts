import { checkAtLeast, InputError } from '../core/errors.ts';
import type { Filtration, FiltrationKind } from '../diagram/filtration.ts';
import { alpha } from './alpha/definition.ts';
import { cubical, sublevel } from './cubical/definition.ts';
import type { FiltrationDefinition } from './definition.ts';
import type { FiltrationSettings } from './options.ts';
import { rips } from './rips/definition.ts';

export const FILTRATIONS: Readonly<Record<FiltrationKind, FiltrationDefinition>> = { alpha, rips, cubical, sublevel };

/** Refuses settings that mean nothing for this kind of filtration. */
export function filtrationOf(kind: FiltrationKind, settings: FiltrationSettings): Filtration {
  const { settings: own, leastThreshold } = FILTRATIONS[kind];
  const refused = Object.keys(settings).find((name) => !['threshold', 'minPersistence', ...own].includes(name));
  if (refused) throw new InputError(`${refused} does not apply to the ${kind} filtration`);
  checkAtLeast('threshold', settings.threshold ?? 0, leastThreshold);
  return { kind, ...settings };
}
