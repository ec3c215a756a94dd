// What the comment line of an XYZ frame says.
import { isNumber, toNumber } from '../table/numbers.ts';

const PAIR =
  /\s*("[^"]*"|[^\s="]+)(?:\s*=\s*("[^"\\]*(?:\\.[^"\\]*)*"|'[^']*'|\{[^{}]*\}|\[(?:[^[\]]|\[[^[\]]*\])*\]|\S+))?/y;

/** The comments in which xtb and Open Babel, ORCA, CP2K and CREST give the energy. */
const ENERGY =
  /(?:^|\s)energy:\s*(\S+)|^Coordinates from ORCA-job .*\sE\s+(\S+)$|^i\s*=.*\sE\s*=\s*([^\s,]+)|^(-\d+\.\d{4,})$/i;

export interface XyzComment {
  /** Empty if the comment is not a name. */
  readonly name: string;
  readonly properties?: Record<string, string>;
}

export function parseComment(comment: string): XyzComment {
  const listed = parsePairs(comment);
  const match = ENERGY.exec(comment);
  const energy = match?.slice(1).find(Boolean) ?? '';
  if (!match || !isNumber(energy)) return listed;
  const others = Array.from(comment.matchAll(/\b(\w+):\s*(\S+)/g), ([, key, value]) => [key.toLowerCase(), value]);
  const properties = { ...Object.fromEntries(others), ...listed.properties, energy };
  return { name: listed.properties ? listed.name : comment.slice(0, match.index).trim(), properties };
}

/** A comment is the molecule's name, unless it is a list of `key=value` pairs, which may include a name. */
function parsePairs(comment: string): XyzComment {
  if (!comment.includes('=')) return { name: comment };
  const pairs: [string, string][] = [];
  const words: string[] = [];
  PAIR.lastIndex = 0;
  for (let match = PAIR.exec(comment); match; match = PAIR.exec(comment)) {
    if (match[2] === undefined) words.push(match[1]);
    else pairs.push([unquote(match[1]), unquote(match[2].replace(/[,;]$/, ''))]);
  }
  // Formulas such as CH2=CH2 have the form of a pair, so it takes a number or a word for a key to make a list.
  if (!pairs.some(([key, value]) => isNumber(value) || /^\w[a-z_]{2}|^NAME$/.test(key))) return { name: comment };
  const properties = Object.fromEntries(pairs);
  const isExtended = propertyOf(properties, 'properties') !== undefined;
  return {
    name: propertyOf(properties, 'name')?.trim() ?? (words.length > 0 && !isExtended ? comment : ''),
    properties,
  };
}

function unquote(text: string): string {
  return /^(".*"|'.*')$/.test(text) ? text.slice(1, -1).replace(/\\(["\\])/g, '$1') : text;
}

export function propertyOf(properties: Record<string, string> | undefined, key: string): string | undefined {
  const name = properties && Object.keys(properties).find((name) => name.toLowerCase() === key);
  return name === undefined ? undefined : properties?.[name];
}

/**
 * The vectors along which a frame repeats: all of `Lattice`, unless `pbc` says otherwise. A cell of zeros is no cell.
 * Text is what is wrong.
 */
export function cellOf(properties: Record<string, string> | undefined): Float64Array | string | undefined {
  const wordsOf = (key: string): string[] | undefined =>
    propertyOf(properties, key)?.match(/[^\s,[\]{}]+/g) ?? undefined;
  const lattice = wordsOf('lattice')?.map((word) => toNumber(word));
  const flags = wordsOf('pbc')?.flatMap((word) => (/^[TF]{3}$/i.test(word) ? [...word] : word));
  const repeats = flags?.map((word) => /^\.?[t1]/i.test(word)) ?? [Boolean(lattice)];
  if (!repeats.includes(true) || lattice?.every((entry) => entry === 0)) return undefined;
  if (lattice?.length !== 9 || !lattice.every(Number.isFinite))
    return 'it is periodic, but has no Lattice of 9 numbers';
  if (repeats.length !== 1 && repeats.length !== 3) return 'pbc is not three flags, such as "T T F"';
  // ASE writes zeros for a vector that a slab or wire does not have.
  const isUsed = (k: number): boolean => (repeats[k] ?? true) && lattice.slice(3 * k, 3 * k + 3).some(Boolean);
  const cell = Float64Array.from(lattice.filter((_, i) => isUsed(Math.floor(i / 3))));
  return cell.length > 0 ? cell : undefined;
}
