// The record that lies beside a stored matrix, in NAME.npy.json: what .npy has no place for.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import * as v from 'valibot';
import type { Shape } from '../compute/tiles.ts';
import { InputError } from '../core/errors.ts';
import type { Diagram } from '../diagram/diagram.ts';
import { type DistanceSettings, distanceSettings } from '../distance/settings.ts';
import { kernelParametersSchema, kernelSettingsSchema } from '../kernel/schema.ts';
import type { KernelSettings } from '../kernel/settings.ts';
import { locate } from './claim.ts';
import type { MatrixFile } from './matrix-file.ts';

export type MatrixSettings = DistanceSettings | KernelSettings;

/** The items along one side of a matrix. */
export interface RecordedItems {
  readonly names: readonly string[];
  /** A hash of each diagram's selected bars, by which it is known whatever its name or place. */
  readonly digests: readonly string[];
}

/** Everything that decides a matrix. */
export interface Description {
  readonly settings: MatrixSettings;
  /** Whether the settings' dimensions and channels are all that the diagrams had, not a choice. Version 1 did not record it. */
  readonly allDimensions?: boolean;
  /** As `describeFiltration` gives it, where known. */
  readonly filtration?: string;
  readonly rows: RecordedItems;
  /** Absent if the matrix is of the rows against themselves. */
  readonly columns?: RecordedItems;
}

export interface MatrixRecord extends Description {
  readonly version: number;
  /** Ties the record to the .npy file's entries. */
  readonly checksum: string;
}

const FORMAT = 'topokernel-matrix';
const VERSION = 2;

export const settingsSchema = v.union([
  kernelSettingsSchema,
  v.pipe(
    v.object({ ...kernelParametersSchema.entries, kernel: v.optional(v.never()) }),
    v.transform((options) => distanceSettings(options)),
  ),
]);

const sideSchema = v.pipe(
  v.object({ names: v.array(v.string()), digests: v.array(v.string()) }),
  v.check(({ names, digests }) => names.length === digests.length, 'names and digests differ in number'),
);

const recordSchema = v.object({
  format: v.literal(FORMAT),
  version: v.picklist([1, VERSION]),
  checksum: v.string(),
  settings: settingsSchema,
  allDimensions: v.optional(v.boolean()),
  filtration: v.optional(v.string()),
  rows: sideSchema,
  columns: v.optional(sideSchema),
});

export function isKernel(settings: MatrixSettings): settings is KernelSettings {
  return 'kernel' in settings;
}

export function recordPath(matrixPath: string): string {
  return `${matrixPath}.json`;
}

/** Whether a file is, or was meant to be, a record. */
export function isRecordFile(path: string): boolean {
  return readFileSync(path).includes(FORMAT);
}

export function unfinishedFolder(matrixPath: string): string {
  return `${matrixPath}.partial`;
}

/** The record of a matrix whose writer died between renaming the entries and renaming the record, if there is one. */
export function strandedRecord(matrixPath: string): string | undefined {
  const folder = unfinishedFolder(matrixPath);
  return locate(folder, 'entries') ? undefined : locate(folder, 'record.json');
}

/** Since version 2 it covers an entry of every item, as a sample of a large matrix misses most items. */
export function checksumOf(file: MatrixFile, description: Description, version: number = VERSION): string {
  const { rows, columns, symmetric } = shapeOf(description);
  const firstRow = { row: 0, column: 0, rows: Math.min(rows, 1), columns };
  const firstColumn = { row: 0, column: 0, rows, columns: Math.min(columns, 1) };
  return file.checksum(version === 1 ? [] : symmetric ? [firstRow] : [firstRow, firstColumn]);
}

export function shapeOf({ rows, columns }: Description): Shape {
  return { rows: rows.names.length, columns: (columns ?? rows).names.length, symmetric: !columns };
}

export function sideOf(diagrams: readonly Diagram[]): RecordedItems {
  return { names: diagrams.map(({ name }) => name), digests: diagrams.map(digestOf) };
}

/** Stored files hold these, so neither the recipe nor the order in which persistence lists bars may change unnoticed. */
function digestOf({ bars }: Diagram): string {
  const hash = createHash('sha256');
  for (const { points } of bars) hash.update(`${points.length};`).update(points);
  return hash.digest('base64url').slice(0, 16);
}

/** JSON, with infinity as `inf`. */
export function toJson(value: unknown): string {
  return JSON.stringify(value, (_, entry) => (entry === Infinity ? 'inf' : entry));
}

export function recordToJson(record: Omit<MatrixRecord, 'version'>): string {
  return `${toJson({ format: FORMAT, version: VERSION, ...record })}\n`;
}

export function parseRecord(path: string, text: string): MatrixRecord {
  const parsed = v.safeParse(v.pipe(v.string(), v.parseJson(), recordSchema), text);
  if (parsed.success) return migrated(parsed.output);
  const newer = parsed.issues.find((issue) => v.getDotPath(issue) === 'version' && Number(issue.input) > VERSION);
  if (newer) throw new InputError(`${path} has format version ${newer.input}; upgrade topokernel to read it`);
  throw new InputError(`${path} is damaged: its ${v.getDotPath(parsed.issues[0]) ?? 'JSON'} cannot be read`);
}

/** Version 1 gave the cap of superlevel bars in negated values, and not in the data's own. */
function migrated(record: MatrixRecord): MatrixRecord {
  const { version, filtration, settings } = record;
  if (version > 1 || typeof settings.essential !== 'number' || !filtration?.includes('superlevel true')) return record;
  return { ...record, settings: { ...settings, essential: 0 - settings.essential } };
}
