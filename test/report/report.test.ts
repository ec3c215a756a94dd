import { crc32, inflateSync } from 'node:zlib';
import { parseHTML } from 'linkedom';
import { describe, expect, test } from 'vitest';
import { compare, comparisonTable, completeLinkage } from '../../src/index.ts';
import {
  dendrogramFigure,
  diagramFigure,
  fitFigure,
  matchingFigure,
  matrixFigure,
  reportFigures,
  reportHtml,
} from '../../src/report/index.ts';

const diagramOf = (name, ...bars) => ({ name, bars: [{ dimension: 1, points: Float64Array.from(bars.flat()) }] });
const items = Array.from({ length: 12 }, (_, i) => diagramOf(`item ${i}`, [0, 1 + i / 4], [1, 2 + (i % 3)]));
const targets = items.map((_, i) => i + (i % 2));
const parse = (text) => parseHTML(text).document;
const placeOf = (mark) =>
  mark
    .getAttribute('transform')
    .match(/-?[\d.]+/g)
    .map(Number);
const matrixOf = (rows) => ({ rows: rows.length, columns: rows.length, values: Float64Array.from(rows.flat()) });

/** The palette indices of a figure's heat map, with the PNG's checksums checked on the way. */
function cellsOf(svg) {
  const png = Buffer.from(parse(svg).querySelector('.cells image').getAttribute('href').split(',')[1], 'base64');
  const chunks = {};
  for (let at = 8; at < png.length; at += 12 + png.readUInt32BE(at)) {
    const body = png.subarray(at + 4, at + 8 + png.readUInt32BE(at));
    expect(png.readUInt32BE(at + 4 + body.length)).toBe(crc32(body));
    chunks[body.toString('ascii', 0, 4)] = body.subarray(4);
  }
  const side = chunks.IHDR.readUInt32BE(0);
  const bytes = inflateSync(chunks.IDAT);
  return Array.from({ length: side }, (_, y) => [...bytes.subarray(y * (side + 1) + 1, (y + 1) * (side + 1))]);
}

