import { InputError } from '../../core/errors.ts';
import type { Filtration, FiltrationKind } from '../../diagram/filtration.ts';
import type { FiltrationDefinition } from '../definition.ts';
import { NANOSECOND, SAMPLE_SECONDS, type SamplePlan } from '../plan.ts';
import { asGrid } from '../prepare.ts';
import type { Grid } from '../sample.ts';
import { checkShapeFunction } from './shape-functions.ts';

/** For noise and checkerboards, which have the most bars. */
const BYTES_PER_PIXEL = 40;
const BYTES_PER_VOXEL = 160;

export const cubical = /* @__PURE__ */ gridFiltration('cubical', 3, 'at most 3 axes');
export const series = /* @__PURE__ */ gridFiltration('sublevel', 1, 'one row or column; use cubical for an image');

function gridFiltration(kind: FiltrationKind, mostAxes: number, takes: string): FiltrationDefinition<Grid> {
  return {
    settings: ['superlevel', 'function', 'toward', 'centre', 'foreground', 'dark'],
    leastThreshold: -Infinity,
    defaultDimensions: [mostAxes > 1 ? 1 : 0],
    prepare(sample, settings) {
      const { superlevel } = settings;
      const grid = asGrid(sample, kind);
      checkShapeFunction(grid, kind, settings);
      const { name, shape, values } = grid;
      if (shape.length > mostAxes) {
        throw new InputError(`${name} is ${shape.join(' × ')}, and the ${kind} filtration takes ${takes}`);
      }
      // A cell that never enters masks an image. In a series it is more likely a fault.
      const mask = kind === 'cubical' ? (superlevel ? -Infinity : Infinity) : undefined;
      const isBad = (value: number): boolean => value !== mask && values.includes(value);
      if (!isBad(-Infinity) && !isBad(Infinity)) return grid;
      const bad = values.findIndex((value) => value !== mask && !Number.isFinite(value));
      const advice = mask ? `; to leave a cell out, give it ${mask}` : '';
      throw new InputError(`${name}: value ${bad + 1} is not a finite number${advice}`);
    },
    usefulDimension: ({ shape }) => shape.length - 1,
    plan: planGrid,
    load: () => import('./compute.ts'),
  };
}

function planGrid({ shape, values }: Grid, filtration: Filtration): SamplePlan {
  const isVolume = shape.length === 3;
  const framed = shape.reduce((product, length) => product * (length + 2), 1);
  const bytes = framed * ((isVolume ? BYTES_PER_VOXEL : BYTES_PER_PIXEL) + (filtration.function ? 24 : 0));
  const seconds =
    SAMPLE_SECONDS + values.length * ((isVolume ? 600 : 50) + (filtration.function ? 40 : 0)) * NANOSECOND;
  return { seconds, bytes, reserved: bytes, remedy: 'crop it or lower its resolution', search: false };
}
