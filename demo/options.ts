// The library's options as the page's form holds them, and back.
import { type FormOption, InputError, type OptionGroup, optionGroups } from 'topokernel';

/** What is typed or ticked, by the option's name. An option at its default is left out. */
export type Values = Readonly<Record<string, string | readonly string[]>>;

const library = optionGroups();
const precomputed: FormOption = {
  type: ['gram', 'distances'],
  help: 'the file is a Gram or distance matrix among the items, for Fit',
};

const foldColumn: FormOption = { type: 'text', help: "a column that gives each item's fold" };
const heading: FormOption = { type: 'text', help: 'any heading of the table, if its header was taken for a row' };

/** The library's options, and those that stand for a way of calling it. */
export const GROUPS: typeof library = {
  ...library,
  reading: { ...library.reading, precomputed },
  table: { ...library.table, heading },
  validation: { ...library.validation, foldColumn },
};

const LABELS: Record<string, string> = {
  input: 'Files hold',
  dimensions: 'Homology',
  essential: 'Infinite bars',
  classify: 'Whole numbers are classes',
  backend: 'Run on',
  targets: 'Target table',
  precomputed: 'Your own matrix',
};

/** The controls that stand outside the groups. */
const OTHER_NAMES = ['target', 'group', 'covariates', 'coverage', ...Object.keys(LABELS)];
const DEFINITIONS: Record<string, FormOption> = Object.assign({}, ...Object.values(GROUPS));

/** The values that decide a comparison, and those that decide a model. */
export const COMPARE_NAMES = [
  'target',
  'group',
  'covariates',
  'classify',
  'validation',
  ...namesIn('diagrams', 'distances', 'kernel'),
];
export const FIT_NAMES = [...COMPARE_NAMES, ...namesIn('model', 'validation')];

export function labelOf(name: string): string {
  return (
    LABELS[name] ?? name[0].toUpperCase() + name.slice(1).replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`)
  );
}

export function namesIn(...groups: OptionGroup[]): string[] {
  return groups.flatMap((group) => Object.keys(GROUPS[group]));
}

export function only(values: Values, names: readonly string[]): Values {
  return Object.fromEntries(Object.entries(values).filter(([name]) => names.includes(name)));
}

/** The options that these values stand for. The library checks their ranges. */
export function optionsOf<Options>(values: Values, names: readonly string[]): Options {
  const entries = Object.entries(only(values, names));
  return Object.fromEntries(entries.map(([name, value]) => [name, parse(name, value)])) as Options;
}

function parse(name: string, value: Values[string]): unknown {
  if (typeof value !== 'string') return value;
  const words = value.split(',').map((word) => word.trim());
  if (name === 'dimensions') return words.map((word) => numberOf(name, word));
  if (name === 'essential')
    return /^(keep|drop)$/.test(value) ? value : numberOf(name, value, 'keep, drop or a number');
  const type = DEFINITIONS[name]?.type;
  if (type === 'number' || type === 'whole') return numberOf(name, value);
  if (type === 'boolean') return value === 'yes';
  return type === 'words' ? words : value;
}

export function numberOf(name: string, text: string, expected = 'a number'): number {
  const value = /^(inf|∞)$/i.test(text) ? Infinity : Number(text || Number.NaN);
  if (Number.isNaN(value)) throw new InputError(`“${labelOf(name)}” must be ${expected}, not "${text}"`);
  return value;
}

/** A message of the library, with each flag of the command line replaced by the page's control. */
export function inPageWords(message: string): string {
  return message.replace(/(?<=^|[\s(])--(no-)?([a-z]+(?:-[a-z]+)*)/g, (flag, negated, words: string) => {
    const camel = words.replace(/-[a-z]/g, (pair) => pair[1].toUpperCase());
    const name = [camel, `${camel}s`].find((own) => Object.hasOwn(DEFINITIONS, own) || OTHER_NAMES.includes(own));
    if (!name) return flag;
    return `“${labelOf(name)}${name === 'header' ? (negated ? ': no' : ': yes') : ''}”`;
  });
}

export function without(values: Values, names: readonly string[]): Values {
  return Object.fromEntries(Object.entries(values).filter(([name]) => !names.includes(name)));
}

/** An empty value unsets the option. */
export function withValue(values: Values, name: string, value: Values[string]): Values {
  return value.length > 0 ? { ...values, [name]: value } : without(values, [name]);
}
