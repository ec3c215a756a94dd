// Schemas for what definitions store in JSON. Only code that reads files imports this, and with it valibot.
import * as v from 'valibot';
import type { OptionDefinition, StoredForm } from './options.ts';

const INFINITIES = new Map<unknown, number>([
  ['inf', Infinity],
  ['-inf', -Infinity],
]);

/** A list of numbers, read into a typed array. A schema for each entry would be slow on a million of them. */
export function typedArray<Values>(Type: new (entries: number[]) => Values): v.GenericSchema<unknown, Values> {
  return v.pipe(
    v.custom<(number | string)[]>(
      (input) => Array.isArray(input) && input.every((entry) => typeof entry === 'number' || INFINITIES.has(entry)),
      'Invalid type: Expected a list of numbers',
    ),
    v.transform((entries) => new Type(entries.map((entry) => INFINITIES.get(entry) ?? (entry as number)))),
  );
}

export function formSchema(form: StoredForm): v.GenericSchema {
  if (form === 'floats') return typedArray(Float64Array);
  if (form === 'integers') return typedArray(Int32Array);
  if (typeof form === 'string') return { number: v.number(), string: v.string(), boolean: v.boolean() }[form];
  return Array.isArray(form) ? v.array(formSchema(form[0])) : v.object(fieldSchemas(form));
}

export function fieldSchemas(fields: object): Record<string, v.GenericSchema> {
  return Object.fromEntries(Object.entries(fields).map(([field, form]) => [field, formSchema(form)]));
}

/** Its value is checked when it is used. */
export function optionSchema({ type }: OptionDefinition): v.GenericSchema {
  if (typeof type !== 'string') return v.picklist(type);
  const forms = {
    number: 'number',
    whole: 'number',
    boolean: 'boolean',
    words: ['string'],
    rows: [['number']],
  } as const;
  return formSchema(forms[type]);
}
