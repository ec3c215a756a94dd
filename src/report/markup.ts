// Markup in which users' text stays text. linkedom's own serialiser does not keep to XML for attributes.

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

/** XML has no way to write most control characters, so they become spaces. */
export function escapeText(text: string): string {
  return text.replace(/[&<>"\p{Cc}]/gu, (character) => ENTITIES[character] ?? ' ');
}

export function element(tag: string, text: string): string {
  return `<${tag}>${escapeText(text)}</${tag}>`;
}

export interface TextTable {
  /** The first is the header, if `headed`. */
  readonly rows: readonly (readonly string[])[];
  readonly headed: boolean;
  /** The columns after these hold numbers. */
  readonly textColumns: number;
}

/** A narrow screen puts a standard error under its number. */
function withError(number: string): string {
  return escapeText(number).replace(/ ± .*/, '<small>$&</small>');
}

/** A table that scrolls if it is too wide. Row `best` of its body has the class `best`. */
export function tableMarkup({ rows, headed, textColumns }: TextTable, best = -1): string {
  const body = rows.slice(Number(headed));
  // A first column with gaps names runs of rows. As headings above them, it leaves a phone room for the numbers.
  const first = Number(textColumns > 1 && body.some(([name]) => !name));
  const cells = (tag: string, texts: readonly string[]): string =>
    texts
      .map((text, c) => (c < textColumns ? element(tag, text) : `<${tag} class="number">${withError(text)}</${tag}>`))
      .slice(first)
      .join('');
  const head = headed ? `<thead><tr>${cells('th', rows[0])}</tr></thead>` : '';
  const lines = body.map((row, i) => {
    const heading = first && row[0] ? `<tr><th colspan="${row.length - 1}">${escapeText(row[0])}</th></tr>` : '';
    return `${heading}<tr${i === best ? ' class="best"' : ''}>${cells('td', row)}</tr>`;
  });
  return `<div class="table" tabindex="0"><table>${head}<tbody>${lines.join('\n')}</tbody></table></div>`;
}

/** An SVG tree as text that is valid both as a file and inside HTML. */
export function serialise(node: Node): string {
  if (node.nodeType === node.TEXT_NODE) return escapeText(node.textContent ?? '');
  const { localName, attributes, childNodes } = node as Element;
  const written = Array.from(attributes, ({ name, value }) => {
    // Digits beyond a hundredth of a pixel cannot be seen, and would be most of the file.
    const kept = name === 'd' || name === 'transform' ? value.replace(/(\.\d\d)\d+/g, '$1') : value;
    return ` ${name}="${escapeText(kept)}"`;
  });
  return `<${localName}${written.join('')}>${Array.from(childNodes, serialise).join('')}</${localName}>`;
}
