/** The options with which files were read, as plain JSON. Give it back as `like`, to read other files the same way. */
export type Reading = Readonly<Record<string, string | number | boolean | readonly string[]>>;

/** How these items were read. Undefined if none came from a file, or if no option was given. */
export function readingOf(items: readonly unknown[]): Reading | undefined {
  return (items as readonly ({ origin?: { reading: Reading } } | undefined)[])
    .map((item) => item?.origin?.reading)
    .find((reading) => reading && Object.keys(reading).length > 0);
}
