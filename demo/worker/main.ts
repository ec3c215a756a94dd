// The page's worker. It holds the data and the results, and the page calls its methods by name.
import type { Call, CallResult } from '../messages.ts';
import { inPageWords } from '../options.ts';
import { Workbench } from './session.ts';

const session = new Workbench((notice) => postMessage(notice));

addEventListener('message', async ({ data: { id, method, args } }: MessageEvent<Call>) => {
  const reply = (message: CallResult): void => postMessage(message);
  try {
    reply({ type: 'result', id, result: await Reflect.apply(session[method as keyof Workbench], session, args) });
  } catch (error) {
    reply({ type: 'failure', id, name: (error as Error).name, message: inPageWords((error as Error).message) });
  }
});
