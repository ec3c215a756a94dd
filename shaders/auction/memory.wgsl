// Where a pair's bars and state lie. src/distance/auction/encoding.ts writes the cells, and plan.ts the layers and groups.

struct Layer {
  firstCell: u32,
  size: i32,
  scale: f32, // makes the longest distance to the diagonal 1
  blur: f32, // the farthest that rounding to float32 moved a bar
}

struct Group {
  column: u32, // in `layers`
  firstRow: u32,
  lanes: u32,
  widest: i32, // the most bars of a row diagram
  firstState: u32,
  firstResult: u32,
  resultWords: u32, // for each lane
  audited: u32, // a bit for each lane that must also return its duals
}

struct Progress {
  stage: i32,
  epsilon: i32,
  cursor: i32, // the next bar to consider
  bidder: i32,
  bids: i32,
  phaseStart: i32, // the bids before this phase
  margin: i32,
  edges: i32,
  lower: vec2i, // long sums
  upper: vec2i,
  awake: vec2i, // for each side: how many of its longest bars take part so far
}

struct Bar {
  point: vec2f,
  height: f32, // its distance to the diagonal
  rank: i32, // from the longest bar to the shortest
}

@group(0) @binding(0) var<storage, read> groups: array<Group>;
@group(0) @binding(1) var<storage, read> layers: array<Layer>;
@group(0) @binding(2) var<storage, read> cells: array<vec4f>;
@group(0) @binding(3) var<storage, read_write> state: array<vec4i>;
@group(0) @binding(4) var<storage, read_write> results: array<u32>;

const ROWS = 0;
const COLUMNS = 1;

const NEW = 0;
const ROWS_BID = 1;
const COLUMNS_BID = 2;
const MEASURING = 3;
const LISTING = 4;
const FINISHED = 5;

const NONE = -1;
// In place of a mate: the bar goes to the diagonal, or has yet to bid.
const DIAGONAL = -1;
const FREE = -2;

// Bars come in blocks of 4, and in leaves of 16.
const LEAF = 16;
const PROGRESS_SLOTS = 4;

var<private> group: Group;
var<private> lane: u32;
var<private> rowLayer: Layer;
var<private> columnLayer: Layer;
// For each side: how many bars the state has room for. It is the same in all lanes.
var<private> places: vec2i;
var<private> progress: Progress;

fn roundUp(count: i32, step: i32) -> i32 {
  return (count + step - 1) & -step;
}

fn layerOf(side: i32) -> Layer {
  if side == ROWS { return rowLayer; }
  return columnLayer;
}

// A layer's cells: the births and then the deaths of each block; two cells for each bar; four for each four leaves.
fn cell(side: i32, index: i32) -> vec4f {
  return cells[layerOf(side).firstCell + u32(index)];
}

fn barCell(side: i32, bar: i32, part: i32) -> vec4f {
  return cell(side, roundUp(layerOf(side).size, LEAF) / 2 + 2 * bar + part);
}

fn boxCell(side: i32, leaves: i32, part: i32) -> vec4f {
  return cell(side, 5 * roundUp(layerOf(side).size, LEAF) / 2 + 4 * leaves + part);
}

fn barAt(side: i32, bar: i32) -> Bar {
  let values = barCell(side, bar, 0);
  return Bar(values.xy, values.z, i32(values.w));
}

// The host numbers bars as it was given them.
fn hostIndex(side: i32, bar: i32) -> u32 { return u32(barCell(side, bar, 1).w); }
fn barOfHostIndex(side: i32, index: i32) -> i32 { return i32(barCell(side, index, 1).x); }
fn rankByMiddle(side: i32, index: i32) -> i32 { return i32(barCell(side, index, 1).z); }

// With no leaves, the bars are in order of rank.
fn barOfRank(side: i32, rank: i32) -> i32 {
  if LEAVES { return i32(barCell(side, rank, 1).y); }
  return rank;
}

fn ranked(side: i32, rank: i32) -> Bar {
  return barAt(side, barOfRank(side, rank));
}

// A lane's slots: its progress; the duals; the mates; then each leaf's greatest dual, or with no leaves the rows' points.
// Lanes that scan in step read the same slot, so their slots are interleaved. With leaves, each lane's lie together.
fn address(slot: i32) -> u32 {
  if LEAVES { return group.firstState + lane * u32(leafSlotCount()) + u32(slot); }
  return group.firstState + u32(slot) * group.lanes + lane;
}

fn dualSlot(side: i32, block: i32) -> i32 { return PROGRESS_SLOTS + side * (places[ROWS] >> 2u) + block; }
fn mateSlot(side: i32, block: i32) -> i32 { return dualSlot(side, block) + ((places[ROWS] + places[COLUMNS]) >> 2u); }
fn rowPointSlot(index: i32) -> i32 { return mateSlot(COLUMNS, places[COLUMNS] >> 2u) + index; }
fn leafSlot(side: i32, leaves: i32) -> i32 { return rowPointSlot(side * (roundUp(places[ROWS], 4 * LEAF) >> 6u) + leaves); }
fn leafSlotCount() -> i32 { return leafSlot(COLUMNS, roundUp(places[COLUMNS], 4 * LEAF) >> 6u); }

fn load(slot: i32) -> vec4i { return state[address(slot)]; }
fn store(slot: i32, values: vec4i) { state[address(slot)] = values; }
fn loadPart(slot: i32, part: i32) -> i32 { return state[address(slot)][part & 3]; }
fn storePart(slot: i32, part: i32, value: i32) { state[address(slot)][part & 3] = value; }

fn dualOf(side: i32, bar: i32) -> i32 { return loadPart(dualSlot(side, bar >> 2u), bar); }
fn mateOf(side: i32, bar: i32) -> i32 { return loadPart(mateSlot(side, bar >> 2u), bar); }
fn setDual(side: i32, bar: i32, dual: i32) { storePart(dualSlot(side, bar >> 2u), bar, dual); }
fn setMate(side: i32, bar: i32, mate: i32) { storePart(mateSlot(side, bar >> 2u), bar, mate); }

// A block's births (axis 0) or deaths (axis 1).
fn coordinates(side: i32, block: i32, axis: i32) -> vec4f {
  if side == ROWS && !LEAVES { return bitcast<vec4f>(load(rowPointSlot(2 * block + axis))); }
  return cell(side, 2 * block + axis);
}

fn loadPair() {
  rowLayer = layers[group.firstRow + lane];
  columnLayer = layers[group.column];
  let step = select(4, LEAF, LEAVES);
  places = vec2i(roundUp(group.widest, step), roundUp(columnLayer.size, step));
  scale = min(rowLayer.scale, columnLayer.scale);
  let a = load(0);
  let b = load(1);
  let c = load(2);
  progress = Progress(a.x, a.y, a.z, a.w, b.x, b.y, b.z, b.w, c.xy, c.zw, load(3).xy);
}

fn saveProgress() {
  store(0, vec4i(progress.stage, progress.epsilon, progress.cursor, progress.bidder));
  store(1, vec4i(progress.bids, progress.phaseStart, progress.margin, progress.edges));
  store(2, vec4i(progress.lower, progress.upper));
  store(3, vec4i(progress.awake, 0, 0));
}

fn enter(stage: i32) {
  progress.stage = stage;
  progress.cursor = 0;
  progress.bidder = NONE;
}
