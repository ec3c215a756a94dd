// The model file: JSON, with a version and a checksum. Files of every earlier version must go on opening.
import * as v from 'valibot';
import { InputError } from '../core/errors.ts';
import { FILTRATION_KINDS, FILTRATION_SETTINGS, type Filtration } from '../diagram/filtration.ts';
import { kernelSettingsSchema } from '../kernel/schema.ts';
import { SCHEMES } from '../learn/selection/folds.ts';
import type { Model } from './model.ts';

const FORMAT = 'topokernel-model';
const VERSION = 1;

const INFINITIES = new Map<unknown, number>([
  ['inf', Infinity],
  ['-inf', -Infinity],
]);

// A check of its own, since a schema for each entry is slow on a million of them.
const numbers = v.custom<(number | string)[]>(
  (input) => Array.isArray(input) && input.every((entry) => typeof entry === 'number' || INFINITIES.has(entry)),
  'Invalid type: Expected a list of numbers',
);

function typed<Values>(from: (entries: number[]) => Values): v.GenericSchema<(number | string)[], Values> {
  return v.pipe(
    numbers,
    v.transform((entries) => from(entries.map((entry) => INFINITIES.get(entry) ?? (entry as number)))),
  );
}

const floats = typed((entries) => Float64Array.from(entries));
const optionalNumber = v.optional(v.number());
const effects = v.array(v.object({ name: v.string(), value: v.number(), determined: v.boolean() }));
const score = { rss: optionalNumber, accuracy: optionalNumber };

const estimator = v.variant('model', [
  v.object({ model: v.literal('krein-ridge'), weights: v.array(floats), offsets: v.array(v.number()) }),
  v.object({
    model: v.literal('krein-svm'),
    codes: typed((entries) => Int32Array.from(entries)),
    weights: v.array(floats),
    offsets: v.array(floats),
  }),
  v.object({
    model: v.literal('robinson'),
    intercepts: effects,
    slopes: effects,
    partialTargets: floats,
    ownIntercepts: floats,
  }),
  v.object({ model: v.literal('knn'), neighbours: v.number(), outputs: v.array(floats) }),
  v.object({ model: v.literal('nadaraya-watson'), outputs: v.array(floats) }),
]);

const validation = v.object({
  scheme: v.picklist(SCHEMES),
  folds: v.number(),
  ...score,
  baselines: v.array(v.object({ name: v.string(), ...score })),
  predictions: floats,
});

// Strict, since a setting that this version does not know would give new items other diagrams.
const filtration = v.strictObject({
  kind: v.picklist(FILTRATION_KINDS),
  ...Object.fromEntries(
    Object.entries(FILTRATION_SETTINGS).map(([setting, type]) => [
      setting,
      v.optional({ number: v.number(), string: v.string(), boolean: v.boolean() }[type]),
    ]),
  ),
}) as v.GenericSchema<unknown, Filtration>;

const bars = v.object({
  dimension: v.nullable(v.number()),
  points: floats,
  cutOff: v.optional(typed((entries) => Uint8Array.from(entries))),
});

const modelSchema = v.object({
  targetName: v.optional(v.string()),
  groupName: v.optional(v.string()),
  classes: v.optional(v.array(v.string())),
  names: v.array(v.string()),
  targets: floats,
  filtration: v.optional(filtration),
  pointDimension: optionalNumber,
  kernel: kernelSettingsSchema,
  estimator,
  regularisation: optionalNumber,
  references: v.array(v.object({ name: v.string(), bars: v.array(bars) })),
  domain: v.object({
    radius: v.number(),
    covariates: v.array(v.object({ name: v.string(), least: v.number(), greatest: v.number() })),
  }),
  seed: v.number(),
  validation,
  groupValidation: v.optional(validation),
});

/** The text of a model file. */
export function modelToJson(model: Model): string {
  const text = canonicalJson(model);
  return `{"format":"${FORMAT}","version":${VERSION},"checksum":"${checksum(text)}","model":${text}}\n`;
}

/** Reads the text of a model file. `fileName` is for messages. */
export function modelFromJson(text: string, fileName = 'the model file'): Model {
  const damaged = (cause: string): InputError => new InputError(`${fileName} is damaged: ${cause}`);
  let file: { format?: unknown; version?: unknown; checksum?: unknown; model?: unknown } | null = null;
  try {
    file = JSON.parse(text);
  } catch {
    if (text.includes(FORMAT)) throw damaged('it is cut short, or is no longer valid JSON');
  }
  if (file?.format !== FORMAT) throw new InputError(`${fileName} is not a model that topokernel fit wrote`);
  if (typeof file.version === 'number' && file.version > VERSION) {
    throw new InputError(
      `${fileName} has model format ${file.version}, but this topokernel reads up to ${VERSION}; update topokernel`,
    );
  }
  if (file.version !== VERSION) throw damaged('it has no valid version');
  const parsed = v.safeParse(modelSchema, file.model, { abortEarly: true });
  if (!parsed.success) throw damaged(`its ${v.getDotPath(parsed.issues[0]) ?? 'model'} is missing or not valid`);
  if (checksum(canonicalJson(file.model)) !== file.checksum) throw damaged('it does not match its checksum');
  return parsed.output;
}

/** With sorted keys, so that a file keeps its checksum when a formatter or a database has rewritten it. */
function canonicalJson(model: unknown): string {
  const spelt = (value: number): number | string => (Number.isFinite(value) ? value : value > 0 ? 'inf' : '-inf');
  return JSON.stringify(model, (_key, value: unknown) => {
    if (typeof value === 'number') return spelt(value);
    if (ArrayBuffer.isView(value)) return Array.from(value as Float64Array);
    if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
    return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
  });
}

/** FNV-1a over UTF-16 code units. It is there to notice accidents; Web Crypto is missing from pages on plain HTTP. */
function checksum(text: string): string {
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return (hash >>> 0).toString(16).padStart(8, '0');
}
