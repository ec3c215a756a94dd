// The code for tables loads when one is first read, so a page that starts with molecules does not wait for it.
import type * as Items from './kinds/items.ts';

export const itemsFromRows = async (...args: Parameters<typeof Items.itemsFromRows>) =>
  (await import('./kinds/items.ts')).itemsFromRows(...args);

export const itemsFromBlocks = async (...args: Parameters<typeof Items.itemsFromBlocks>) =>
  (await import('./kinds/items.ts')).itemsFromBlocks(...args);
