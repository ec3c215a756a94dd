import { closest, distance } from 'fastest-levenshtein';
import { quote } from './faults.ts';

const LONGEST_COMPARED = 200;

/** A form in which letter case, stray spaces and the way that accents are encoded do not matter. */
export function fold(text: string): string {
  return text.normalize('NFKC').trim().replace(/\s+/g, ' ').toLowerCase();
}

/** As `fold`, and `cut_off`, `#Cut Off` and `cutOff` are alike too. */
export function foldHeading(text: string): string {
  return fold(text).replace(/^#|[ _]|(?<=\p{L})[-.](?=\p{L})/gu, '');
}

/** The first two of `names` that differ only in letter case, spacing or stray punctuation, as `ctrl` and `Ctrl.` do. */
export function nearTwins(names: Iterable<string>): [string, string] | undefined {
  const spellings = new Map<string, string>();
  for (const name of names) {
    // Signs and the marks between digits count, so that -1 is not 1, and 1.2 is not 12.
    const key = fold(name).replace(
      /(?<!\d)[ _,;:!?*'"`]|(?<!\d)[-.](?!\d)|(?<=\p{L})[-.]|[-. _,;:!?*'"`](?![.\d-])/gu,
      '',
    );
    const twin = spellings.get(key);
    if (key && twin !== undefined && twin !== name) return [twin, name];
    spellings.set(key, name);
  }
  return undefined;
}

/** `; did you mean "x"?` for the nearest of `choices`, or nothing if none is near. */
export function didYouMean(word: string, choices: readonly string[]): string {
  const typed = fold(word).slice(0, LONGEST_COMPARED);
  const folded = choices.map((choice) => fold(choice).slice(0, LONGEST_COMPARED));
  if (folded.length === 0) return '';
  const nearest = closest(typed, folded);
  const near = distance(typed, nearest) <= Math.ceil(typed.length / 3);
  const index = near ? folded.indexOf(nearest) : folded.findIndex((choice) => typed && choice.includes(typed));
  return index < 0 ? '' : `; did you mean ${quote(choices[index])}?`;
}
