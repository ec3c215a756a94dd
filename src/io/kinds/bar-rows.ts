// Sorts the rows of a table of bars into diagrams.
import { faultAt, quote, someOf } from '../../core/faults.ts';
import { fold } from '../../core/suggest.ts';
import { BAR_COLUMNS } from '../../diagram/columns.ts';
import type { Diagram } from '../../diagram/diagram.ts';
import { detached } from '../file.ts';
import { VERSION } from '../formats/diagram-json.ts';
import { checkLimit, MAX_ITEMS } from '../limits.ts';
import type { Cells } from '../table/cells.ts';
import { textOf } from '../table/csv.ts';
import { warnOfTwins } from '../table/number-rows.ts';
import { NumberReader } from '../table/numbers.ts';
import type { Sheet } from '../table/sheet.ts';
import { BarCollector, type CollectedChannel, columnValue, joinChannels } from './bars.ts';
import { readFiltration } from './stored-filtration.ts';

/** A column that the table lacks is -1. */
export interface BarPlaces {
  readonly dimension: number;
  readonly birth: number;
  readonly death: number;
}

interface BarLayout extends BarPlaces {
  readonly names: number;
  readonly channels: number;
  readonly computed: number;
  readonly kind: number;
  readonly version: number;
  /** Of `BAR_COLUMNS`. */
  readonly further: readonly number[];
  /** Of the filtration. */
  readonly settings: readonly { readonly key: string; readonly column: number }[];
  /** Those that must be the same in all the rows of a channel. */
  readonly constants: readonly number[];
  /** -1 negates the bars. */
  readonly sign: number;
}

/** What a channel's first row says about all of it. */
interface Constants extends Pick<CollectedChannel, 'filtration'> {
  readonly texts: readonly string[];
  readonly computed: readonly number[];
}

/** The rows of one item that have one name of channel. */
interface OpenChannel extends CollectedChannel {
  readonly name: string;
  readonly line: number;
  readonly constants: Constants;
  /** On an item's first channel: the others. */
  others: Map<string | undefined, OpenChannel> | undefined;
}

export class BarRows {
  readonly #sheet: Sheet;
  readonly #layout: BarLayout;
  readonly #numbers: NumberReader;
  readonly #items = new Map<string, OpenChannel>();
  readonly #scattered = new Set<string>();
  readonly #further = BAR_COLUMNS.map(() => 0);
  /** Of the row above. */
  #current: OpenChannel | undefined;
  #nameCell = '';
  #channelCell = '';

  constructor(sheet: Sheet, layout: BarLayout) {
    this.#sheet = sheet;
    this.#layout = layout;
    this.#numbers = new NumberReader(sheet.file.name, sheet.delimiter);
  }

