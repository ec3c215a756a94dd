// CIF and mmCIF, in ångströms, parsed by Mol*. Each block that has atoms is a structure, as is each model of mmCIF.
import type { CifBlock, CifField } from 'molstar/lib/mol-io/reader/cif/data-model.js';
import { parseCifText } from 'molstar/lib/mol-io/reader/cif/text/parser.js';
import { InputError } from '../../core/errors.ts';
import { faultAt, quote } from '../../core/faults.ts';
import { elementOf } from '../elements.ts';
import { type DataFile, detached } from '../file.ts';
import { checkLimit, MAX_JSON_BYTES } from '../limits.ts';
import type { ReadSettings } from '../options.ts';
import { toNumber } from '../table/numbers.ts';
import { type Structure, type StructureReader, structureOf } from './atoms.ts';
import { cellOf, fillCell, likeliestAlternatives, type Site } from './crystal.ts';
import { macromolecule } from './macromolecule.ts';
import { type Operator, operatorsOfGroup, parseOperator } from './space-groups.ts';

export const read: StructureReader = async (file, settings) => {
  checkLimit(file.name, file.bytes.length, MAX_JSON_BYTES, 'bytes of CIF');
  const parsed = await parseCifText(file.text()).run();
  if (parsed.isError) throw faultAt(file, parsed.line, `this is not valid CIF: ${parsed.message}`);
  const blocks = parsed.result.blocks.map((block) => new Block(file, block));
  const withAtoms = blocks.filter((block) => block.rows('atom_site_fract_x') + block.rows('atom_site_cartn_x') > 0);
  return withAtoms.flatMap((block) => {
    const structures =
      block.rows('atom_site_fract_x') > 0 ? [crystal(file, block, settings)] : models(file, block, settings);
    // A lone block's name is most often a placeholder.
    return withAtoms.length === 1 ? structures : structures.map((structure) => ({ ...structure, name: block.name }));
  });
};

/** A block's items, by their names in lower case, with `_` for the `.` that newer dictionaries have. */
class Block {
  readonly name: string;
  readonly #file: DataFile;
  readonly #fields = new Map<string, CifField | undefined>();

  constructor(file: DataFile, { header, categories }: CifBlock) {
    this.name = detached(header);
    this.#file = file;
    for (const [name, category] of Object.entries(categories)) {
      for (const field of category.fieldNames)
        this.#fields.set((field ? `${name}_${field}` : name).toLowerCase(), category.getField(field));
    }
  }

  rows(name: string): number {
    return this.#fields.get(name)?.rowCount ?? 0;
  }

