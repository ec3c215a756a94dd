// Each panel draws itself from the state. All computing and all figures are the worker's.
import './comparison-panel.ts';
import './matrix-panel.ts';
import './predictions-panel.ts';
import './results.ts';
import './settings-panel.ts';
import './shape-panel.ts';
import './speed-panel.ts';
import './status.ts';
import { runExample } from './data-panel.ts';
import { session } from './session.ts';
import { update } from './state.ts';

session.machine().then(
  (machine) => update({ machine }),
  ({ message }: Error) => update({ error: message }),
);
runExample('fullerenes');
