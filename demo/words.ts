// Numbers as the page writes them.

export function count(value: number): string {
  return Math.round(value).toLocaleString('en-US');
}

/** Such as `1 item` and `2,000 items`. */
export function counted(value: number, noun: string): string {
  return `${count(value)} ${noun}${value === 1 ? '' : 's'}`;
}

export function rounded(value: number, digits = 3): string {
  const tiny = value !== 0 && Math.abs(value) < 1e-4;
  return tiny ? value.toExponential(digits - 1) : value.toLocaleString('en-US', { maximumSignificantDigits: digits });
}