  /** Empty if it is missing, `.` or `?`. */
  text(name: string, row = 0): string {
    return row < this.rows(name) ? (this.#fields.get(name)?.str(row).trim() ?? '') : '';
  }

  /** Without its uncertainty, as in 5.431(2). */
  number(name: string, row = 0, otherwise?: number): number {
    const text = this.text(name, row);
    const value = text ? toNumber(text.endsWith(')') ? text.replace(/\(\d*\)$/, '') : text) : otherwise;
    if (value !== undefined && Number.isFinite(value)) return value;
    const place = this.rows(name) > 1 ? ` in row ${row + 1}` : '';
    throw new InputError(
      `${this.#file.name}: _${name} is ${text ? `${quote(text)}, not a number,` : 'missing'}${place}`.replace(/,$/, ''),
    );
  }

  cellParameters(): number[] {
    return [
      ...[...'abc'].map((axis) => this.number(`cell_length_${axis}`)),
      ...['alpha', 'beta', 'gamma'].map((angle) => this.number(`cell_angle_${angle}`, 0, 90)),
    ];
  }

  groupName(): string {
    return this.text('space_group_name_h-m_alt') || this.text('symmetry_space_group_name_h-m');
  }

  sites(axes: string): Site[] {
    // A name that is put together for each row would be hashed for each.
    const residue = ['auth_asym_id', 'label_asym_id', 'auth_seq_id', 'label_seq_id', 'pdbx_pdb_ins_code'].map(
      (name) => `atom_site_${name}`,
    );
    const coordinates = [...'xyz'].map((axis) => `atom_site_${axes}_${axis}`);
    return Array.from({ length: this.rows(coordinates[0]) }, (_, row) => {
      const text = (name: string): string => this.text(name, row);
      const group = text('atom_site_disorder_group').replace(/^0$/, '');
      const assembly = text('atom_site_disorder_assembly');
      const alternative = text('atom_site_label_alt_id') || (assembly && group);
      const occupancy = this.number('atom_site_occupancy', row, 1);
      // SHELX names no assemblies, so occupancy alone decides, and of two equal parts the even one gives way.
      const givesWay = !alternative && group !== '' && Number(group) % 2 === 0 && occupancy === 0.5;
      return {
        element: elementOfSite(text('atom_site_type_symbol'), text('atom_site_label')),
        position: coordinates.map((name) => this.number(name, row)),
        occupancy: givesWay ? 0 : occupancy,
        assembly: alternative && (assembly || residue.map(text).join()),
        alternative,
      };
    });
  }
}

/** A type may have a charge, as in `Fe3+`. A label such as `OW1` or `HA` starts with its element. */
function elementOfSite(type: string, label: string): string {
  const letters = /[A-Za-z]*/.exec(type || label)?.[0] ?? '';
  if (letters === 'D') return 'H';
  if (/^wat/i.test(letters)) return 'O';
  const isHydroxyl = !type && /^(HO|OH|HN|HC)/.test(letters);
  return (
    (isHydroxyl ? undefined : elementOf(letters.slice(0, 2))) ?? elementOf(letters.slice(0, 1)) ?? (letters || 'X')
  );
}

function crystal(file: DataFile, block: Block, { cluster }: ReadSettings): Structure {
  const parameters = block.cellParameters();
  const cell = cellOf(file, parameters);
  // A dummy site, such as a ring's centroid, is no atom.
  const real = block.sites('fract').filter((_, row) => block.text('atom_site_calc_flag', row) !== 'dum');
  const atoms = fillCell(file, likeliestAlternatives(file, real), operatorsOf(file, block, parameters), cell);
  return structureOf(file, atoms, { cell: cluster ? undefined : cell });
}

function operatorsOf(file: DataFile, block: Block, parameters: readonly number[]): Operator[] {
  const listed = ['space_group_symop_operation_xyz', 'symmetry_equiv_pos_as_xyz'].find((name) => block.text(name));
  if (listed)
    return Array.from({ length: block.rows(listed) }, (_, row) => parseOperator(file, block.text(listed, row)));
  const others = [
    'space_group_it_number',
    'symmetry_int_tables_number',
    'space_group_name_hall',
    'symmetry_space_group_name_hall',
  ];
  const name = block.groupName() || others.map((key) => block.text(key)).find(Boolean);
  if (!name) file.warn('no symmetry is given, so the sites are taken as the whole cell');
  if (!block.groupName() && name && !/^P? ?1$/.test(name)) {
    throw new InputError(
      `${file.name}: the space group ${quote(name)} does not settle the symmetry; list its operators`,
    );
  }
  return operatorsOfGroup(file, block.groupName() || 'P 1', parameters);
}

function models(file: DataFile, block: Block, settings: ReadSettings): Structure[] {
  const byModel = new Map<string, Site[]>();
  for (const [row, site] of block.sites('cartn').entries()) {
    const model = block.text('atom_site_pdbx_pdb_model_num', row);
    if (!byModel.get(model)?.push(site)) byModel.set(model, [site]);
  }
  const stated = block.text('cell_length_a')
    ? { parameters: block.cellParameters(), group: block.groupName() }
    : undefined;
  return Array.from(byModel.values(), (sites) => macromolecule(file, sites, stated, settings));
}
