// A set of graphs in the layout of TU Dortmund's TUDataset: NAME_A.txt, NAME_graph_indicator.txt and their companions.
import type { DataFile } from '../file.ts';
import type { FileFormat } from './format.ts';

/** The path up to the set's name, and which of its files this may be. Both are empty for other files. */
export function graphFolderOf(fileName: string): [string, string] {
  const [, folder = '', part = ''] =
    /^(.*)_(A|graph_indicator|(?:graph|node|edge)_(?:labels|attributes))\.txt(?:\.gz)?$/.exec(fileName) ?? [];
  return [folder, part];
}

export function graphFolder(parts: ReadonlyMap<string, DataFile>): FileFormat {
  return {
    extensions: [],
    options: ['vertexColumn'],
    items: async (file, { vertexColumn }) => (await import('../graphs/tu.ts')).readGraphs(file, parts, vertexColumn),
  };
}
