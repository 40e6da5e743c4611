import { useLayoutEffect, useState } from 'preact/hooks';

/** A value that many components show, and that anything may change. */
export class Cell<Value> {
  #value: Value;
  readonly #listeners = new Set<(value: Value) => void>();

  constructor(value: Value) {
    this.#value = value;
  }

  get(): Value {
    return this.#value;
  }

  set(value: Value): void {
    if (value === this.#value) return;
    this.#value = value;
    for (const listener of [...this.#listeners]) listener(value);
  }

  /** Returns the function that stops listening. */
  listen(listener: (value: Value) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }
}

export function useCell<Value>(cell: Cell<Value>): Value {
  const [, keep] = useState(() => cell.get());
  useLayoutEffect(() => {
    keep(() => cell.get());
    return cell.listen((value) => keep(() => value));
  }, [cell]);
  return cell.get();
}
