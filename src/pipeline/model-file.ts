// The model file: JSON, with a version and a checksum. Files of every earlier version must go on opening.

import * as v from 'valibot';
import { InputError } from '../core/errors.ts';
import { fieldSchemas, typedArray } from '../core/stored.ts';
import { BAR_COLUMNS } from '../diagram/columns.ts';
import { FILTRATION_KINDS, FILTRATION_SETTINGS, type Filtration } from '../diagram/filtration.ts';
import { kernelSettingsSchema } from '../kernel/schema.ts';
import { KERNELS } from '../kernel/settings.ts';
import { ESTIMATOR_DEFINITIONS } from '../learn/estimator.ts';
import { TERM_KINDS } from '../learn/mixture/terms.ts';
import { MEASURES } from '../learn/scores.ts';
import { SCHEMES } from '../learn/selection/folds.ts';
import type { AnyModel } from './model.ts';
import { PRECOMPUTED_KINDS } from './precomputed.ts';

const FORMAT = 'topokernel-model';
const VERSION = 2;

const floats = typedArray(Float64Array);
const optionalNumber = v.optional(v.number());
const measures = Object.fromEntries(MEASURES.map((name) => [name, optionalNumber]));
const score = {
  rss: optionalNumber,
  ...measures,
  confusion: v.optional(v.array(v.array(v.number()))),
  standardErrors: v.optional(v.object(measures)),
};
const line = { intercept: v.number(), slopes: floats };
const numbers = <Name extends string>(...names: Name[]): Record<Name, v.NumberSchema<undefined>> =>
  Object.fromEntries(names.map((name) => [name, v.number()])) as Record<Name, v.NumberSchema<undefined>>;

const gaussianProcess = v.object({
  weights: floats,
  ...numbers('noise', 'unit'),
  total: v.boolean(),
  outputs: v.array(v.object({ ...line, coefficients: floats })),
});

const term = v.object({
  kind: v.picklist(TERM_KINDS),
  channels: v.array(v.number()),
  width: optionalNumber,
  bandwidth: optionalNumber,
  scale: v.number(),
  shift: optionalNumber,
});

const mixture = v.object({
  model: v.literal('mixture'),
  basis: v.object({
    frames: v.array(v.object(numbers('birth', 'death', 'spread', 'taper', 'floor', 'ceiling'))),
    elements: v.array(v.string()),
    periodic: v.boolean(),
    columns: v.array(v.object(numbers('centre', 'deviation'))),
    terms: v.array(term),
  }),
  process: gaussianProcess,
  factor: floats,
  groups: v.array(v.string()),
  columns: v.array(floats),
  unevenness: v.optional(gaussianProcess),
  widths: floats,
  greatestSpread: v.number(),
});

const estimator = v.variant('model', [
  mixture,
  ...ESTIMATOR_DEFINITIONS.map(({ name, stored }) => v.object({ model: v.literal(name), ...fieldSchemas(stored) })),
]) as v.GenericSchema as v.GenericSchema<unknown, AnyModel['estimator']>;

const validation = v.object({
  scheme: v.picklist([...SCHEMES, 'given']),
  folds: v.number(),
  ...score,
  baselines: v.array(v.object({ name: v.string(), ...score })),
  predictions: floats,
});

// Strict, since a setting that this version does not know would give new items other diagrams.
const filtration = v.strictObject({
  kind: v.picklist(FILTRATION_KINDS),
  ...v.partial(v.object(fieldSchemas(FILTRATION_SETTINGS))).entries,
}) as v.GenericSchema<unknown, Filtration>;

const bars = v.object({
  channel: v.optional(v.string()),
  filtration: v.optional(filtration),
  dimension: v.nullable(v.number()),
  points: floats,
  ...Object.fromEntries(BAR_COLUMNS.map(({ name, Type }) => [name, v.optional(typedArray(Type))])),
});

const modelSchema = v.object({
  targetName: v.optional(v.string()),
  groupName: v.optional(v.string()),
  classes: v.optional(v.array(v.string())),
  balance: v.optional(v.boolean()),
  sharpness: optionalNumber,
  names: v.array(v.string()),
  targets: floats,
  reading: v.optional(v.record(v.string(), v.union([v.string(), v.number(), v.boolean(), v.array(v.string())]))),
  precomputed: v.optional(
    v.object({ kind: v.picklist(PRECOMPUTED_KINDS), named: v.boolean(), greatest: optionalNumber }),
  ),
  filtration: v.optional(filtration),
  recipes: v.optional(
    v.array(v.object({ channel: v.optional(v.string()), filtration, dimensions: v.array(v.number()) })),
  ),
  pointDimension: optionalNumber,
  kernel: v.object({ ...kernelSettingsSchema.entries, kernel: v.picklist([...KERNELS, 'mixture', 'precomputed']) }),
  estimator,
  line: v.optional(v.object(line)),
  elementCounts: v.optional(v.boolean()),
  regularisation: optionalNumber,
  references: v.array(
    v.object({ name: v.string(), bars: v.array(bars), composition: v.optional(v.record(v.string(), v.number())) }),
  ),
  domain: v.object({
    radius: v.number(),
    atoms: v.optional(v.object(numbers('least', 'greatest'))),
    covariates: v.array(v.object({ name: v.string(), least: v.number(), greatest: v.number() })),
    elements: v.optional(v.array(v.object({ symbol: v.string(), greatestShare: v.number() }))),
  }),
  seed: v.number(),
  validation,
  groupValidation: v.optional(validation),
  repeats: optionalNumber,
  families: v.optional(v.boolean()),
  nearTwins: optionalNumber,
});

/** The text of a model file. */
export function modelToJson(model: AnyModel): string {
  const text = canonicalJson(model);
  return `{"format":"${FORMAT}","version":${VERSION},"checksum":"${checksum(text)}","model":${text}}\n`;
}

/** Reads the text of a model file. `fileName` is for messages. */
export function modelFromJson(text: string, fileName = 'the model file'): AnyModel {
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
  if (file.version !== 1 && file.version !== VERSION) throw damaged('it has no valid version');
  const parsed = v.safeParse(modelSchema, file.model, { abortEarly: true });
  if (!parsed.success) throw damaged(`its ${v.getDotPath(parsed.issues[0]) ?? 'model'} is missing or not valid`);
  if (checksum(canonicalJson(file.model)) !== file.checksum) throw damaged('it does not match its checksum');
  return file.version === 1 ? fromVersion1(parsed.output) : parsed.output;
}

/** Version 1 gave the cap of essential superlevel bars in the bars' negated units, and not in the data's own. */
function fromVersion1(model: AnyModel): AnyModel {
  const { filtration, kernel } = model;
  if (!filtration?.superlevel || typeof kernel.essential !== 'number') return model;
  return { ...model, kernel: { ...kernel, essential: 0 - kernel.essential } };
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
