// Options arrive from JavaScript unchecked, and one that is misspelt must not be ignored.
import { InputError } from './errors.ts';
import { didYouMean } from './suggest.ts';

/** One option of a filtration, a kernel or an estimator. Its flag and its stored form follow from this. */
export interface OptionDefinition {
  /** `words` is a list of them, `rows` is a list of lists of numbers and has no flag, and an array holds choices. */
  readonly type: 'number' | 'whole' | 'boolean' | 'words' | 'rows' | readonly string[];
  /** What the help calls the flag's value. */
  readonly value?: string;
  readonly help: string;
}

export type OptionDefinitions<Options = Record<string, unknown>> = {
  readonly [Name in keyof Options]-?: OptionDefinition;
};

/** Refuses an option that `caller` does not take, and names the nearest that it does. Undefined values pass. */
export function checkOptions(caller: string, options: unknown, known: readonly string[]): void {
  if (options === undefined) return;
  if (typeof options !== 'object' || options === null || Array.isArray(options)) {
    throw new InputError(`the options of ${caller} must be an object`);
  }
  const unknown = givenNames(options).find((name) => !known.includes(name));
  if (unknown === undefined) return;
  const advice = didYouMean(unknown, known) || `; it takes ${[...new Set(known)].join(', ')}`;
  throw new InputError(`${caller} has no option ${JSON.stringify(unknown)}${advice}`);
}

/** The names of the options that have a value. */
export function givenNames(options: object): string[] {
  return Object.entries(options).flatMap(([name, value]) => (value === undefined ? [] : [name]));
}

/** Those of `names` that have a value: what to pass on to a call that takes fewer options. */
export function pick<Options extends object, Name extends string>(
  options: Options,
  names: readonly Name[],
): Pick<Options, Name & keyof Options> {
  const entries = Object.entries(options).filter(
    ([name, value]) => value !== undefined && names.includes(name as Name),
  );
  return Object.fromEntries(entries) as Pick<Options, Name & keyof Options>;
}

/** The layout of a stored value. `floats` and `integers` are typed arrays, and a list holds the form of its entries. */
export type StoredForm =
  | 'number'
  | 'string'
  | 'boolean'
  | 'floats'
  | 'integers'
  | readonly [StoredForm]
  | { readonly [field: string]: StoredForm };

/** `text` is taken as it is typed. */
export type FormOption = Omit<OptionDefinition, 'type'> & { readonly type: OptionDefinition['type'] | 'text' };
