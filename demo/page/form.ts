// A control for each of the library's options.
import { type FormOption, KERNELS, type OptionGroup } from 'topokernel';
import { GROUPS, labelOf, type Values } from '../options.ts';
import { element, setOptions } from './dom.ts';

export function fieldsOf(group: OptionGroup): HTMLElement[] {
  return Object.entries(GROUPS[group]).flatMap(([name, option]) => {
    if (option.type === 'rows') return [];
    if (name === 'kernel')
      return element(
        'fieldset',
        { className: 'several' },
        element('legend', {}, 'Kernels to choose from'),
        ...boxes(name, KERNELS),
      );
    const control = Object.assign(controlFor(option), { name, ariaLabel: labelOf(name) });
    return element('label', {}, labelOf(name), control, element('small', {}, option.help));
  });
}

/** Ticks for an option that takes several of `choices`. */
export function boxes(name: string, choices: readonly string[]): HTMLElement[] {
  return choices.map((value) =>
    element('label', { className: 'check' }, element('input', { type: 'checkbox', name, value }), value),
  );
}

function controlFor({ type }: FormOption): HTMLElement {
  if (typeof type === 'string' && type !== 'boolean')
    return element('input', { type: 'text', autocomplete: 'off', spellcheck: false });
  const choices = type === 'boolean' ? ['yes', 'no'] : type;
  const select = element('select', {});
  setOptions(select, ['default', ...choices], ['', ...choices]);
  return select;
}

type Control = HTMLInputElement | HTMLSelectElement;

/** Calls `listener` when the user changes a named control in `form`. */
export function onValue(form: HTMLElement, listener: (name: string, value: Values[string]) => void): void {
  form.addEventListener('change', ({ target }) => {
    const control = target as Control;
    if (!control.name) return;
    const ticked = form.querySelectorAll<HTMLInputElement>(`[name=${control.name}]:checked`);
    listener(
      control.name,
      control.type === 'checkbox'
        ? Array.from(ticked, ({ value }) => value)
        : control.type === 'text'
          ? control.value.trim()
          : control.value,
    );
  });
}

export function showValues(form: HTMLElement, values: Values): void {
  for (const control of form.querySelectorAll<Control>('input[name], select[name]')) {
    const value = values[control.name] ?? '';
    if (control.type === 'checkbox') (control as HTMLInputElement).checked = [value].flat().includes(control.value);
    // Only on a change, since what is still being typed is not yet in the state.
    else if (control.type !== 'text' || control.dataset.shown !== value) control.value = String(value);
    control.dataset.shown = String(value);
  }
}
