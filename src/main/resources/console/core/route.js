import { Cell } from "./state.js";

const partsOf = (hash) => hash.slice(2).split("/").map(decoded);

function decoded(part) {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}

/** The page's name, and then what it shows. */
export const route = new Cell(partsOf(location.hash));

addEventListener("hashchange", () => route.set(partsOf(location.hash)));

export const link = (...parts) => `#/${parts.map((part) => encodeURIComponent(part ?? "")).join("/")}`;

export function go(href) {
  location.hash = href;
}
