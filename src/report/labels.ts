// Numbers and names, made short enough for a figure.

/** Three significant digits. */
export function brief(value: number): string {
  if (!Number.isFinite(value)) return '∞';
  const size = Math.abs(value);
  return size !== 0 && (size < 1e-4 || size >= 1e6) ? value.toExponential(2) : String(Number(value.toPrecision(3)));
}

/** Cuts out the middle, since names are often numbered at the end. */
export function shorten(text: string, most: number): string {
  const letters = [...text];
  if (letters.length <= most) return text;
  const head = Math.floor((most - 1) / 2);
  return `${letters.slice(0, head).join('')}…${letters.slice(head + 1 - most).join('')}`;
}

/** Shortens names so that they still differ. Those that would not show the part where they first do. */
export function shortenApart(names: readonly string[], most: number): string[] {
  const cut = names.map((name) => shorten(name, most));
  if (new Set(cut).size === names.length) return cut;
  return names.map((name, i) => {
    const twins = names.filter((other, k) => cut[k] === cut[i] && other !== name);
    if (twins.length === 0) return cut[i];
    const letters = [...name];
    const shared = (other: readonly string[]): number => letters.findIndex((letter, at) => letter !== other[at]);
    const start = Math.max(0, Math.max(...twins.map((twin) => shared([...twin]))) - Math.floor(most / 2));
    const rest = letters.slice(start);
    return `${start > 0 ? '…' : ''}${rest.slice(0, most - 2).join('')}${rest.length > most - 2 ? '…' : ''}`;
  });
}

/** About `count` round values in a range, each with a label that has just the digits to tell it from the next. */
export function roundTicks([least, greatest]: readonly number[], count: number): Map<number, string> {
  const size = Math.max(-least, greatest);
  // Float64 has no digits for finer steps.
  const rough = Math.max((greatest - least) / count, size * 1e-14);
  const power = Math.floor(Math.log10(rough));
  const multiple = [1, 2, 5].find((round) => rough <= 1.4 * round * 10 ** power) ?? 10;
  const step = multiple * 10 ** power;
  const lastDigit = power + Number(multiple === 10);
  const isPlain = size >= 1e-3 && (size < 1e6 || (size < 1e12 && step < size / 1e3));
  const ticks = new Map<number, string>();
  for (let k = Math.ceil(least / step - 1e-9); k <= greatest / step + 1e-9; k++) {
    const value = Number(`${k * multiple}e${power}`);
    const label = isPlain ? value.toFixed(Math.max(0, -lastDigit)) : value === 0 ? '0' : value.toExponential();
    ticks.set(value, label.replace('e+', 'e').replaceAll('-', '−'));
  }
  return ticks;
}
