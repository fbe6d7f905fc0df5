import { useEffect, useLayoutEffect, useReducer, useState } from "preact/hooks";

/** Something that components watch, and that tells them when it has changed. */
export class Watched {
  #watchers = new Set();

  watch(watcher) {
    this.#watchers.add(watcher);
    return () => this.#watchers.delete(watcher);
  }

  changed() {
    this.#watchers.forEach((watcher) => watcher());
  }
}

export class Cell extends Watched {
  constructor(value) {
    super();
    this.value = value;
  }

  set(value) {
    this.value = value;
    this.changed();
  }
}

/** A cell that this browser remembers. */
export function rememberedCell(key, usual) {
  const cell = new Cell(recall(key) ?? usual);
  cell.watch(() => remember(key, cell.value));
  return cell;
}

export function recall(key) {
  return JSON.parse(localStorage.getItem(`tarn.${key}`));
}

export function remember(key, value) {
  try {
    localStorage.setItem(`tarn.${key}`, JSON.stringify(value));
  } catch (problem) {
    console.warn(`The browser has no room to remember ${key}.`, problem);
  }
}

/** Draws the component again whenever the thing changes. */
export function useWatched(watched) {
  const [, redraw] = useReducer((count) => count + 1, 0);
  useLayoutEffect(() => watched?.watch(redraw), [watched]);
  return watched;
}

export const useCell = (cell) => useWatched(cell).value;

/** Loads a value when its inputs change. The last one stays in view until the next has come. */
export function useLoaded(load, inputs) {
  const [state, setState] = useState({});
  const [turn, reload] = useReducer((count) => count + 1, 0);
  useEffect(() => {
    let isWanted = true;
    load().then(
      (value) => isWanted && setState({ value }),
      (error) => isWanted && setState({ error }),
    );
    return () => (isWanted = false);
  }, [...inputs, turn]);
  return { ...state, reload };
}

/** Loads again and again while the page is in view. */
export function useReloading(loaded, milliseconds) {
  useEffect(() => {
    const timer = setInterval(() => document.hidden || loaded.reload(), milliseconds);
    return () => clearInterval(timer);
  }, []);
  return loaded;
}

/** The element's width and height. */
export function useSize(element) {
  const [size, setSize] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const measure = () => setSize({ width: element.current.clientWidth, height: element.current.clientHeight });
    const observer = new ResizeObserver(() => element.current && measure());
    observer.observe(element.current);
    measure();
    return () => observer.disconnect();
  }, []);
  return size;
}
