import { someOf } from '../core/faults.ts';
import { stemOf, withoutExtension } from './file-names.ts';
import { type Item, numberedName, type WarningOptions, warn } from './item.ts';

export interface ItemFile {
  readonly name: string;
  readonly items: readonly Item[];
  readonly hasTitles?: boolean;
}

/**
 * The items of all files in order, with no name twice. Where names repeat, molecules fall back on their files' names,
 * files' names gain their folders, and what still repeats is numbered. Each renaming is reported.
 */
export function withUniqueNames(files: readonly ItemFile[], options: WarningOptions): Item[] {
  const items = files.flatMap((file) => file.items);
  let names = items.map(({ name }) => name);
  if (new Set(names).size === names.length) return items;
  const repeated = repeatsIn(names);
  const paths = files.flatMap((file) => file.items.map(() => file.name));
  const frameNames = files.flatMap(({ name, items, hasTitles }) =>
    items.map((_, i) => (hasTitles ? numberedName(stemOf(name), i, items.length) : undefined)),
  );
  const withFolder = (name: string, i: number): string => {
    const stem = stemOf(paths[i]);
    const isFromStem = name.startsWith(stem) && /^(-\d+)?$/.test(name.slice(stem.length));
    return isFromStem ? withoutExtension(paths[i]) + name.slice(stem.length) : name;
  };
  for (const rename of [(name: string, i: number): string => frameNames[i] ?? name, withFolder]) {
    const left = repeatsIn(names);
    names = names.map((name, i) => (left.has(name) ? rename(name, i) : name));
  }
  names = numberRepeats(names);
  const changed = names.filter((name, i) => name !== items[i].name);
  warn(options, `several items are called ${someOf([...repeated])}, so some are renamed: ${someOf(changed)}`);
  return items.map((item, i) => (names[i] === item.name ? item : { ...item, name: names[i] }));
}

function repeatsIn(names: readonly string[]): Set<string> {
  const seen = new Set<string>();
  return new Set(names.filter((name) => seen.has(name) || !seen.add(name)));
}

function numberRepeats(names: readonly string[]): string[] {
  const taken = new Set(names);
  const lastNumber = new Map<string, number>();
  return names.map((name) => {
    let number = (lastNumber.get(name) ?? 0) + 1;
    while (number > 1 && taken.has(`${name} (${number})`)) number++;
    lastNumber.set(name, number);
    return number === 1 ? name : `${name} (${number})`;
  });
}
