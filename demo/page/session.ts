import type { Call, CallResult, Notice } from '../messages.ts';
import type { Workbench } from '../worker/session.ts';

type Remote<Local> = {
  [Name in keyof Local]: Local[Name] extends (...args: infer Args) => infer Result
    ? (...args: Args) => Promise<Awaited<Result>>
    : never;
};

const worker = new Worker(new URL('../worker/main.ts', import.meta.url), { type: 'module' });
const waiting = new Map<number, { resolve(result: unknown): void; reject(error: Error): void }>();
let lastId = 0;
let fault: Error | undefined;

worker.addEventListener('message', ({ data }: MessageEvent<CallResult | Notice>) => {
  if (!('id' in data)) return;
  if (data.type === 'result') waiting.get(data.id)?.resolve(data.result);
  else waiting.get(data.id)?.reject(Object.assign(new Error(data.message), { name: data.name }));
  waiting.delete(data.id);
});

worker.addEventListener('error', ({ message }) => {
  fault = new Error(`the page's worker stopped (${message ?? 'it did not load'}); reload the page`);
  for (const { reject } of waiting.values()) reject(fault);
});

/** The worker's session, called as if it were here. */
export const session = new Proxy({} as Remote<Workbench>, {
  get:
    (_, method: string) =>
    (...args: unknown[]): Promise<unknown> =>
      new Promise((resolve, reject) => {
        if (fault) return reject(fault);
        waiting.set(++lastId, { resolve, reject });
        worker.postMessage({ id: lastId, method, args } satisfies Call);
      }),
});

export function onNotice(listener: (notice: Notice) => void): void {
  worker.addEventListener('message', ({ data }: MessageEvent<CallResult | Notice>) => {
    if (!('id' in data)) listener(data);
  });
}
