import { InputError } from '../../core/errors.ts';
import { quote } from '../../core/faults.ts';
import { fold, foldHeading } from '../../core/suggest.ts';
import { FILTRATION_KINDS, FILTRATION_SETTINGS, type Filtration } from '../../diagram/filtration.ts';
import { toNumber } from '../table/numbers.ts';

const SETTINGS = new Map(Object.entries(FILTRATION_SETTINGS).map(([key, type]) => [foldHeading(key), { key, type }]));

/**
 * The filtration that a file records, from the text of its kind and of each setting. One that is not understood is
 * refused, since dropping it would let unlike diagrams be compared.
 */
export function readFiltration(place: string, kindText: string, settings: Iterable<[string, string]>): Filtration {
  const unknown = (what: string): InputError =>
    new InputError(`${place}: ${what} is not known; remove it, or upgrade if a newer topokernel wrote the file`);
  const kind = FILTRATION_KINDS.find((name) => name === fold(kindText));
  if (!kind) throw unknown(`the filtration ${quote(kindText)}`);
  const filtration: Record<string, string | number | boolean> = { kind };
  for (const [heading, text] of settings) {
    const setting = SETTINGS.get(foldHeading(heading));
    if (!setting) throw unknown(`the filtration setting ${quote(heading)}`);
    const value = setting.type === 'string' ? text : setting.type === 'number' ? toNumber(text) : toBoolean(text);
    if (value === undefined || Number.isNaN(value)) {
      throw new InputError(`${place}: the filtration's ${setting.key} is ${quote(text)}, not a ${setting.type}`);
    }
    filtration[setting.key] = value;
  }
  return filtration as unknown as Filtration;
}

export function toBoolean(cell: string): boolean | undefined {
  if (/^\s*(1|1[.,]0+|true)\s*$/i.test(cell)) return true;
  return /^\s*(0|0[.,]0+|false|)\s*$/i.test(cell) ? false : undefined;
}
