import type { FileFormat } from './format.ts';

export const png: FileFormat = {
  extensions: ['png'],
  recognises: ({ extension, bytes }) =>
    extension === 'png' || String.fromCharCode(...bytes.subarray(0, 4)) === '\x89PNG',
  items: async (file) => [(await import('./png-grey.ts')).readPng(file)],
};
