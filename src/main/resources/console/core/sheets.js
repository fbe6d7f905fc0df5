import { post, request, user } from "./api.js";
import { forgetCatalog } from "./catalog.js";
import { chosenDialect, usualDialect } from "./dialects.js";
import { go, link } from "./route.js";
import { Run, startCall } from "./run.js";
import { recall, remember, Watched } from "./state.js";

const SESSION_LOST = {
  message: "This tab's session had ended, so it has a new one. Its temporary tables, variables and settings are gone.",
};

/** A tab of the editor, which has a session of its own. */
class Sheet {
  run = null;
  /** The editor's state, with its history, while another tab is in front. */
  editing = null;
  inTransaction = false;
  #session = null;

  constructor({ name, sql = "", dialect = usualDialect(), database = user.value.databases[0] }) {
    Object.assign(this, { name, sql, dialect, database, key: Symbol() });
  }

  change(members) {
    Object.assign(this, members);
    if (members.dialect) chosenDialect.set(members.dialect);
    sheets.changed();
  }

  async execute(sql, profile) {
    if (this.run?.isRunning || !sql.trim()) return;
    const run = new Run(() => this.#start({ sql, profile, dialect: this.dialect, database: this.database }));
    this.change({ run });
    await run.ended;
    const { database = this.database, endingDialect = this.dialect, inTransaction = false } = run.call ?? {};
    this.change({ database, dialect: endingDialect, inTransaction });
    forgetCatalog();
  }

  /** What was meant for a transaction must not run outside it. */
  async #start(order) {
    const hadSession = this.#session !== null;
    this.#session ??= (await post("sessions")).id;
    try {
      return await startCall({ ...order, session: this.#session });
    } catch (problem) {
      if (problem.code !== "session_ended") throw problem;
      this.#session = null;
      if (this.inTransaction || !hadSession) throw problem;
      this.run.messages.push(SESSION_LOST);
      return this.#start(order);
    }
  }

  disconnect() {
    // A session that has ended already needs nothing more.
    const closing = this.#session && request("DELETE", `sessions/${this.#session}`).catch(() => {});
    this.#session = null;
    return closing;
  }

  toJSON() {
    return { name: this.name, sql: this.sql, dialect: this.dialect, database: this.database };
  }
}

/** The editor's tabs, which the browser remembers for each login. */
class Sheets extends Watched {
  all = [];
  current = null;
  #login = null;

  constructor() {
    super();
    user.watch(() => user.value && user.value.login !== this.#login && this.#restore(user.value.login));
    this.watch(() => remember(`sheets.${this.#login}`, { all: this.all, place: this.all.indexOf(this.current) }));
    addEventListener("pagehide", () => this.disconnect());
    addEventListener("beforeunload", (event) => this.all.some(isBusy) && event.preventDefault());
  }

  #restore(login) {
    const { all = [], place = 0 } = recall(`sheets.${login}`) ?? {};
    this.#login = login;
    this.all = all.map((saved) => new Sheet(saved));
    this.select(this.all[place] ?? this.#add({}));
  }

  #add(members) {
    let number = 1;
    while (this.all.some((sheet) => sheet.name === `Query ${number}`)) number++;
    this.all.push(new Sheet({ name: `Query ${number}`, ...members }));
    return this.all.at(-1);
  }

  select(sheet) {
    this.current = sheet;
    this.changed();
  }

  /** Shows a new tab in the editor. */
  open(members = {}) {
    this.select(this.#add(members));
    go(link("query"));
    return this.current;
  }

  close(sheet) {
    if (isBusy(sheet) && !confirm(`Close ${sheet.name}? Its work is stopped, and its transaction rolled back.`)) return;
    const place = this.all.indexOf(sheet);
    sheet.disconnect();
    this.all.splice(place, 1);
    this.select(sheet === this.current ? (this.all[place] ?? this.all.at(-1) ?? this.#add({})) : this.current);
  }

  disconnect() {
    return Promise.all(this.all.map((sheet) => sheet.disconnect()));
  }
}

const isBusy = (sheet) => sheet.inTransaction || sheet.run?.isRunning;

export const sheets = new Sheets();
