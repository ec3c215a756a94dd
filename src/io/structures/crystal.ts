// From the sites that a crystallographer lists to one whole cell of atoms.
import { InputError } from '../../core/errors.ts';
import { cellFromParameters } from '../cell.ts';
import type { DataFile } from '../file.ts';
import { checkLimit, MAX_POINTS } from '../limits.ts';
import { type Atom, fromFractions } from './atoms.ts';
import type { Operator } from './space-groups.ts';

export interface Site extends Atom {
  readonly occupancy: number;
  /** Sites of one assembly, such as a residue, with different alternatives are never there together. */
  readonly assembly?: string;
  readonly alternative?: string;
}

/** In ångströms: sites this near are one, up to the rounding of their coordinates. */
const SAME_SITE = 0.1;
/** Partly occupied sites nearer than any bond are two places for one atom. */
const SPLIT_SITE = 0.7;
const BIN_LENGTH = 3;
const FULL = 0.99;

export function cellOf(file: DataFile, parameters: readonly number[]): Float64Array {
  const cell = cellFromParameters(parameters);
  if (typeof cell === 'string') throw new InputError(`${file.name}: ${cell}`);
  return cell;
}

/** Keeps of each assembly the alternative with the highest mean occupancy, or the first of equals, as fully there. */
export function likeliestAlternatives(file: DataFile, sites: readonly Site[]): readonly Site[] {
  const assemblies = new Map<string | undefined, Map<string, { total: number; count: number }>>();
  for (const { assembly, alternative, occupancy } of sites) {
    if (!alternative) continue;
    const options = assemblies.get(assembly) ?? new Map();
    const { total, count } = options.get(alternative) ?? { total: 0, count: 0 };
    assemblies.set(assembly, options.set(alternative, { total: total + (occupancy || 0), count: count + 1 }));
  }
  const chosen = new Map<string | undefined, string>();
  for (const [assembly, options] of assemblies) {
    if (options.size === 1) continue;
    const means = Array.from(options, ([name, { total, count }]) => ({ name, mean: total / count }));
    chosen.set(assembly, means.reduce((best, other) => (other.mean > best.mean + 1e-9 ? other : best)).name);
    file.warn('of alternate locations, only the most occupied are kept');
  }
  if (chosen.size === 0) return sites;
  return sites.flatMap((site) => {
    if (!site.alternative || !chosen.has(site.assembly)) return site;
    return chosen.get(site.assembly) === site.alternative ? { ...site, occupancy: 1 } : [];
  });
}

interface Place {
  readonly fractions: readonly number[];
  readonly element: string;
  /** The last site that was found here. Each counts once, however many operators fix it. */
  site: Site | undefined;
  occupancy: number;
}

/**
 * Applies the operators to sites in fractions of the cell. A place that several sites share goes to the most occupied,
 * and one that is less than half occupied in all is left out.
 */
export function fillCell(
  file: DataFile,
  sites: readonly Site[],
  operators: readonly Operator[],
  cell: Float64Array,
): Atom[] {
  checkLimit(file.name, sites.length * operators.length, MAX_POINTS, 'sites times symmetry operators');
  const bins = [0, 3, 6].map((at) => Math.min(1000, Math.ceil(Math.hypot(...cell.subarray(at, at + 3)) / BIN_LENGTH)));
  const grid = new Map<number, Place[]>();
  // A bin, or with `steps` one of the eight that meet nearest to the position.
  const binOf = (fractions: readonly number[], steps = 0): number => {
    let key = 0;
    for (let k = 0; k < 3; k++) {
      const scaled = fractions[k] * bins[k];
      const bin = Math.floor(scaled);
      const step = (steps >> k) & 1 ? (scaled - bin < 0.5 ? -1 : 1) : 0;
      key = key * bins[k] + ((bin + step + bins[k]) % bins[k]);
    }
    return key;
  };
  const places: Place[] = [];
  for (const site of sites.toSorted((a, b) => b.occupancy - a.occupancy)) {
    const {
      element,
      occupancy,
      position: [x, y, z],
    } = site;
    if (occupancy < FULL)
      file.warn('some sites are partly occupied: each goes to its main element, or is left out if under half full');
    for (const operator of operators) {
      const fractions = operator.map((row) => {
        const value = row[0] * x + row[1] * y + row[2] * z + row[3];
        return value - Math.floor(value);
      });
      const isHere = (place: Place): boolean => {
        const apart = (k: number): number =>
          fractions[k] - place.fractions[k] - Math.round(fractions[k] - place.fractions[k]);
        const offset = fromFractions([apart(0), apart(1), apart(2)], cell);
        const reach = occupancy < FULL && place.occupancy < FULL ? SPLIT_SITE : SAME_SITE;
        return offset[0] ** 2 + offset[1] ** 2 + offset[2] ** 2 < reach ** 2;
      };
      let place: Place | undefined;
      for (let steps = 0; steps < 8 && !place; steps++) place = grid.get(binOf(fractions, steps))?.find(isHere);
      if (!place) {
        place = { fractions, element, site: undefined, occupancy: 0 };
        places.push(place);
        if (!grid.get(binOf(fractions))?.push(place)) grid.set(binOf(fractions), [place]);
      }
      if (place.element !== element && occupancy >= FULL)
        file.warn('atoms of two elements lie on one site, which goes to the first');
      if (place.site !== site) place.occupancy += occupancy;
      place.site = site;
    }
  }
  return places
    .filter(({ occupancy }) => occupancy >= 0.5 - 1e-6)
    .map(({ element, fractions }) => ({ element, position: fromFractions(fractions, cell) }));
}
