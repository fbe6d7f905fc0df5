package io.tarn.engine.sql;

import io.tarn.ir.plan.Column;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;

/** What every engine spells alike. */
public final class SqlText {
  /** Parsers recurse once for each term of a chain. */
  private static final int LONGEST_CHAIN = 32;

  private SqlText() {}

  public static String name(Column column) {
    return "c" + column.id();
  }

  public static <T> String list(Collection<T> items, Function<T, String> sql) {
    List<String> parts = new ArrayList<>(items.size());
    for (T item : items) {
      parts.add(sql.apply(item));
    }
    return String.join(", ", parts);
  }

  public static String orderBy(List<Select.Key> keys) {
    return keys.isEmpty()
        ? ""
        : " ORDER BY " + SqlText.list(keys, key -> key.value() + key.direction());
  }

  /** Joins terms by an associative operator, in a tree that stays shallow however many they are. */
  public static String balanced(List<String> terms, String operator) {
    if (terms.size() <= LONGEST_CHAIN) {
      return "(" + String.join(operator, terms) + ")";
    }
    List<String> groups = new ArrayList<>();
    for (int i = 0; i < terms.size(); i += LONGEST_CHAIN) {
      groups.add(balanced(terms.subList(i, Math.min(terms.size(), i + LONGEST_CHAIN)), operator));
    }
    return balanced(groups, operator);
  }
}
