import { InputError } from '../../core/errors.ts';
import { faultAt } from '../../core/faults.ts';
import { checkLimit, MAX_JSON_BYTES, MAX_JSON_DEPTH } from '../limits.ts';
import type { TextFile } from '../text.ts';

const STRING_OR_CONSTANT = /"[^"\\]*(?:\\.[^"\\]*)*"?|(-?Infinity|NaN)/g;

/** Parses JSON. The bare `Infinity`, `-Infinity` and `NaN` that Python writes come back as strings. */
export function parseJson(file: TextFile): unknown {
  checkLimit(file.name, file.size, MAX_JSON_BYTES, 'bytes of JSON');
  const given = file.whole();
  checkDepth(file, given);
  const text = /Infinity|NaN/.test(given)
    ? given.replace(STRING_OR_CONSTANT, (match, constant) => (constant ? `"${match}"` : match))
    : given;
  try {
    return JSON.parse(text);
  } catch (error) {
    const { message } = error as Error;
    const cause = `this is not valid JSON (${message.replace(/\s+/g, ' ').replace(/ in JSON at .*/, '')})`;
    const position = /position (\d+)/.exec(message)?.[1];
    if (position === undefined) throw new InputError(`${file.name}: ${cause}`);
    throw faultAt(file, lineAt(text, Number(position)), cause);
  }
}

function lineAt(text: string, position: number): number {
  let line = 1;
  for (let end = text.indexOf('\n'); end >= 0 && end < position; end = text.indexOf('\n', end + 1)) line++;
  return line;
}

function checkDepth(file: TextFile, text: string): void {
  let depth = 0;
  let inString = false;
  for (let i = 0; i < text.length; i++) {
    const character = text[i];
    if (character === '"') inString = !inString;
    else if (inString) i += character === '\\' ? 1 : 0;
    else if (character === ']' || character === '}') depth--;
    else if ((character === '[' || character === '{') && ++depth > MAX_JSON_DEPTH) {
      throw faultAt(file, lineAt(text, i), `the JSON is nested deeper than the limit of ${MAX_JSON_DEPTH} levels`);
    }
  }
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
