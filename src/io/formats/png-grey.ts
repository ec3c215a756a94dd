// A PNG image as grey levels: 0 to 255, or to 65,535 if it has 16 bits.
import { type DecodedPng, decode, hasPngSignature } from 'fast-png';
import { InputError } from '../../core/errors.ts';
import type { Grid } from '../../persistence/sample.ts';
import type { DataFile } from '../file.ts';
import { checkLimit, MAX_ARRAY_ENTRIES } from '../limits.ts';

/** Deflate packs no more than this many bytes into one. */
const MOST_PACKING = 1032;
const HEADER_BYTES = 33;

export function readPng(file: DataFile): Grid {
  const { width, height, data, depth, channels, palette, transparency } = decoded(file);
  const white = depth === 16 ? 65535 : 255;
  const rowLength = depth < 8 ? Math.ceil((width * depth) / 8) : width * channels;
  const values = new Float64Array(width * height);
  // Only an image of one channel is indexed. In others a palette is a mere suggestion.
  const colours =
    channels === 1
      ? palette?.map(([red, green, blue, opacity = 255]) => over(luma(red, green, blue), opacity, white))
      : undefined;
  for (let row = 0, pixel = 0; row < height; row++) {
    for (let column = 0; column < width; column++, pixel++) {
      const at = row * rowLength + (depth < 8 ? (column * depth) >> 3 : column * channels);
      const first = depth < 8 ? (data[at] >> (8 - depth - ((column * depth) & 7))) & (2 ** depth - 1) : data[at];
      const grey =
        colours?.[first] ??
        (channels > 2 ? luma(first, data[at + 1], data[at + 2]) : (first * white) / (2 ** depth - 1));
      const isClear = transparency?.every((value, k) => value === (k === 0 ? first : data[at + k]));
      values[pixel] = over(grey, channels % 2 === 0 ? data[at + channels - 1] : isClear ? 0 : white, white);
    }
  }
  if (channels > 2 || colours) file.notes.skipped.add('colour');
  return { kind: 'grid', name: file.stem, shape: [height, width], values };
}

/** By ITU-R BT.601, as in Pillow and OpenCV. */
function luma(red: number, green: number, blue: number): number {
  return (299 * red + 587 * green + 114 * blue) / 1000;
}

/** As it looks on a white page. */
function over(grey: number, opacity: number, white: number): number {
  return opacity === white ? grey : white - ((white - grey) * opacity) / white;
}

function decoded({ name, bytes }: DataFile): DecodedPng {
  if (bytes.length < HEADER_BYTES || !hasPngSignature(bytes)) throw new InputError(`${name}: this is not a PNG image`);
  const header = new DataView(bytes.buffer, bytes.byteOffset);
  const pixels = header.getUint32(16) * header.getUint32(20);
  const [depth, isInterlaced] = [bytes[24], bytes[28] > 0];
  checkLimit(name, pixels, MAX_ARRAY_ENTRIES, 'pixels');
  // fast-png 8 takes each pixel of an interlaced image for whole bytes.
  if (isInterlaced && depth < 8)
    throw new InputError(`${name}: an interlaced PNG of under 8 bits is not read; save it without interlacing`);
  try {
    if ((pixels * depth) / 8 > MOST_PACKING * bytes.length) throw new Error('it is too short for its size');
    return decode(bytes, { checkCrc: true });
  } catch (error) {
    throw new InputError(`${name}: the PNG image is damaged (${(error as Error).message})`);
  }
}
