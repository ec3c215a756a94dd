// The scanner of plain lines, against Number() and against the reader of any line.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseItems } from '../../src/index.ts';
import { DataFile } from '../../src/io/file.ts';
import { Cells } from '../../src/io/table/cells.ts';
import { DecimalScanner } from '../../src/io/table/decimal.ts';
import { NumberReader } from '../../src/io/table/numbers.ts';
import { textRows } from '../../src/io/table/text-rows.ts';

const encoder = new TextEncoder();
const check = (arbitrary, holds, numRuns) => fc.assert(fc.property(arbitrary, holds), { seed: 1, numRuns });

function scanned(text) {
  const scanner = new DecimalScanner(encoder.encode(`${text}\n`), false);
  return scanner.scan(0) === text.length ? scanner.value : Number.NaN;
}

test('numbers as programs print them are all scanned, to the float64 that Number() gives', () => {
  const forms = [String, (x) => x.toFixed(6), (x) => x.toExponential(18), (x) => x.toPrecision(17), Math.round];
  const fraction = fc.noBias(fc.bigInt({ min: 10n ** 17n, max: 10n ** 18n })).map((n) => Number(n) / 1e18);
  const holds = ([x, power, sign]) =>
    forms.map((form) => `${form(sign * x * 10 ** power)}`).every((text) => Object.is(scanned(text), Number(text)));
  check(fc.tuple(fraction, fc.integer({ min: -5, max: 8 }), fc.constantFrom(1, -1)), holds, 10_000);
});

test('a number near halfway between two float64s is rounded correctly, or left to Number()', () => {
  let settled = 0;
  const holds = ([mantissa, shift, kept, nudge]) => {
    // The midpoint (2 mantissa + 1) / 2^shift has these decimal digits exactly.
    const exact = `${(2n * mantissa + 1n) * 5n ** BigInt(shift)}`;
    const digits = `${BigInt(exact.slice(0, kept)) + nudge}`;
    const text = `${digits[0]}.${digits.slice(1)}e${exact.length - 1 - shift}`;
    settled += Number(!Number.isNaN(scanned(text)));
    return Number.isNaN(scanned(text)) || scanned(text) === Number(text);
  };
  const mantissa = fc.bigInt({ min: 2n ** 52n, max: 2n ** 53n - 1n });
  const parts = [fc.integer({ min: 1, max: 80 }), fc.integer({ min: 16, max: 50 }), fc.constantFrom(-1n, 0n, 1n)];
  check(fc.noBias(fc.tuple(mantissa, ...parts)), holds, 20_000);
  expect(settled).toBeGreaterThan(3000);
});

test.each([
  '9007199254740993',
  '1e23',
  '1e-23',
  '4.9e-324',
  '1e400',
  '1e99999',
  '-0',
  '-0.0e5',
  '0.00000000000000000001',
])('%s is not misread', (text) => expect([Number.NaN, Number(text)]).toContainEqual(scanned(text)));

const PIECES = [
  ...'0011239..,,;; \t|"#-+eEx\ré\n\n',
  '234',
  '""',
  '"a b"',
  '"1.5"',
  '\r\n',
  '0.123456789012345678',
  'inf',
];

/** All that a visitor of the rows can see, and the verdict on their decimal marks. */
function rowsSeen(text, delimiter, mayScan) {
  const file = new DataFile('t.csv', text);
  const source = textRows(file, delimiter);
  const [cells, numbers] = [new Cells(file, delimiter), new NumberReader('t.csv', delimiter)];
  const attempt = (read) => {
    try {
      return read();
    } catch (error) {
      return error.message;
    }
  };
  const seen = [];
  for (;;) {
    if (!(mayScan && source.scan(cells))) {
      const { done, value } = source.rows.next();
      if (done) return [...seen, attempt(() => numbers.checkMarks())];
      cells.hold(value);
    }
    const texts = cells.texts();
    expect(texts.every((cell, i) => cells.is(i, cell) && !cells.is(i, `${cell}0`))).toBe(true);
    const values = texts.map((_, i) => attempt(() => numbers.readCell(cells, i, 'a cell')));
    const { line, length, held } = cells;
    seen.push({
      line,
      length,
      isBroken: held?.isBroken ?? false,
      values,
      texts: texts.map((cell) => cell.replace(/\r+$/, '')),
    });
  }
}

test.each([',', ';', '\t', ' ', '|'])(
  'any text parted by %j has the same rows whether or not it is scanned',
  (delimiter) => {
    const texts = fc
      .array(fc.constantFrom(...PIECES), { maxLength: 25, size: 'max' })
      .map((pieces) => `${pieces.join('')}\n`);
    check(
      texts,
      (text) => void expect(rowsSeen(text, delimiter, true)).toEqual(rowsSeen(text, delimiter, false)),
      2000,
    );
  },
);

test('scanned and other lines alternate through a file of several pieces, and keep their numbers', async () => {
  const notes = { 1000: '# a note', 50000: '# café', 120000: '', 190000: '# another' };
  const rows = Array.from({ length: 200_000 }, (_, i) => `${i in notes ? `${notes[i]}\n` : ''}${i / 8},${-i / 16}\n`);
  const [{ coordinates }] = await parseItems('p.csv', `x,y\n${rows.join('')}`, { input: 'points' });
  expect(coordinates.length).toBe(400_000);
  expect(coordinates.every((value, i) => value === (i % 2 ? -(i >> 1) / 16 : (i >> 1) / 8))).toBe(true);
  rows[199_000] = '1.5,inf\n';
  await expect(parseItems('p.csv', `x,y\n${rows.join('')}`, { input: 'points' })).rejects.toThrow(
    'line 199006: a value is infinite',
  );
});

test.each(['', '\n\n# the end\n', '\r'])('a wide table that ends in %j has just its own numbers', async (end) => {
  const rows = Array.from({ length: 500 }, (_, row) => Array.from({ length: 60 }, (_, i) => 60 * row + i + 0.5).join());
  const text = `A title\n${rows.join('\n')}\n`;
  const saved = end === '\r' ? text.replaceAll('\n', end) : text + end;
  const [{ shape, values }] = await parseItems('i.csv', saved, { input: 'image' });
  expect([shape, values.buffer.byteLength]).toEqual([[500, 60], 8 * 500 * 60]);
  expect(values.every((value, i) => value === i + 0.5)).toBe(true);
});
