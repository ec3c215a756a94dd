// What the host needs to accept a matching in time linear in the bars. It relies on nothing that the bidding did.
//
// Measuring gives each row the greatest dual that the columns' duals allow under the true costs, whatever the rounding.
// The duals then sum to a lower bound on every matching. If that is too far below the matching's cost, listing names each
// edge that costs less than `margin` above its two duals. The margin is the most by which the rows' own edges can cost
// more than their duals, in all, so a cheaper matching can use no edge that is not listed.
//
// src/distance/auction/result.ts describes the words that are returned.

const INDEX_BITS = select(8u, 16u, LEAVES);
const INDICES_A_WORD = 32 / i32(INDEX_BITS);
const MOST_MARGIN = TOP_COST / 64;

// A long sum is x · 2¹⁵ + y.
fn plus(sum: vec2i, value: i32) -> vec2i {
  let low = sum.y + (value & 0x7fff);
  return vec2i(sum.x + (value >> 15u) + (low >> 15u), low & 0x7fff);
}

fn rounded(sum: vec2i) -> f32 {
  return f32(sum.x) * 32768.0 + f32(sum.y);
}

fn firstWord() -> u32 {
  return group.firstResult + lane * group.resultWords;
}

fn listWord() -> u32 {
  return firstWord() + 1u + u32(roundUp(group.widest, INDICES_A_WORD) / INDICES_A_WORD);
}

// How many edges the result has room for. It is negative if there is no room for a list.
fn edgeRoom() -> i32 {
  return (i32(firstWord() + group.resultWords - listWord()) - 2) * (INDICES_A_WORD / 2);
}

fn listEdge(column: i32, cost: i32) {
  let row = progress.cursor;
  if column == mateOf(ROWS, row) { return; }
  // No optimal matching needs an edge that costs as much as sending both its bars to the diagonal.
  if cost >= mostDiagonalCost(barAt(ROWS, row)) + mostDiagonalCost(barAt(COLUMNS, column)) { return; }
  if progress.edges < edgeRoom() {
    let edge = hostIndex(ROWS, row) | (hostIndex(COLUMNS, column) << INDEX_BITS);
    let bit = u32(progress.edges) * 2u * INDEX_BITS;
    results[listWord() + 2u + (bit >> 5u)] |= edge << (bit & 31u);
  }
  progress.edges++;
}

// With no loop, so that a turn takes no more loop steps for listing.
fn listEdges(block: i32, cost: vec4i, near: vec4<bool>) {
  if near.x { listEdge(4 * block, cost.x); }
  if near.y { listEdge(4 * block + 1, cost.y); }
  if near.z { listEdge(4 * block + 2, cost.z); }
  if near.w { listEdge(4 * block + 3, cost.w); }
}

// Once bidding is over for good, the certificate may overwrite the duals.
fn isLastPhase() -> bool {
  return progress.epsilon == LEAST_EPSILON;
}

// An unmatched column's dual is its true diagonal cost. Rows are measured against the most that this can be.
fn measureColumns() {
  for (var column = 0; column < columnLayer.size; column++) {
    progress.lower = plus(progress.lower, dualOf(COLUMNS, column));
    if mateOf(COLUMNS, column) >= 0 { continue; }
    let cost = mostDiagonalCost(barAt(COLUMNS, column));
    progress.upper = plus(progress.upper, cost);
    if isLastPhase() { setDual(COLUMNS, column, cost); }
  }
}

// After a scan that found `best`.
fn measureRow(row: i32, bar: Bar, best: i32) {
  let mate = mateOf(ROWS, row);
  var cost = mostDiagonalCost(bar);
  var own = cost;
  var rival = choice.best;
  if mate >= 0 {
    cost = mostCost(bar.point - barAt(COLUMNS, mate).point);
    own = cost - dualOf(COLUMNS, mate);
    rival = min(diagonalCost(bar), select(choice.best, choice.second, best == mate));
  }
  progress.lower = plus(progress.lower, min(choice.best, diagonalCost(bar)));
  progress.upper = plus(progress.upper, cost);
  if !isLastPhase() { return; }
  progress.margin = min(progress.margin + min(max(own, rival) - rival, MOST_MARGIN), MOST_MARGIN);
  setDual(ROWS, row, min(own, rival));
}

fn gap() -> f32 {
  return rounded(progress.upper - progress.lower);
}

fn endMeasuring() {
  // The factor covers the rounding of this test, and of the bound as it is returned.
  if gap() <= (0.99 * GAP_SHARE - 1e-6) * rounded(progress.upper) {
    writeResult();
  } else if !isLastPhase() {
    progress.lower = vec2i();
    progress.upper = vec2i();
    beginPhase(progress.epsilon / 4);
  } else {
    enter(select(LISTING, FINISHED, edgeRoom() < 0 || progress.margin == MOST_MARGIN));
  }
}

fn writeResult() {
  let wasListing = progress.stage == LISTING;
  enter(FINISHED);
  if wasListing {
    let size = f32(max(progress.edges, 1)) / (LEAST_EDGES_A_BAR * f32(group.widest + SPARE_BARS));
    atomicAdd(&counts.lists[clamp(i32(ceil(log2(size))), 0, LIST_CLASSES - 1)], 1u);
    if progress.edges > edgeRoom() { return; }
    results[listWord()] = u32(gap() * (1.0 + 4.0 * ROUNDING)) + 1u;
    results[listWord() + 1u] = u32(progress.edges);
  }
  results[firstWord()] = bitcast<u32>(max(rounded(progress.lower), 0.0));
  var word = 0u;
  for (var index = 0; index < rowLayer.size; index++) {
    let mate = mateOf(ROWS, barOfHostIndex(ROWS, index));
    let part = index & (INDICES_A_WORD - 1);
    if mate >= 0 { word |= (hostIndex(COLUMNS, mate) + 1u) << (u32(part) * INDEX_BITS); }
    if part == INDICES_A_WORD - 1 || index == rowLayer.size - 1 {
      results[firstWord() + 1u + u32(index / INDICES_A_WORD)] = word;
      word = 0u;
    }
  }
  if ((group.audited >> lane) & 1u) == 0u { return; }
  let before = countOneBits(group.audited & ((1u << lane) - 1u));
  let first = group.firstResult + group.lanes * group.resultWords + before * u32(columnLayer.size);
  for (var column = 0; column < columnLayer.size; column++) {
    results[first + hostIndex(COLUMNS, column)] = bitcast<u32>(dualOf(COLUMNS, column));
  }
}

fn certifyRows(turns: i32) {
  let listing = progress.stage == LISTING;
  for (var turn = 0; turn < turns && progress.cursor < rowLayer.size; turn++) {
    let bar = barAt(ROWS, progress.cursor);
    let limit = select(mostDiagonalCost(bar), dualOf(ROWS, progress.cursor) + progress.margin, listing);
    let best = scan(Search(COLUMNS, bar.point, true, listing), limit);
    if !listing { measureRow(progress.cursor, bar, best); }
    progress.cursor++;
  }
}

fn certify(turns: i32) {
  for (var stage = MEASURING; stage <= LISTING; stage++) {
    if progress.stage != stage { continue; }
    if stage == MEASURING && progress.cursor == 0 {
      measureColumns();
      if LEAVES { findGreatestDuals(COLUMNS); }
    }
    // With no margin, no edge is better than a row's own.
    if stage == LISTING && progress.margin == 0 { progress.cursor = rowLayer.size; }
    certifyRows(turns / 2);
    if progress.cursor < rowLayer.size { continue; }
    if stage == MEASURING { endMeasuring(); } else { writeResult(); }
  }
}
