import { post, user } from "../core/api.js";
import { link } from "../core/route.js";
import { sheets } from "../core/sheets.js";
import { rememberedCell } from "../core/state.js";

export const PLACES = [
  { page: "query", name: "Editor", icon: "code" },
  { page: "history", name: "History", icon: "history" },
  { page: "lineage", name: "Lineage", icon: "graph" },
].map((place) => ({ ...place, href: link(place.page) }));

/** Null follows the system. */
const theme = rememberedCell("theme", null);

function applyTheme() {
  document.documentElement.style.colorScheme = theme.value ?? "";
}

applyTheme();
theme.watch(applyTheme);

export function switchTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const next = (theme.value ?? system) === "dark" ? "light" : "dark";
  theme.set(next === system ? null : next);
}

export async function logOut() {
  await sheets.disconnect();
  await post("logout");
  user.set(null);
}

export const COMMANDS = [
  { name: "New query", icon: "plus", act: () => sheets.open() },
  ...PLACES,
  { name: "Tokens", icon: "key", href: link("tokens") },
  { name: "Switch between light and dark", icon: "moon", act: switchTheme },
  { name: "Log out", icon: "leave", act: logOut },
];
