// The vertices of a text PLY file (the Stanford polygon format).
import { InputError } from '../../core/errors.ts';
import { Lines } from '../file.ts';
import type { FileFormat } from './format.ts';
import { readVertices } from './vertices.ts';

export const ply: FileFormat = {
  extensions: ['ply'],
  recognises: ({ extension, bytes }) =>
    extension === 'ply' || /^ply\s+format /.test(String.fromCharCode(...bytes.subarray(0, 20))),
  items(file) {
    const isText = /^\s*format ascii/m.test(new TextDecoder().decode(file.bytes.subarray(0, 1000)));
    if (!isText) throw new InputError(`${file.name}: only text PLY is read; export it as ASCII`);
    const lines = new Lines(file);
    const next = (): string[] | undefined => lines.nextFilled()?.split(/\s+/);
    const elements: { name: string; count: number; properties: string[] }[] = [];
    for (let words = next(); words && words[0] !== 'end_header'; words = next()) {
      if (words[0] === 'element') elements.push({ name: words[1], count: Number(words[2]), properties: [] });
      if (words[0] === 'property') elements.at(-1)?.properties.push(words[1] === 'list' ? '' : words[2]);
    }
    const [{ name, count, properties } = { name: '', count: 0, properties: [''] }, ...others] = elements;
    const axes = ['x', 'y', 'z'].filter((axis) => properties.includes(axis));
    if (name !== 'vertex' || axes.length < 2 || properties.includes('')) {
      throw new InputError(`${file.name}: its first element must be "vertex", with the properties x and y and no list`);
    }
    file.notes.columns = axes;
    if (properties.length > axes.length) file.notes.skipped.add('other properties');
    if (others.some((element) => element.count > 0)) file.notes.skipped.add('faces');
    const columns = axes.map((axis) => properties.indexOf(axis));
    return [
      readVertices(file, lines, count, next, (words) =>
        words.length === properties.length ? columns.map((i) => words[i]) : [],
      ),
    ];
  },
};
