// Files that are edge lists by their extension. NetworkX writes each edge's data as a Python dictionary.
import { DataFile } from '../file.ts';
import { itemsFromRows } from '../on-demand.ts';
import { TABLE_OPTIONS } from '../options.ts';
import { rowsOfText } from './delimited.ts';
import type { FileFormat } from './format.ts';

export const edgeList: FileFormat = {
  extensions: ['edges', 'edgelist'],
  options: [...TABLE_OPTIONS, 'vertexColumn'],
  recognises: ({ extension, head }) => /^edge(s|list)$/.test(extension) || /^\d+ \d+ \{.*\}\r?\n/.test(head),
  async items(file, settings) {
    const weightOf = (data: string): string => {
      const weight = /'weight': (?:np\.\w+\()?([^,})]+)/.exec(data)?.[1];
      if (data.split(':').length > (weight ? 2 : 1)) file.notes.skipped.add('edge data other than weight');
      return weight ?? '';
    };
    const hasData = file.head.includes('{');
    const plain = hasData ? new DataFile(file.name, file.text().replace(/\{.*/g, weightOf)) : file;
    const items = await itemsFromRows(await rowsOfText(plain, settings), {
      ...settings,
      input: settings.given.input ?? 'edges',
    });
    if (hasData) file.warnings.push(...plain.warnings);
    return items;
  },
};
