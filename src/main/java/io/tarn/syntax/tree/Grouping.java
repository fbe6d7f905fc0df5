package io.tarn.syntax.tree;

import java.util.List;

/** An element of GROUP BY. {@code a, b WITH ROLLUP} is {@code ROLLUP (a, b)}. */
public sealed interface Grouping {
  /** One expression, several in parentheses, or none: {@code ()}. */
  record Keys(List<Expression> keys) implements Grouping {}

  record Rollup(List<Keys> elements) implements Grouping {}

  record Cube(List<Keys> elements) implements Grouping {}

  record Sets(List<Grouping> sets) implements Grouping {}

  /** GROUP BY ALL, which keeps the groups whose rows WHERE rejects. */
  record All(List<Expression> keys) implements Grouping {}

  /** GROUP BY DISTINCT, which drops repeated sets. It is the clause's only element. */
  record Distinct(List<Grouping> elements) implements Grouping {}
}
