import { get, post } from "./api.js";
import { Watched } from "./state.js";

/** Of each result set. The server keeps the rest for the CSV. */
const MOST_ROWS = 250_000;
const MOST_MESSAGES = 5000;

/** A call, with what it has given so far. */
export class Run extends Watched {
  results = [];
  messages = [];
  /** How many of the earliest messages have made room for later ones. */
  dropped = 0;
  /** The server's summary, once it has taken the call. */
  call = null;
  /** Why the call could not be started or followed. */
  failure = null;
  isRunning = true;
  isCancelling = false;
  began = Date.now();
  #isAbandoned = false;

  /** Takes a function that starts or finds the call, and gives its summary. */
  constructor(opening) {
    super();
    this.ended = this.#follow(opening);
  }

  static start(order) {
    return new Run(() => startCall(order));
  }

  async #follow(opening) {
    try {
      this.call = await opening();
      this.began = Date.now() - this.call.elapsedMs;
      if (this.isCancelling) await this.cancel();
      let cursor;
      do {
        this.changed();
        const page = await get(`calls/${this.call.id}/events`, { cursor, rows: MOST_ROWS, wait: 1 });
        page.events.forEach((event) => this.#take(event));
        this.dropped += this.messages.splice(0, this.messages.length - MOST_MESSAGES).length;
        this.call = page.call;
        cursor = page.next;
      } while (cursor && !this.#isAbandoned);
    } catch (problem) {
      this.failure = problem;
    }
    this.isRunning = false;
    this.changed();
  }

  #take(event) {
    if (Array.isArray(event)) this.results.at(-1).rows.push(event);
    else if (event.result) this.results.push({ ...event.result, rows: [] });
    else if ("end" in event) this.results.at(-1).total = event.end;
    else this.messages.push(event);
  }

  get state() {
    return this.isRunning ? "running" : this.failure ? "failed" : this.call.state;
  }

  async cancel() {
    this.isCancelling = true;
    this.changed();
    // If the server is gone, following the call says so.
    if (this.call) await post(`calls/${this.call.id}/cancel`).catch(() => {});
  }

  /** Stops following the call, which goes on. */
  abandon() {
    this.#isAbandoned = true;
  }
}

export const startCall = (order) => post("calls", { valuesAsText: true, ...order });
