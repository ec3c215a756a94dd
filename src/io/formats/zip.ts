import { InputError } from '../../core/errors.ts';
import type { DataFile } from '../file.ts';
import { checkUnpackedSize } from '../limits.ts';

/** The files of a zip archive whose names are `wanted`. The sizes of all are checked before any is unpacked. */
export async function unzip(file: DataFile, wanted: (name: string) => boolean): Promise<Record<string, Uint8Array>> {
  const { unzipSync } = await import('fflate');
  try {
    let size = 0;
    const measure = ({ originalSize }: { originalSize: number }): false => {
      size += originalSize;
      return false;
    };
    unzipSync(file.bytes, { filter: measure });
    checkUnpackedSize(file.name, size, file.bytes.length);
    return unzipSync(file.bytes, { filter: ({ name }) => wanted(name) });
  } catch (error) {
    throw error instanceof InputError
      ? error
      : new InputError(`${file.name}: this is not a whole .${file.extension} file`);
  }
}