  add(cells: Cells): void {
    const { birth, death, names, channels } = this.#layout;
    if (cells.length <= birth || cells.length <= death) {
      throw this.#fault(cells, `there are ${cells.length} cells, but the table has ${this.#sheet.width} columns`);
    }
    if (!cells.hasNumber(birth) && cells.text(birth).trim() === this.#sheet.headings?.[birth]) {
      // Files that were joined end to end repeat the header.
      this.#current = undefined;
      return;
    }
    const above = this.#current;
    const goesOn = above !== undefined && cells.is(names, this.#nameCell) && cells.is(channels, this.#channelCell);
    const channel = goesOn ? above : this.#channelOf(cells);
    if (channel.constants.texts.length > 0) this.#checkConstants(cells, channel);
    const dimension = this.#dimensionOf(cells, channel.name);
    if (!goesOn && channel.name !== above?.name && channel.collector.hasBarsIn(dimension))
      this.#scattered.add(channel.name);
    this.#current = channel;
    const fault = this.#addBar(cells, channel, dimension);
    if (fault) throw this.#fault(cells, `${channel.name}: ${fault}`);
  }

  diagrams(): Diagram[] {
    const { file } = this.#sheet;
    this.#numbers.checkMarks();
    if (this.#scattered.size > 0) {
      file.warn(`${someOf([...this.#scattered])} comes up in several places; rows of one name form one diagram`);
    }
    warnOfTwins(file, this.#items.keys());
    if (this.#items.size === 0 && this.#layout.names < 0) return [{ name: file.stem, bars: new BarCollector().bars() }];
    return [...this.#items.values()].map((first) =>
      joinChannels(
        `${file.name}: ${first.name}`,
        first.name,
        first.others ? [first, ...first.others.values()] : [first],
      ),
    );
  }

  #channelOf(cells: Cells): OpenChannel {
    const { file } = this.#sheet;
    const { names, channels } = this.#layout;
    this.#current?.collector.rest();
    this.#nameCell = detached(cells.text(names));
    this.#channelCell = detached(cells.text(channels));
    const name = names < 0 ? file.stem : textOf(this.#nameCell);
    if (name === '') throw this.#fault(cells, 'the name is empty');
    const channel = textOf(this.#channelCell).trim() || undefined;
    const key = name.normalize();
    const first = this.#items.get(key);
    const known = first?.channel === channel ? first : first?.others?.get(channel);
    if (known) return known;
    const constants = this.#constantsOf(cells);
    const { filtration } = constants;
    const collector = new BarCollector();
    for (const dimension of constants.computed) {
      const fault = collector.declare(dimension);
      if (fault) throw this.#fault(cells, fault);
    }
    const opened = { name, channel, collector, line: cells.line, filtration, constants, others: undefined };
    if (first) first.others = (first.others ?? new Map()).set(channel, opened);
    else checkLimit(file.name, this.#items.set(key, opened).size, MAX_ITEMS, 'diagrams');
    return opened;
  }

  #constantsOf(cells: Cells): Constants {
    const { constants, version, computed, kind, settings } = this.#layout;
    const above = this.#current?.constants;
    if (above?.texts.every((text, i) => cells.is(constants[i], text))) return above;
    if (version >= 0 && this.#numbers.readCell(cells, version, 'format_version') > VERSION) {
      throw this.#fault(cells, 'a newer version of topokernel wrote this file; upgrade to read it');
    }
    const words = cells.text(computed).match(/\S+/g) ?? [];
    const given = settings
      .filter(({ column }) => cells.isFilled(column))
      .map(({ key, column }): [string, string] => [key, textOf(cells.text(column))]);
    const place = `${this.#sheet.file.name}, line ${cells.line}`;
    return {
      texts: constants.map((column) => detached(cells.text(column))),
      computed: words.map((word) => this.#numbers.read(word, cells.line, 'a computed dimension')),
      filtration: cells.isFilled(kind) ? readFiltration(place, cells.text(kind), given) : undefined,
    };
  }

  #checkConstants(cells: Cells, { name, line, constants: { texts } }: OpenChannel): void {
    for (let i = 0; i < texts.length; i++) {
      const column = this.#layout.constants[i];
      if (cells.is(column, texts[i]) || fold(cells.text(column)) === fold(texts[i])) continue;
      throw this.#fault(cells, `the ${this.#sheet.nameOf(column)} of ${quote(name)} differs from that on line ${line}`);
    }
  }

  #dimensionOf(cells: Cells, name: string): number | null {
    const { dimension } = this.#layout;
    if (dimension < 0) return null;
    if (cells.hasNumber(dimension)) return this.#numbers.readCell(cells, dimension, 'the dimension', name);
    const digits = cells
      .text(dimension)
      .trim()
      .replace(/^H_?|^NA$/i, '');
    return digits ? this.#numbers.read(digits, cells.line, 'the dimension', name) : null;
  }

  /** Returns what is wrong, if anything is. */
  #addBar(cells: Cells, { name, collector }: OpenChannel, dimension: number | null): string | undefined {
    const { birth, death, further, sign } = this.#layout;
    for (let c = 0; c < further.length; c++) {
      const value =
        further[c] < 0 || cells.is(further[c], '0') ? 0 : columnValue(BAR_COLUMNS[c], cells.text(further[c]));
      if (value === undefined) return furtherFault(c, cells.text(further[c]));
      this.#further[c] = value;
    }
    if (!cells.hasNumber(birth) && !cells.isFilled(birth) && !cells.isFilled(death)) {
      return dimension === null ? undefined : collector.declare(dimension);
    }
    const from = sign * this.#numbers.readCell(cells, birth, 'the birth', name) + 0;
    const to = sign * this.#numbers.readCell(cells, death, 'the death', name) + 0;
    return collector.add(dimension, from, to, this.#further);
  }

  #fault({ line }: Cells, cause: string): Error {
    return faultAt(this.#sheet.file, line, cause);
  }
}

function furtherFault(index: number, text: string): string {
  const { heading, greatest } = BAR_COLUMNS[index];
  return `${heading} is ${quote(text)}, not 0 ${greatest > 1 ? 'to' : 'or'} ${greatest}`;
}
