package io.tarn.differential;

import com.google.common.base.Splitter;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One of PostgreSQL's types, with values to try.
 *
 * @param all the ordinary values, then those at the type's edges
 */
record SampledType(String name, String sql, List<String> ordinary, List<String> all) {
  static final List<SampledType> ALL =
      Forms.lines("values").stream().map(SampledType::parse).toList();

  /** The types of the columns of generated queries. */
  static final List<String> RELATIONAL =
      List.of(
          "int",
          "bigint",
          "numeric",
          "text",
          "bool",
          "date",
          "timestamp",
          "interval",
          "ints",
          "jsonb");

  private static SampledType parse(String line) {
    List<String> halves = Splitter.on(" ||").splitToList(line);
    List<String> first = Splitter.on(" | ").splitToList(halves.getFirst());
    List<String> ordinary = first.subList(2, first.size());
    Stream<String> edges =
        halves.getLast().isEmpty()
            ? Stream.of()
            : Splitter.on(" | ").splitToStream(halves.getLast().substring(1));
    return new SampledType(
        first.get(0), first.get(1), ordinary, Stream.concat(ordinary.stream(), edges).toList());
  }

  static SampledType named(String name) {
    return ALL.stream().filter(type -> type.name().equals(name)).findFirst().orElseThrow();
  }

  static String anyRelational(Dice dice) {
    return dice.oneIn(3) ? "int" : dice.pick(RELATIONAL);
  }

  String ordinaryValue(Dice dice) {
    return literal(dice.oneIn(8) ? null : dice.pick(ordinary));
  }

  String literal(@Nullable String value) {
    if (value != null
        && (name.equals("int")
            || name.equals("bool")
            || (name.equals("numeric") && value.contains(".")))) {
      return value.startsWith("-") ? "(" + value + ")" : value;
    }
    return (value == null ? "NULL" : "'" + value.replace("'", "''") + "'") + "::" + sql;
  }
}