describe('the report', () => {
  test("has the table and the paper's figures, and refers to nothing outside itself", async () => {
    const kernels = ['gaussian', 'laplacian', 'scale-space'];
    const comparison = await compare(items, { targets, kernels, groups: items.map((_, i) => i % 3) });
    const figures = await reportFigures(comparison);
    expect(figures.map(({ name }) => name)).toEqual(
      expect.arrayContaining([
        ...kernels.flatMap((kernel) => [
          `fit-${kernel}-nadaraya-watson`,
          `fit-${kernel}-robinson`,
          `bandwidth-${kernel}`,
        ]),
        ...['matrix-gaussian', 'matrix-laplacian', 'dendrogram', 'scaling', 'targets', 'diagram-3'],
      ]),
    );
    const page = parse(await reportHtml(comparison));
    expect(page.querySelectorAll(':not(.narrow) > svg')).toHaveLength(figures.length);
    const rows = page.querySelectorAll('tbody tr').map((row) => row.children.map((cell) => cell.textContent));
    expect(rows).toEqual(comparisonTable(comparison).rows);
    expect(page.querySelectorAll('script, link, [src], [href]:not([href^="data:"])')).toHaveLength(0);
  });

  test("keeps users' text as text", async () => {
    const text = '"></title><img src=x>&lt;';
    const named = items.map((item, i) => ({ ...item, name: `${text}${i}` }));
    const options = { targets, targetName: text, groupName: text, groups: items.map((_, i) => `${text}${i % 2}`) };
    const html = await reportHtml(await compare(named, options));
    expect(html).not.toContain('<img');
    expect(parse(html).querySelector('h1').textContent).toBe(`Kernel regression of ${text}`);
  });

  test.each([
    ['two items', items.slice(0, 2), [1, 2]],
    ['equal targets', items, targets.map(() => 5)],
    ['equal diagrams', items.map(({ name }) => diagramOf(name, [0, 1])), targets],
    ['empty diagrams', items.map((item, i) => (i === 1 ? item : diagramOf(item.name))), targets],
    [
      'infinite distances',
      items.map(({ name }, i) => diagramOf(name, [0, 1 + i], [i, i % 2 ? Infinity : 20])),
      targets,
    ],
    ['tiny values', items.map(({ name }, i) => diagramOf(name, [0, (1 + i) * 1e-20])), targets.map((y) => y * 1e-30)],
  ])('can be drawn for %s', async (_, diagrams, values) => {
    for (const groups of [undefined, diagrams.map(() => 'all')]) {
      for (const { name, svg } of await reportFigures(await compare(diagrams, { targets: values, groups }))) {
        expect(svg.replace(/href="[^"]*"/g, ''), name).not.toMatch(/NaN|Infinity|undefined/);
      }
    }
  });
});

describe('figures', () => {
  test('observed against fitted has the left-out fit across and the target up', () => {
    const observations = { names: ['a', 'b', 'c'], targets: Float64Array.of(0, 1, 4) };
    const fit = { kernel: 'gaussian', model: 'robinson', looFitted: Float64Array.of(0, 4, 2) };
    const [a, b, c] = parse(fitFigure(observations, fit)).querySelectorAll('path:has(title)').map(placeOf);
    expect((c[0] - a[0]) / (b[0] - a[0])).toBeCloseTo(1 / 2, 3);
    expect((a[1] - b[1]) / (a[1] - c[1])).toBeCloseTo(1 / 4, 3);
  });

  test('of 100,000 items, a scatter keeps the outlier and drops the dots that are hidden', () => {
    const values = Float64Array.from({ length: 100_000 }, (_, i) => (i === 777 ? 50 : Math.sin(i)));
    const names = Array.from(values, (_, i) => `n${i}`);
    const svg = fitFigure({ names, targets: values }, { kernel: 'gaussian', model: 'robinson', looFitted: values });
    expect(svg).toContain('>n777<');
    expect(svg.length).toBeLessThan(20_000);
  });

  test("a matrix is shaded in proportion, in the dendrogram's order", async () => {
    const distances = matrixOf([
      [0, 11, 1],
      [11, 0, 10],
      [1, 10, 0],
    ]);
    const dendrogram = completeLinkage(distances);
    expect(dendrogram.order).toEqual([1, 0, 2]);
    expect(cellsOf(await matrixFigure(distances, { dendrogram }))).toEqual([
      [0, 253, 230],
      [253, 0, 23],
      [230, 23, 0],
    ]);
    const kernel = { kernel: 'gaussian', bandwidth: 121 };
    expect(cellsOf(await matrixFigure(distances, { kernel }))[0][1]).toBe(Math.round(253 / Math.SQRT2));
  });

  test('a narrow kernel still shows, and every cell brightens as the bandwidth widens', async () => {
    const distances = matrixOf([
      [0, 10, 99],
      [10, 0, 99],
      [99, 99, 0],
    ]);
    const shades = [];
    for (let bandwidth = 0.5; bandwidth < 1000; bandwidth *= 1.5) {
      shades.push(cellsOf(await matrixFigure(distances, { kernel: { kernel: 'laplacian', bandwidth } }))[0]);
    }
    expect(shades[0]).toEqual([1, 21, 199].map((depth) => Math.round(253 / Math.sqrt(depth))));
    for (const column of [1, 2]) {
      const series = shades.map((row) => row[column]);
      expect(series).toEqual(series.toSorted((a, b) => a - b));
    }
  });

  test.each([
    [-1524.11, -1523.93],
    [1e6, 1e6 + 0.4],
    [999_990, 1_000_020],
    [-3e9, 8e9],
    [1e-9, 1.00004e-9],
    [0, 1],
  ])('the labels of an axis from %d to %d are true, apart and inside the figure', (least, greatest) => {
    const values = Float64Array.of(least, greatest);
    const fit = { kernel: 'gaussian', model: 'robinson', looFitted: values };
    const svg = parse(fitFigure({ names: ['a', 'b'], targets: values }, fit));
    const [left, right] = svg.querySelectorAll('path:has(title)').map(placeOf);
    const [across, up] = ['x', 'y'].map((axis) => svg.querySelectorAll(`[aria-label="${axis}-axis tick label"] text`));
    const widthOf = (label) => 6.5 * label.textContent.length;
    expect(across.length).toBeGreaterThan(1);
    for (const [i, label] of across.entries()) {
      const [x] = placeOf(label);
      const value = Number(label.textContent.replaceAll('−', '-'));
      expect((value - least) / (greatest - least)).toBeCloseTo((x - left[0]) / (right[0] - left[0]), 2);
      expect(x + widthOf(label) / 2).toBeLessThanOrEqual(360);
      if (i > 0) expect(x - placeOf(across[i - 1])[0]).toBeGreaterThan(widthOf(label));
    }
    // The axis's title takes the first 14 pixels, and its ticks 9.
    for (const label of up) expect(placeOf(label)[0] - 9 - widthOf(label)).toBeGreaterThan(14);
  });

  test.each([
    ['end', (i) => `${'conformer_of_a_long_named_molecule_'.repeat(2)}${i}`],
    ['middle', (i) => `${'a'.repeat(40)}${i}${'b'.repeat(40)}`],
  ])('long names that differ only in the %s are told apart, in a legend and under a dendrogram', (_, nameOf) => {
    const names = [1, 2].map(nameOf);
    const dendrogram = completeLinkage(
      matrixOf([
        [0, 1],
        [1, 0],
      ]),
    );
    for (const svg of [
      matchingFigure(...names.map((name) => diagramOf(name, [0, 1]))),
      dendrogramFigure(dendrogram, { names }),
    ]) {
      const labels = parse(svg)
        .querySelectorAll('text')
        .map((text) => text.textContent);
      expect(new Set(labels.filter((label) => label.includes('…'))).size).toBe(2);
    }
  });

  test('infinite and unknown distances have shades of their own', async () => {
    expect(
      cellsOf(
        await matrixFigure(
          matrixOf([
            [0, Infinity],
            [Number.NaN, 0],
          ]),
        ),
      ),
    ).toEqual([
      [0, 254],
      [255, 0],
    ]);
    expect(
      dendrogramFigure(
        completeLinkage(
          matrixOf([
            [0, Infinity],
            [Infinity, 0],
          ]),
        ),
      ),
    ).toContain('at infinity');
  });

  test('a diagram shows an essential bar at the top, and counts a pile of equal bars', () => {
    const svg = diagramFigure(diagramOf('a', [0, Infinity], [0, 1], [0, 1], [0, 1]));
    const [essential, finite] = parse(svg).querySelector('[aria-label="dot"]').children.map(placeOf);
    expect(essential[1]).toBeLessThan(finite[1]);
    expect(svg).toMatch(/∞.*×3.*×3 means that 3 bars/);
  });

  test('a matching links a bar to its partner, or straight to the diagonal', () => {
    const svg = matchingFigure(diagramOf('a', [0, 10], [4, 6]), diagramOf('b', [0, 9]));
    expect(svg).toContain('distance 1.73');
    const slopes = parse(svg)
      .querySelector('[aria-label="link"]')
      .children.map((link) => {
        const [x1, y1, x2, y2] = link
          .getAttribute('d')
          .match(/[\d.]+/g)
          .map(Number);
        return Math.round((10 * (x2 - x1)) / (y2 - y1));
      });
    expect(slopes).toEqual([10, 0]);
  });
});
