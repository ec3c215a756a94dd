// What passes through Redis. A job carries its own diagrams, so workers need no files and Redis holds no data set.
// A result goes to a list of its own in binary: as a job's return value it would be JSON, and be copied into
// BullMQ's stream of events, which keeps thousands.

import * as v from 'valibot';
import { version } from '../../../package.json';
import { BACKENDS, type Backend } from '../../compute/context.ts';
import type { PairStats } from '../../compute/pair-stats.ts';
import type { Diagram } from '../../diagram/diagram.ts';
import { packDiagrams } from '../../diagram/packed.ts';
import type { Piece, Solved } from '../piece.ts';
import { settingsSchema } from '../record.ts';

/** Raise it when a message, or the meaning of a setting, changes between releases. */
const PROTOCOL = 2;
export const VERSION = `${version}+${PROTOCOL}`;
/** All our keys start with this, so a worker of another version is never offered a tile. */
export const PREFIX = `topokernel:${VERSION}`;

export interface QueuedPiece extends Piece {
  readonly run: string;
  /** The coordinator's. */
  readonly backend: Backend;
}

const diagramsSchema = v.strictObject({
  names: v.array(v.string()),
  channels: v.array(v.strictObject({ channel: v.optional(v.string()), dimension: v.nullable(v.number()) })),
  offsets: v.array(v.number()),
  points: v.string(),
});

const jobSchema = v.strictObject({
  run: v.string(),
  backend: v.picklist(BACKENDS),
  settings: settingsSchema,
  rows: diagramsSchema,
  columns: v.optional(diagramsSchema),
});

export type JobData = Omit<v.InferInput<typeof jobSchema>, 'settings'> & Pick<Piece, 'settings'>;
type EncodedDiagrams = JobData['rows'];

export function resultsKey(queueName: string, run: string): string {
  return `${PREFIX}:${queueName}:results:${run}`;
}

export function encodeJob({ run, backend, settings, rows, columns }: QueuedPiece): JobData {
  return { run, backend, settings, rows: encodeDiagrams(rows), columns: columns && encodeDiagrams(columns) };
}

/** Declines a job that it does not understand in full, as two builds may differ and have one version number. */
export function decodeJob(data: JobData): QueuedPiece {
  const parsed = v.safeParse(jobSchema, data);
  if (!parsed.success || Object.keys(data.settings).some((name) => !(name in parsed.output.settings))) {
    throw new Error('this worker and the coordinator are different versions of topokernel');
  }
  const { rows, columns, ...rest } = parsed.output;
  return { ...rest, rows: decodeDiagrams(rows), columns: columns && decodeDiagrams(columns) };
}

/** The entries, which so stay aligned, and then JSON. */
export function encodeResult(id: string, { values, stats }: Solved): Buffer {
  const entries = new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
  return Buffer.concat([entries, Buffer.from(`\n${JSON.stringify({ id, stats })}`)]);
}

export function decodeResult(message: Buffer): Solved & { readonly id: string } {
  const end = message.lastIndexOf('\n');
  const { id, stats }: { id: string; stats: PairStats } = JSON.parse(message.toString('utf8', end + 1));
  return { id, stats, values: toFloat64(message.subarray(0, end)) };
}

function encodeDiagrams(diagrams: readonly Diagram[]): EncodedDiagrams {
  const { offsets, points } = packDiagrams(diagrams);
  return {
    names: diagrams.map(({ name }) => name),
    channels: diagrams[0].bars.map(({ channel, dimension }) => ({ channel, dimension })),
    offsets: Array.from(offsets),
    points: Buffer.from(points.buffer).toString('base64'),
  };
}

function decodeDiagrams({ names, channels, offsets, points }: EncodedDiagrams): Diagram[] {
  const all = toFloat64(Buffer.from(points, 'base64'));
  return names.map((name, i) => ({
    name,
    bars: channels.map((channel, layer) => {
      const slot = i * channels.length + layer;
      return { ...channel, points: all.subarray(2 * offsets[slot], 2 * offsets[slot + 1]) };
    }),
  }));
}

/** Copies only if the bytes do not start on a multiple of eight. */
function toFloat64(bytes: Uint8Array): Float64Array {
  const { buffer, byteOffset } = bytes.byteOffset % 8 === 0 ? bytes : new Uint8Array(bytes);
  return new Float64Array(buffer, byteOffset, bytes.length / 8);
}
