import { InputError } from '../../core/errors.ts';
import type { DataFile } from '../file.ts';
import { extensionOf } from '../file-names.ts';
import type { ReadSettings } from '../options.ts';
import type { RowSource } from '../table/rows.ts';
import { delimitedText } from './delimited.ts';
import { edgeList } from './edge-list.ts';
import type { FileFormat } from './format.ts';
import { json } from './json.ts';
import { obj, off, ply } from './meshes.ts';
import { npy } from './npy.ts';
import { npz } from './npz.ts';
import { perseus } from './perseus.ts';
import { png } from './png.ts';
import { ripser } from './ripser.ts';
import { isStructureFile, STRUCTURE_FORMATS } from './structures.ts';
import { xlsx } from './xlsx.ts';
import { xyz } from './xyz.ts';

/** The first that recognises a file reads it. Binary formats come first, since the others look at the text. */
const FORMATS: readonly FileFormat[] = [
  npy,
  npz,
  xlsx,
  ply,
  png,
  ...STRUCTURE_FORMATS,
  obj,
  edgeList,
  json,
  xyz,
  off,
  ripser,
  perseus,
  delimitedText,
];

/** Some of these would pass for a table with a long title. */
const NOT_READ = /^(bcif|stl|pcd|vtk|pgm|mtx|zip|xls|ods|jpe?g|tiff?|pkl|h5|mat|rds|parquet)$/;

export function formatOf(file: DataFile, settings: ReadSettings): FileFormat {
  if (NOT_READ.test(file.extension)) {
    throw new InputError(`${file.name}: .${file.extension} files are not read; convert it to .xyz, .csv or .npy`);
  }
  const recognises = (format: FileFormat): boolean =>
    format.recognises?.(file, settings) ?? format.extensions.includes(file.extension);
  return FORMATS.find(recognises) ?? delimitedText;
}

export async function rowsOf(file: DataFile, settings: ReadSettings = { given: {} }): Promise<RowSource> {
  const rows = await formatOf(file, settings).rows?.(file, settings);
  if (!rows) throw new InputError(`${file.name}: this is not a table`);
  return rows;
}

export function isDataFile(fileName: string): boolean {
  const extension = extensionOf(fileName);
  return isStructureFile(fileName) || FORMATS.some(({ extensions }) => extensions.includes(extension));
}
