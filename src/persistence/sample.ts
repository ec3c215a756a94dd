/** Points in Euclidean space, such as the atoms of a molecule. */
export interface PointCloud {
  readonly kind: 'points';
  readonly name: string;
  /** Coordinates of each point. */
  readonly dimension: number;
  /** Point by point. */
  readonly coordinates: Float64Array;
  /** A chemical symbol for each point, such as `C` or `Cl`. */
  readonly elements?: readonly string[];
  /** The vectors along which the points repeat, one after another: one for a wire, two for a slab, three for a crystal. */
  readonly cell?: Float64Array;
  /** Makes it a mesh: the three points of each triangle in turn, counted from 0. */
  readonly faces?: Int32Array;
  /** For a mesh: a number at each point. */
  readonly vertexValues?: Float64Array;
}

/** All distances among `size` points. */
export interface PointDistances {
  readonly kind: 'distances';
  readonly name: string;
  readonly size: number;
  /** The strict lower triangle, row by row: (1, 0), (2, 0), (2, 1) and so on. */
  readonly lower: Float64Array;
}

/** A graph, or some distances among `size` points. Pairs that are not listed are never joined. */
export interface EdgeList {
  readonly kind: 'edges';
  readonly name: string;
  readonly size: number;
  /** The two ends of each edge in turn, counted from 0. */
  readonly ends: Int32Array;
  /** To `degree` and `hks`, these are weights. */
  readonly lengths: Float64Array;
  /** Says that the lengths are all 1 only for want of others. */
  readonly unweighted?: boolean;
  /** A number at each point. */
  readonly vertexValues?: Float64Array;
}

/** A time series, an image or a volume. */
export interface Grid {
  readonly kind: 'grid';
  readonly name: string;
  readonly shape: readonly number[];
  /** The last index varies fastest. */
  readonly values: Float64Array;
}

/** One item of raw data, which gives one diagram. */
export type Sample = PointCloud | PointDistances | EdgeList | Grid;

/** A sample, or plain lists of numbers: a series, points or the rows of an image, or a volume. */
export type SampleInput =
  Sample | ArrayLike<number> | readonly ArrayLike<number>[] | readonly (readonly ArrayLike<number>[])[];
