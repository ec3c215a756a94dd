// A pair's first state. The columns' duals are those of transport on a line, where it is best to match by rank: first by
// length, and then along the diagonal for the long bars that lie together. They carry the moves between and across
// clusters, which bids would find only by raising every price of a cluster in turn. A bad guess costs only time.

// Bars whose middles lie within this share of their length match each other, and not the diagonal.
const CORE_SPREAD = 1.0 / 3.0;
// The first ε, as a share of how far the guess is off for the mean row.
const FIRST_EPSILON_SHARE = 0.5;

fn middle(bar: Bar) -> f32 {
  return 0.5 * (bar.point.x + bar.point.y);
}

fn clearState() {
  for (var side = ROWS; side <= COLUMNS; side++) {
    for (var block = 0; block < places[side] / 4; block++) {
      store(dualSlot(side, block), vec4i());
      store(mateSlot(side, block), vec4i(DIAGONAL));
    }
  }
  if LEAVES {
    for (var slot = leafSlot(ROWS, 0); slot < leafSlotCount(); slot++) { store(slot, vec4i()); }
  } else {
    for (var index = 0; index < places[ROWS] / 2; index++) {
      var values = vec4f(FAR);
      if 2 * index < roundUp(rowLayer.size, 4) { values = cell(ROWS, index); }
      store(rowPointSlot(index), bitcast<vec4i>(values));
    }
  }
}

fn guessDual(bar: i32, share: f32) {
  let diagonal = diagonalCost(barAt(COLUMNS, bar));
  let dual = min(i32(clamp(share, -1.0, 1.0) * TOP_COST), diagonal);
  setDual(COLUMNS, bar, dual);
  setMate(COLUMNS, bar, select(DIAGONAL, FREE, dual < diagonal));
}

// Two columns next in rank get duals that make them equally good for a bar halfway between their two partners.
// Returns how much more matching by rank costs in the plane than on the line.
fn transportLengths() -> f32 {
  var dual = 0.0;
  var excess = 0.0;
  var lastHeight = 0.0;
  var lastPartner = 0.0;
  for (var rank = columnLayer.size - 1; rank >= 0; rank--) {
    let bar = ranked(COLUMNS, rank);
    var partner = 0.0;
    if rank < rowLayer.size {
      let row = ranked(ROWS, rank);
      let apart = lengths(vec4f(row.point.x - bar.point.x), vec4f(row.point.y - bar.point.y)).x;
      let cost = powers(vec4f(apart, row.height, bar.height, abs(row.height - bar.height)));
      excess += min(cost.x, cost.y + cost.z) - cost.w;
      partner = row.height;
    }
    let between = 0.5 * (partner + lastPartner);
    dual += power(abs(bar.height - between)) - power(abs(lastHeight - between));
    guessDual(barOfRank(COLUMNS, rank), select(1.0, dual, partner > 0.0));
    lastHeight = bar.height;
    lastPartner = partner;
  }
  return excess;
}

// How many of each side's longest bars lie together.
fn coreSize() -> i32 {
  var low = f32(FAR);
  var high = -low;
  var rank = 0;
  for (; rank < min(rowLayer.size, columnLayer.size); rank++) {
    let row = ranked(ROWS, rank);
    let column = ranked(COLUMNS, rank);
    low = min(low, min(middle(row), middle(column)));
    high = max(high, max(middle(row), middle(column)));
    if high - low > CORE_SPREAD * min(row.point.y - row.point.x, column.point.y - column.point.x) { break; }
  }
  return rank;
}

// The same for the core's middles. Its shortest bar, which borders the other bars, keeps its dual.
fn transportMiddles(core: i32) {
  var dual = 0.0;
  var border = 0.0;
  var lastMiddle = 0.0;
  var lastPartner = 0.0;
  var at = vec2i();
  for (var matched = 0; matched < core;) {
    let ranks = vec2i(rankByMiddle(ROWS, at[ROWS]), rankByMiddle(COLUMNS, at[COLUMNS]));
    let skips = ranks >= vec2i(core);
    at += select(vec2i(1), vec2i(skips), any(skips));
    if any(skips) { continue; }
    let partner = middle(ranked(ROWS, ranks[ROWS]));
    let own = middle(ranked(COLUMNS, ranks[COLUMNS]));
    let moves = vec4f(own, lastMiddle, 0.0, 0.0) - 0.5 * (partner + lastPartner);
    let cost = powers(lengths(moves, moves));
    if matched > 0 { dual += cost.x - cost.y; }
    if ranks[COLUMNS] == core - 1 { border = dual; }
    // The rows' duals are not in use yet, and hold these until the border is known.
    setDual(ROWS, ranks[COLUMNS], bitcast<i32>(dual));
    lastMiddle = own;
    lastPartner = partner;
    matched++;
  }
  for (var rank = 0; rank < core; rank++) {
    let bar = barOfRank(COLUMNS, rank);
    guessDual(bar, f32(dualOf(COLUMNS, bar)) / TOP_COST + bitcast<f32>(dualOf(ROWS, rank)) - border);
  }
}

// Rows start on the diagonal, and so do the columns that are not yet awake.
fn restOnDiagonal() {
  for (var bar = 0; bar < rowLayer.size; bar++) { setDual(ROWS, bar, diagonalCost(barAt(ROWS, bar))); }
  for (var rank = progress.awake[COLUMNS]; rank < columnLayer.size; rank++) { guessDual(barOfRank(COLUMNS, rank), 1.0); }
}

fn start() {
  clearState();
  let excess = transportLengths();
  // At order 1, a move along the diagonal has too many equally good matchings to say much.
  if ORDER > 1 { transportMiddles(coreSize()); }
  beginPhase(min(i32(clamp(FIRST_EPSILON_SHARE * excess / f32(rowLayer.size), 0.0, 1.0) * TOP_COST), MOST_EPSILON));
  restOnDiagonal();
}
