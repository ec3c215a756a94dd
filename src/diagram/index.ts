export type { Channel } from './channel.ts';
export { type Bars, barsOf, type Diagram, type DiagramInput } from './diagram.ts';
export type { Filtration, FiltrationKind } from './filtration.ts';
export type { Essential, SelectOptions } from './select.ts';
