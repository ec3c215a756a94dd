/** A four-way heap of small integers, each present at most once, whose keys can be lowered in place. */
export class MinHeap {
  size = 0;
  #keys: Float64Array = new Float64Array(0);
  #items: Int32Array = new Int32Array(0);
  #positions: Int32Array = new Int32Array(0);

  /** Makes room for items below `count`. The heap must be empty. */
  reserve(count: number): void {
    if (count <= this.#items.length) return;
    const capacity = Math.ceil(1.25 * count);
    this.#keys = new Float64Array(capacity);
    this.#items = new Int32Array(capacity);
    this.#positions = new Int32Array(capacity).fill(-1);
  }

  get leastKey(): number {
    return this.size > 0 ? this.#keys[0] : Infinity;
  }

  /** Adds an item, or lowers its key. */
  offer(item: number, key: number): void {
    const keys = this.#keys;
    const items = this.#items;
    const positions = this.#positions;
    let at = positions[item] < 0 ? this.size++ : positions[item];
    while (at > 0) {
      const parent = (at - 1) >> 2;
      if (keys[parent] <= key) break;
      keys[at] = keys[parent];
      items[at] = items[parent];
      positions[items[at]] = at;
      at = parent;
    }
    keys[at] = key;
    items[at] = item;
    positions[item] = at;
  }

  /** Removes the item of least key. */
  pop(): number {
    const keys = this.#keys;
    const items = this.#items;
    const positions = this.#positions;
    const top = items[0];
    const size = --this.size;
    const key = keys[size];
    const item = items[size];
    let at = 0;
    for (let first = 1; first < size; first = 4 * at + 1) {
      let child = first;
      const end = Math.min(first + 4, size);
      for (let next = first + 1; next < end; next++) child += (next - child) & -Number(keys[next] < keys[child]);
      if (key <= keys[child]) break;
      keys[at] = keys[child];
      items[at] = items[child];
      positions[items[at]] = at;
      at = child;
    }
    keys[at] = key;
    items[at] = item;
    positions[item] = at;
    positions[top] = -1;
    return top;
  }

  /** Removes any one item. */
  drop(): number {
    const item = this.#items[--this.size];
    this.#positions[item] = -1;
    return item;
  }
}
