// What passes through Redis. A job carries its own diagrams, so workers need no files and Redis holds no data set.
// A result goes to a list of its own in binary: as a job's return value it would be JSON, and be copied into
// BullMQ's stream of events, which keeps thousands.
import * as v from 'valibot';
import { InputError } from '../../core/errors.ts';
import type { Diagram } from '../../diagram/diagram.ts';
import { packDiagrams } from '../../diagram/packed.ts';
import type { Piece, PieceStats, Solved } from '../piece.ts';
import { settingsSchema } from '../record.ts';
import { PREFIX } from './connection.ts';

/** Workers and coordinator must agree on this. Raise it when a message, or the meaning of a setting, changes. */
const PROTOCOL = 1;

const diagramsSchema = v.object({
  names: v.array(v.string()),
  dimensions: v.array(v.nullable(v.number())),
  offsets: v.array(v.number()),
  points: v.string(),
});

const jobSchema = v.object({
  protocol: v.literal(PROTOCOL),
  run: v.string(),
  settings: settingsSchema,
  rows: diagramsSchema,
  columns: v.optional(diagramsSchema),
});

export type JobData = Omit<v.InferInput<typeof jobSchema>, 'settings'> & Pick<Piece, 'settings'>;
type EncodedDiagrams = JobData['rows'];

export function resultsKey(queueName: string, run: string): string {
  return `${PREFIX}:${queueName}:results:${run}`;
}

export function encodeJob(run: string, { settings, rows, columns }: Piece): JobData {
  return { protocol: PROTOCOL, run, settings, rows: encodeDiagrams(rows), columns: columns && encodeDiagrams(columns) };
}

export function decodeJob(data: unknown): Piece & { readonly run: string } {
  const parsed = v.safeParse(jobSchema, data);
  if (!parsed.success) throw new InputError('this worker and the coordinator are different versions of topokernel');
  const { run, settings, rows, columns } = parsed.output;
  return { run, settings, rows: decodeDiagrams(rows), columns: columns && decodeDiagrams(columns) };
}

/** The entries, which so stay aligned, and then JSON. */
export function encodeResult(id: string, { values, stats }: Solved): Buffer {
  const entries = new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
  return Buffer.concat([entries, Buffer.from(`\n${JSON.stringify({ id, stats })}`)]);
}

export function decodeResult(message: Buffer): Solved & { readonly id: string } {
  const end = message.lastIndexOf('\n');
  const { id, stats }: { id: string; stats: PieceStats } = JSON.parse(message.toString('utf8', end + 1));
  return { id, stats, values: toFloat64(message.subarray(0, end)) };
}

function encodeDiagrams(diagrams: readonly Diagram[]): EncodedDiagrams {
  const { offsets, points } = packDiagrams(diagrams);
  return {
    names: diagrams.map(({ name }) => name),
    dimensions: diagrams[0].bars.map(({ dimension }) => dimension),
    offsets: Array.from(offsets),
    points: Buffer.from(points.buffer).toString('base64'),
  };
}

function decodeDiagrams({ names, dimensions, offsets, points }: EncodedDiagrams): Diagram[] {
  const all = toFloat64(Buffer.from(points, 'base64'));
  return names.map((name, i) => ({
    name,
    bars: dimensions.map((dimension, layer) => {
      const slot = i * dimensions.length + layer;
      return { dimension, points: all.subarray(2 * offsets[slot], 2 * offsets[slot + 1]) };
    }),
  }));
}

/** Copies only if the bytes do not start on a multiple of eight. */
function toFloat64(bytes: Uint8Array): Float64Array {
  const { buffer, byteOffset } = bytes.byteOffset % 8 === 0 ? bytes : new Uint8Array(bytes);
  return new Float64Array(buffer, byteOffset, bytes.length / 8);
}
