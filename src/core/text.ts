// Numbers, lists and tables as people read them.

/** Five significant digits, with an exponent only where digits alone would be long. */
export function formatScore(value: number, digits = 5): string {
  const size = Math.abs(value);
  if (size !== 0 && (size < 1e-4 || size >= 1e9)) return value.toExponential(Math.min(digits, 3) - 1);
  return size >= 10 ** digits ? value.toFixed(0) : value.toPrecision(size === 0 ? 1 : digits);
}

export function listOf(words: readonly string[], most = 12): string {
  const shown = words.length > most ? [...words.slice(0, most - 1), `${words.length - most + 1} more`] : words;
  return shown.length > 1 ? `${shown.slice(0, -1).join(', ')} and ${shown.at(-1)}` : shown.join('');
}

/** Aligns the first `textColumns` to the left, and the rest to the right. */
export function alignTable(rows: readonly (readonly string[])[], textColumns: number): string {
  const widths = rows[0].map((_, c) => Math.max(...rows.map((row) => row[c].length)));
  const align = (cell: string, c: number): string =>
    c < textColumns ? cell.padEnd(widths[c]) : cell.padStart(widths[c]);
  return rows.map((row) => row.map(align).join('  ').trimEnd()).join('\n');
}

export function wrap(paragraph: string): string {
  return paragraph.replace(/(.{1,99}|\S+)(?: +|$)/g, '$1\n').trimEnd();
}
