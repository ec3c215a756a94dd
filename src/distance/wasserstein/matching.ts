// A partial matching, as amounts of bars moved between nodes, so that equal bars move in bulk. A node is a site of either
// layer. Each pair of nodes that share bars has two links, 2k and 2k + 1, one in each node's list.
import { FIRST_LENGTH, grow } from './growth.ts';

/** The end of a list of links. */
export const NO_LINK = -1;

export const MATCHED = {
  /** By node: how many of its bars have no mate. */
  unmatched: new Int32Array(FIRST_LENGTH),
  firstLinks: new Int32Array(FIRST_LENGTH),
};

export const LINKS = {
  /** The node at the far end. */
  partners: new Int32Array(FIRST_LENGTH),
  amounts: new Int32Array(FIRST_LENGTH),
  next: new Int32Array(FIRST_LENGTH),
  previous: new Int32Array(FIRST_LENGTH),
};

let linksMade = 0;
/** The links that were given up form a list of their own. */
let spareLink = NO_LINK;

/** Starts with nothing matched. The caller sets how many bars each node has. */
export function clearMatching(nodes: number, mostMatches: number): void {
  if (nodes > MATCHED.unmatched.length) grow(MATCHED, nodes);
  if (2 * mostMatches > LINKS.next.length) grow(LINKS, 2 * mostMatches);
  const { firstLinks } = MATCHED;
  for (let node = 0; node < nodes; node++) firstLinks[node] = NO_LINK;
  linksMade = 0;
  spareLink = NO_LINK;
}

/** Matches bars that have no mates. */
export function match(a: number, b: number, amount: number): void {
  const { unmatched } = MATCHED;
  const { amounts, next } = LINKS;
  unmatched[a] -= amount;
  unmatched[b] -= amount;
  let link = linkBetween(a, b);
  if (link !== NO_LINK) {
    amounts[link ^ 1] = amounts[link] += amount;
    return;
  }
  if (spareLink === NO_LINK) {
    link = linksMade;
    linksMade += 2;
  } else {
    link = spareLink;
    spareLink = next[link];
  }
  attach(link, a, b, amount);
  attach(link ^ 1, b, a, amount);
}

/** Matches as many bars of two nodes as have no mates. */
export function matchFreeBars(a: number, b: number): void {
  const amount = Math.min(MATCHED.unmatched[a], MATCHED.unmatched[b]);
  if (amount > 0) match(a, b, amount);
}

/** Frees some of the bars that a link joins. */
export function unmatch(link: number, amount: number): void {
  const { unmatched } = MATCHED;
  const { partners, amounts, next } = LINKS;
  unmatched[partners[link]] += amount;
  unmatched[partners[link ^ 1]] += amount;
  amounts[link ^ 1] = amounts[link] -= amount;
  if (amounts[link] > 0) return;
  detach(link);
  detach(link ^ 1);
  next[link] = spareLink;
  spareLink = link;
}

/** Walks both lists in step, so that it ends with the shorter. */
function linkBetween(a: number, b: number): number {
  const { partners, next } = LINKS;
  let fromA = MATCHED.firstLinks[a];
  let fromB = MATCHED.firstLinks[b];
  for (; fromA !== NO_LINK && fromB !== NO_LINK; fromA = next[fromA], fromB = next[fromB]) {
    if (partners[fromA] === b) return fromA;
    if (partners[fromB] === a) return fromB;
  }
  return NO_LINK;
}

function attach(link: number, node: number, partner: number, amount: number): void {
  const { firstLinks } = MATCHED;
  const { partners, amounts, next, previous } = LINKS;
  const first = firstLinks[node];
  partners[link] = partner;
  amounts[link] = amount;
  next[link] = first;
  previous[link] = NO_LINK;
  if (first !== NO_LINK) previous[first] = link;
  firstLinks[node] = link;
}

function detach(link: number): void {
  const { partners, next, previous } = LINKS;
  if (previous[link] === NO_LINK) MATCHED.firstLinks[partners[link ^ 1]] = next[link];
  else next[previous[link]] = next[link];
  if (next[link] !== NO_LINK) previous[next[link]] = previous[link];
}
