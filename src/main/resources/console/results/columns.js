const CHARACTER_WIDTH = 7.6;
const SAMPLE = 100;
const COLLATOR = new Intl.Collator();

/** Widths that fit each column's heading, and its first and last values. */
export function widthsOf({ columns, types, rows }) {
  const sample = [...rows.slice(0, SAMPLE), ...rows.slice(-SAMPLE)];
  return columns.map((name, column) => {
    const longest = Math.max(
      ...sample.map((row) => row[column]?.length ?? 4),
      (name.length || 9) + 2,
      types[column].length * 0.85,
    );
    return Math.ceil(Math.min(Math.max(440, 1200 / columns.length), Math.max(72, longest * CHARACTER_WIDTH + 26)));
  });
}

/** Numbers that a double cannot tell apart are told apart by their digits. */
function compareNumbers(one, other) {
  return one - other || (one[0] === "-" ? -1 : 1) * one.localeCompare(other, "en", { numeric: true });
}

/** The rows in the order of a column, with NULL last. */
export function sortedRows({ rows, kinds }, sort) {
  if (!sort) return rows;
  const { column, isDescending } = sort;
  const compare = kinds[column] === "number" ? compareNumbers : COLLATOR.compare;
  return rows.toSorted(({ [column]: one }, { [column]: other }) =>
    one === null || other === null ? (one === null) - (other === null) : (isDescending ? -1 : 1) * compare(one, other),
  );
}
