// The code for tables and lists loads when one is first read, so a page that starts with molecules does not wait for it.
import type { DataFile } from './file.ts';
import type * as Items from './kinds/items.ts';

export const itemsFromRows = async (...args: Parameters<typeof Items.itemsFromRows>) =>
  (await import('./kinds/items.ts')).itemsFromRows(...args);

export const itemsFromBlocks = async (...args: Parameters<typeof Items.itemsFromBlocks>) =>
  (await import('./kinds/items.ts')).itemsFromBlocks(...args);

export const diagramsFromJson = async (file: DataFile, json: unknown) =>
  (await import('./kinds/diagram-lists.ts')).diagramsFromJson(file, json);
