import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { InputError } from '../../src/core/errors.ts';
import { parseItems } from '../../src/io/index.ts';

export function fixture(name) {
  return readFileSync(new URL(`fixtures/${name}`, import.meta.url));
}

/** Typed arrays as plain lists, for comparing with literals. */
export function plain(value) {
  if (ArrayBuffer.isView(value) || Array.isArray(value)) return Array.from(value, plain);
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, entry]) => [key, plain(entry)]));
}

/** The items of a file. A warning is a failure unless the options listen for it. */
export async function read(name, content, options = {}) {
  return plain(await parseItems(name, content, { onWarning: expect.unreachable, ...options }));
}

export async function readWithWarnings(name, content, options = {}) {
  const warnings = [];
  const items = await read(name, content, { ...options, onWarning: (message) => warnings.push(message) });
  return { items, warnings };
}

/** The message of the InputError that the work must throw, which is one line. */
export async function refusal(work) {
  const error = await Promise.resolve()
    .then(work)
    .then(
      () => undefined,
      (thrown) => thrown,
    );
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).not.toContain('\n');
  return error.message;
}

export function textOfContent(content) {
  return [...content].join('');
}

/** Ways in which editors, systems and spreadsheets save the same comma-separated table. */
export const SAVED_FORMS = {
  'as it is': (text) => text,
  'with a byte-order mark and CRLF': (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`,
  'with carriage returns alone': (text) => text.replaceAll('\n', '\r'),
  'with no last line end': (text) => text.trimEnd(),
  'with tabs': (text) => text.replaceAll(',', '\t'),
  'with semicolons and decimal commas': (text) => text.replaceAll(',', ';').replaceAll('.', ','),
  'with tabs and decimal commas': (text) => text.replaceAll(',', '\t').replaceAll('.', ','),
  'with every cell quoted': (text) => text.replace(/[^,\n]+/g, '"$&"'),
  'with spaces after the commas': (text) => text.replaceAll(',', ', '),
  'with trailing commas': (text) => text.replaceAll('\n', ',\n'),
  'with a title': (text) => `Results of the second run\n\n${text}`,
  'with empty rows': (text) => `\n${text.replace('\n', '\n,,\n\n')},,\n\n`,
  'with a comment': (text) => `# made by a script, twice\n${text}`,
  'with typeset minus signs': (text) => text.replace(/-(?=\d)/g, '−'),
};
