export { diagramsToCsv } from './formats/diagram-csv.ts';
export { diagramsToJson } from './formats/diagram-json.ts';
export { matrixToCsv, matrixToNpy, parseMatrix, type StoredMatrix } from './formats/matrix.ts';
export type { InputKind, Item, ItemNotes, ParseOptions } from './item.ts';
export { type InputFile, parseFiles, parseItems } from './parse.ts';
export { type Content, type CsvCell, tableToCsv } from './table/csv.ts';
export { parseTable, type Table, type TableOptions, tableOfProperties } from './table/table.ts';
export { type Joined, joinTargets, type TargetOptions } from './targets/targets.ts';
export type { FileContent } from './text.ts';
