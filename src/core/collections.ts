export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const group = groups.get(keyOf(item));
    if (group) group.push(item);
    else groups.set(keyOf(item), [item]);
  }
  return groups;
}

export function inGroups<Item>(items: readonly Item[], size: number): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, index) =>
    items.slice(index * size, (index + 1) * size),
  );
}

export function byId<Item extends { id: string }>(items: readonly Item[]): Map<string, Item> {
  return new Map(items.map((item) => [item.id, item]));
}

/** Sets by key, with no empty set left behind. */
export class SetMap<Key, Value> {
  readonly #sets = new Map<Key, Set<Value>>();

  get(key: Key): Iterable<Value> {
    return this.#sets.get(key) ?? [];
  }

  has(key: Key, value: Value): boolean {
    return this.#sets.get(key)?.has(value) ?? false;
  }

  add(key: Key, value: Value): void {
    this.#sets.set(key, (this.#sets.get(key) ?? new Set<Value>()).add(value));
  }

  delete(key: Key, value: Value): void {
    const set = this.#sets.get(key);
    if (set?.delete(value) && set.size === 0) this.#sets.delete(key);
  }

  *values(): Iterable<Value> {
    for (const set of this.#sets.values()) yield* set;
  }
}

/** The items that were set last: at least `most` by weight, and at most about twice that. Cheaper than an LRU cache. */
export class Recent<Item> {
  #newer = new Map<string, Item>();
  #older = new Map<string, Item>();
  #weight = 0;

  constructor(
    readonly most: number,
    readonly weigh: (item: Item) => number,
  ) {}

  get(key: string): Item | undefined {
    return this.#newer.get(key) ?? this.#older.get(key);
  }

  set(key: string, item: Item): void {
    this.#newer.set(key, item);
    this.#weight += this.weigh(item);
    if (this.#weight > this.most) [this.#older, this.#newer, this.#weight] = [this.#newer, new Map(), 0];
  }

  clear(): void {
    this.#older.clear();
    this.#newer.clear();
    this.#weight = 0;
  }
}
