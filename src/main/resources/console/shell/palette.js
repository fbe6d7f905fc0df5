import { useEffect, useState } from "preact/hooks";
import { user } from "../core/api.js";
import { objectsIn, schedulesIn } from "../core/catalog.js";
import { html } from "../core/html.js";
import { go, link } from "../core/route.js";
import { useLoaded } from "../core/state.js";
import { Icon } from "../parts/icon.js";
import { Dialog } from "../parts/page.js";
import { COMMANDS } from "./commands.js";

const MOST_SHOWN = 50;

async function entriesIn(database) {
  const [objects, schedules] = await Promise.all([objectsIn(database), schedulesIn(database)]);
  return [
    ...objects.map((object) => ({ ...object, remark: `${database}.${object.schema}` })),
    ...schedules.map(({ schedule_name: name }) => ({
      name,
      icon: "clock",
      remark: database,
      href: link("schedule", database, name),
    })),
  ];
}

/** The entries that hold every word, first those whose names start with the last. */
function matching(entries, typed) {
  const words = typed.toLowerCase().split(/[\s.]+/);
  const rank = (entry) => (entry.name.toLowerCase().startsWith(words.at(-1)) ? 0 : 1);
  return entries
    .filter((entry) => words.every((word) => `${entry.remark ?? ""} ${entry.name}`.toLowerCase().includes(word)))
    .sort((one, other) => rank(one) - rank(other))
    .slice(0, MOST_SHOWN);
}

/** Finds any object or command by a part of its name. */
export function Palette({ onClose }) {
  const [typed, setTyped] = useState("");
  const [place, setPlace] = useState(0);
  const { value = [] } = useLoaded(async () => (await Promise.all(user.value.databases.map(entriesIn))).flat(), []);
  const entries = matching([...COMMANDS, ...value], typed);
  useEffect(() => document.getElementById(`entry-${place}`)?.scrollIntoView({ block: "nearest" }), [place]);
  function choose(entry) {
    document.querySelector("dialog.palette").close();
    if (entry.href) go(entry.href);
    else entry.act();
  }
  function press(event) {
    const step = { ArrowDown: 1, ArrowUp: entries.length - 1 }[event.key];
    if (step) setPlace((place + step) % entries.length || 0);
    else if (event.key === "Enter" && entries[place]) choose(entries[place]);
    else return;
    event.preventDefault();
  }
  function type(event) {
    setTyped(event.target.value);
    setPlace(0);
  }
  return html`
    <${Dialog} label="Go to" kind="palette" onClose=${onClose}>
      <header>
        <${Icon} name="search" />
        <input
          role="combobox"
          aria-label="Go to"
          aria-expanded="true"
          aria-controls="entries"
          aria-activedescendant="entry-${place}"
          placeholder="A table, a routine, a schedule or a command"
          onInput=${type}
          onKeyDown=${press}
        />
      </header>
      <div id="entries" role="listbox">
        ${entries.map(
          (entry, index) => html`
            <div id="entry-${index}" role="option" aria-selected=${index === place} onClick=${() => choose(entry)}>
              <${Icon} name=${entry.icon} />
              ${entry.name}
              <small>${entry.remark}</small>
            </div>
          `,
        )}
        ${
          entries.length === 0 &&
          html`
            <p class="faint">Nothing has this name. Try a shorter part of it.</p>
          `
        }
      </div>
    <//>
  `;
}
