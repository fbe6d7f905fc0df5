import htm from "htm";
import { h } from "preact";

const build = htm.bind(h);
const templates = new WeakMap();

/** htm drops the blanks around a line break, but the formatter puts one where a space stood beside a word. */
const spaced = (text) => text.replace(/(?<=[^>\s])\s*\n\s*|\s*\n\s*(?=[^<\s.,])/g, " ");

/** Makes elements from a template. What is put into one stays text. */
export function html(texts, ...values) {
  if (!templates.has(texts)) templates.set(texts, texts.map(spaced));
  return build(templates.get(texts), ...values);
}

/** The names of the classes whose conditions hold. */
export function classes(conditions) {
  return Object.keys(conditions)
    .filter((name) => conditions[name])
    .join(" ");
}
