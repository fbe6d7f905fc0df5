package io.tarn.engine.sql.cluster;

import io.tarn.engine.sql.form.Word;
import io.tarn.ir.type.Type;
import io.tarn.ir.type.TypeLabel;
import java.util.function.BiFunction;

/**
 * Converts between the types in which Iceberg keeps values, and those in which SQL computes them.
 */
final class Storage {
  private final Grammar grammar;

  Storage(Grammar grammar) {
    this.grammar = grammar;
  }

  String read(String stored, Type type) {
    return converted(
        stored,
        type,
        0,
        (value, scalar) ->
            switch (scalar) {
              case Type.Instant _ -> grammar.cast(value, scalar);
              case Type.Simple.UUID -> grammar.cast(value, scalar);
              case Type.Time _ -> grammar.readTime(value);
              case Type.Simple.INTERVAL -> readInterval(value);
              default -> value;
            });
  }

  String store(String computed, Type type) {
    return converted(
        computed,
        type,
        0,
        (value, scalar) ->
            switch (scalar) {
              case Type.Instant _ -> grammar.storeInstant(value);
              case Type.Simple.UUID -> grammar.storeUuid(value);
              case Type.Time _ -> grammar.storeTime(value);
              case Type.Simple.INTERVAL ->
                  "(%s || ' months ' || %s || ' days ' || %s || ' microseconds')"
                      .formatted(part(value, 1), part(value, 2), part(value, 3));
              default -> value;
            });
  }

  private String part(String interval, int place) {
    return grammar.cast(grammar.word(Word.ELEMENT, interval, Integer.toString(place)), Type.STRING);
  }

  private String converted(
      String value, Type type, int depth, BiFunction<String, Type, String> scalars) {
    if (type instanceof Type.Array(Type element, _)) {
      String name = "stored_" + depth;
      String each = converted(name, element, depth + 1, scalars);
      return each.equals(name) ? value : "transform(%s, %s -> %s)".formatted(value, name, each);
    }
    if (!(type instanceof Type.Row row)) {
      return scalars.apply(value, type);
    }
    for (Type.Field field : row.fields()) {
      if (!(field.type() instanceof Type.Row)
          && !converted("", field.type(), depth, scalars).isEmpty()) {
        throw grammar.refusal("a stored row with a field of type " + TypeLabel.of(field.type()));
      } else if (field.type() instanceof Type.Row) {
        converted("", field.type(), depth, scalars);
      }
    }
    // A cast takes fields by their places.
    return grammar.cast(value, type);
  }

  /** Takes what {@link #store} writes, and DuckDB's {@code 1 year 2 months 3 days -04:05:06.7}. */
  private String readInterval(String text) {
    String clock =
        "(%s * 3600000000 + %s * 60000000 + %s * 1000000 + %s)"
            .formatted(
                number(text, "([0-9]+):"),
                number(text, ":([0-9]+):"),
                number(text, ":[0-9]+:([0-9]+)"),
                grammar.cast("rpad(" + found(text, "[.]([0-9]+)") + ", 6, '0')", Type.Int.INT64));
    String parts =
        "%s * 12 + %s, %s, %s + CASE WHEN regexp_like(%s, '-[0-9]+:') THEN -1 ELSE 1 END * %s"
            .formatted(
                number(text, "(-?[0-9]+) year"),
                number(text, "(-?[0-9]+) mon"),
                number(text, "(-?[0-9]+) day"),
                number(text, "(-?[0-9]+) micro"),
                text,
                clock);
    return "CASE WHEN %s IS NOT NULL THEN %s END".formatted(text, grammar.word(Word.ARRAY, parts));
  }

  private String number(String text, String pattern) {
    return grammar.cast(found(text, pattern), Type.Int.INT64);
  }

  private static String found(String text, String pattern) {
    return "COALESCE(NULLIF(regexp_extract(%s, '%s', 1), ''), '0')".formatted(text, pattern);
  }
}
