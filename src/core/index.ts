export { InputError } from './errors.ts';
export type { Matrix, NamedMatrix } from './matrix.ts';
export type { Reading } from './reading.ts';
