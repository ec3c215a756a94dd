export function byId<Kind extends HTMLElement = HTMLElement>(id: string): Kind {
  return document.getElementById(id) as Kind;
}

export function all<Kind extends HTMLElement = HTMLElement>(selector: string): Kind[] {
  return Array.from(document.querySelectorAll<Kind>(selector));
}

/** Children that are strings become text, never markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Replaces a list's options. Their values are the labels themselves unless `values` is given. */
export function setOptions(select: HTMLSelectElement, labels: readonly string[], values = labels): void {
  select.replaceChildren(...labels.map((label, i) => new Option(label, values[i])));
}

/** The first row is the header. The columns in `numbers` are aligned to the right. */
export function table(
  [header, ...rows]: readonly (readonly (Node | string)[])[],
  numbers: readonly number[] = [],
): HTMLElement {
  const row = (tag: 'th' | 'td', cells: readonly (Node | string)[]): HTMLElement =>
    element(
      'tr',
      {},
      ...cells.map((cell, c) => element(tag, numbers.includes(c) ? { className: 'number' } : {}, cell)),
    );
  const parts = [
    element('thead', {}, row('th', header)),
    element('tbody', {}, ...rows.map((cells) => row('td', cells))),
  ];
  return element('div', { className: 'table', tabIndex: 0 }, element('table', {}, ...parts));
}

export function showNotes(list: Element, notes: readonly string[] = []): void {
  list.replaceChildren(...notes.map((note) => element('li', {}, `Note: ${note}`)));
}
