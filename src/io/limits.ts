import { InputError } from '../core/errors.ts';

/** Node reads no larger file in one piece. */
export const MAX_FILE_BYTES = 2_000_000_000;
/** A pipe shows its size only once it is held in memory. */
export const MAX_PIPE_BYTES = 500_000_000;
/** JSON is parsed whole, into objects that take several times its size. */
export const MAX_JSON_BYTES = 300_000_000;
export const MAX_JSON_DEPTH = 32;
export const MAX_LINE_BYTES = 64_000_000;
export const MAX_LINES = 100_000_000;
export const MAX_ARRAY_ENTRIES = 250_000_000;
export const MAX_ITEMS = 2_000_000;
export const MAX_BARS = 20_000_000;
export const MAX_COMMENT_CHARACTERS = 1_000_000;
export const MAX_COMMENT_KEYS = 1000;
export const MAX_POINTS = 10_000_000;
export const MAX_HOMOLOGY_DIMENSION = 100;

/** Any gzip or zip file may unpack to this, as a sparse image does. */
export const ALWAYS_UNPACKED_BYTES = 64_000_000;
/** Real data packs 2 to 20 times, and a gzip bomb 1,000 times. */
const MAX_PACKING_RATIO = 50;

export function checkUnpackedSize(fileName: string, size: number, packedSize: number): void {
  const limit = Math.min(MAX_FILE_BYTES, Math.max(ALWAYS_UNPACKED_BYTES, MAX_PACKING_RATIO * packedSize));
  if (size <= limit) return;
  const allowed = `${Math.round(limit / 1e6)} MB, the limit for a packed file of its size`;
  throw new InputError(`${fileName}: it unpacks to more than ${allowed}; store it unpacked if it is real data`);
}

/** Refuses a `count` of `things` above `limit`. */
export function checkLimit(place: string, count: number, limit: number, things: string): void {
  if (count <= limit) return;
  throw new InputError(`${place}: ${withCommas(count)} ${things} is above the limit of ${withCommas(limit)}`);
}

/** Not by `toLocaleString`, whose first call takes 10 ms to load the locale. */
export function withCommas(count: number): string {
  return String(count).replace(/(?<!\.\d*)\B(?=(\d{3})+(?!\d))/g, ',');
}
