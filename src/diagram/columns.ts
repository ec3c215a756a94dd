// What a bar may carry besides its birth and death. Selection, the diagram files and the model file all go by this
// table, so a new column is a field here, a line in the table, and the code that computes it.

export interface BarColumns {
  /** Present if a threshold ended some bars: 1 for each of those, 0 for the rest. */
  readonly cutOff?: Uint8Array;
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
export function takeColumns(columns: BarColumns, places: readonly number[]): BarColumns {
  return Object.fromEntries(
    BAR_COLUMNS.flatMap(({ name, Type }) => {
      const values = columns[name];
      return values ? [[name, new Type(places.map((place) => values[place]))]] : [];
    }),
  );
}
