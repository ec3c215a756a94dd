// The solvers work on one pair at a time, in arrays that are a module's constants: V8 then compiles their addresses into the
// inner loops. Pages that are never touched take no memory.

/** Such arrays start this long. A larger pair replaces them, after which V8 treats them as any others. */
export const FIRST_LENGTH: number = 2 ** 17;

/** Makes every array at least this long. What they held is lost. */
export function grow(arrays: Record<string, Int32Array | Float64Array>, length: number): void {
  for (const [name, array] of Object.entries(arrays)) {
    arrays[name] = new (array instanceof Int32Array ? Int32Array : Float64Array)(Math.ceil(1.25 * length));
  }
}
