// What the page and its worker send each other.
import type { Progress } from 'topokernel';

export interface Call {
  readonly id: number;
  readonly method: string;
  readonly args: readonly unknown[];
}

/** News from a job that is still running. */
export type Notice =
  | { readonly type: 'progress'; readonly progress: Progress }
  | { readonly type: 'warning'; readonly message: string }
  | { readonly type: 'preview'; readonly svg: string };

export type CallResult =
  | { readonly type: 'result'; readonly id: number; readonly result: unknown }
  | { readonly type: 'failure'; readonly id: number; readonly name: string; readonly message: string };
