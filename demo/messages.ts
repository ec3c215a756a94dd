// What the page and its worker send each other.
import type { Progress } from 'topokernel';

/** The page holds one set of files to learn from, and one to predict. */
export type Mode = 'learn' | 'predict';

export type ResultName = 'model' | 'comparison' | 'predictions';

/** What a job made, with all that it had to say. */
export interface Made<View> {
  readonly view: View;
  /** What it was made from, in words. */
  readonly caption: string;
  readonly notes: readonly string[];
  /** The items that it covers. */
  readonly names: readonly string[];
}

export interface Call {
  readonly id: number;
  readonly method: string;
  readonly args: readonly unknown[];
}

/** News from a job that is still running. */
export type Notice =
  { readonly type: 'progress'; readonly progress: Progress } | { readonly type: 'preview'; readonly svg: string };

export type CallResult =
  | { readonly type: 'result'; readonly id: number; readonly result: unknown }
  | { readonly type: 'failure'; readonly id: number; readonly name: string; readonly message: string };
