// Meshes. Their readers load on demand.
import type { FileFormat } from './format.ts';

export const off: FileFormat = {
  extensions: ['off'],
  recognises: ({ extension, head }) => extension === 'off' || /^[CNn]?OFF\s+\d+\s+\d+ +\d/.test(head),
  items: async (file) => [(await import('../graphs/off.ts')).readOff(file)],
};

export const obj: FileFormat = {
  extensions: ['obj'],
  items: async (file) => [(await import('../graphs/obj.ts')).readObj(file)],
};

export const ply: FileFormat = {
  extensions: ['ply'],
  options: ['vertexColumn'],
  recognises: ({ extension, bytes }) =>
    extension === 'ply' || /^ply\s+format /.test(String.fromCharCode(...bytes.subarray(0, 20))),
  items: async (file, { vertexColumn }) => [(await import('../graphs/ply.ts')).readPly(file, vertexColumn)],
};
