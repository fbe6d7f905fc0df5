package io.tarn.ir.function.jsonb;

import com.google.common.base.Utf8;
import io.tarn.ir.type.Values;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A document taken apart, as jsonb sees it: a key stands once, and a number is exact. */
public sealed interface Json {
  /** Shorter keys come first, and those of one length go by their bytes. */
  Comparator<String> KEY_ORDER =
      Comparator.<String>comparingInt(Utf8::encodedLength).thenComparing(Values::compare);

  enum Word implements Json {
    NULL,
    FALSE,
    TRUE
  }

  record Text(String value) implements Json {}

  record Numeric(BigDecimal value) implements Json {}

  record Items(List<Json> values) implements Json {}

  record Members(SortedMap<String, Json> values) implements Json {
    public static Members of(Map<String, Json> values) {
      SortedMap<String, Json> sorted = new TreeMap<>(KEY_ORDER);
      sorted.putAll(values);
      return new Members(sorted);
    }

    /** A null value removes the key. */
    Members with(String key, @Nullable Json value) {
      Members changed = of(values);
      changed.values.compute(key, (_, _) -> value);
      return changed;
    }
  }

  default boolean isScalar() {
    return !(this instanceof Items || this instanceof Members);
  }

  /** The name that jsonb_typeof gives. */
  default String kind() {
    return switch (this) {
      case Word word -> word == Word.NULL ? "null" : "boolean";
      case Text _ -> "string";
      case Numeric _ -> "number";
      case Items _ -> "array";
      case Members _ -> "object";
    };
  }
}
