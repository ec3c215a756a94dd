// What a bar may carry besides its birth and death. Selection, the diagram files and the model file all go by this
// table, so a new column is a field here, a line in the table, and the code that computes it.

export interface BarColumns {
  /** Present if a threshold ended some bars: 1 for each of those, 0 for the rest. */
  readonly cutOff?: Uint8Array;
}

/** With `simplices`: the points of each bar's simplices, counted from 0. Each has 4 entries, padded with -1. */
export interface BarSimplices {
  readonly birthPoints?: Int32Array;
  readonly deathPoints?: Int32Array;
}

export const SIMPLEX_WIDTH = 4;
/** Files list these for other programs. They are not read back, since they mean nothing without the sample. */
export const SIMPLEX_COLUMNS = [
  { name: 'birthPoints', heading: 'birth_points' },
  { name: 'deathPoints', heading: 'death_points' },
] as const;

/** One bar's points, from `birthPoints` or `deathPoints`. */
export function simplexOf(column: Int32Array | undefined, bar: number): number[] {
  return Array.from(column?.subarray(SIMPLEX_WIDTH * bar, SIMPLEX_WIDTH * (bar + 1)) ?? []).filter(
    (point) => point >= 0,
  );
}

export interface ColumnDefinition {
  readonly name: keyof BarColumns;
  /** In a table. */
  readonly heading: string;
  readonly Type: new (values: ArrayLike<number>) => Uint8Array;
  /** Its values are whole numbers from 0 to this. A column of zeros is not stored. */
  readonly greatest: number;
}

export const BAR_COLUMNS: readonly ColumnDefinition[] = [
  { name: 'cutOff', heading: 'cut_off', Type: Uint8Array, greatest: 1 },
];

/** The columns of the bars at some places. */
export function takeColumns(columns: BarColumns & BarSimplices, places: readonly number[]): BarColumns & BarSimplices {
  return Object.fromEntries(
    [...BAR_COLUMNS, ...SIMPLEX_COLUMNS].flatMap(({ name }) => {
      const values = columns[name];
      const width = values instanceof Int32Array ? SIMPLEX_WIDTH : 1;
      const taken = values?.slice(0, width * places.length);
      return values ? [[name, taken?.map((_, i) => values[width * places[Math.floor(i / width)] + (i % width)])]] : [];
    }),
  );
}
