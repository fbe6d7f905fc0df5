package io.tarn.ir.result;

import io.tarn.ir.type.Type;
import java.util.List;

/** What a statement gives its client, as far as that can be told without running it. */
public record Shape(Kind kind, List<Type.Field> columns) {
  public static final Shape NOTHING = new Shape(Kind.NOTHING, List.of());
  public static final Shape UNKNOWN = new Shape(Kind.UNKNOWN, List.of());

  /** How many result sets there are. */
  public enum Kind {
    NOTHING,
    ONE_RESULT,
    /**
     * Any number, as from a T-SQL or LPSQL procedure. A door that is asked to describe such a
     * portal just before running it can answer with the first result set's columns.
     */
    UNKNOWN
  }

  public static Shape of(List<Type.Field> columns) {
    return new Shape(Kind.ONE_RESULT, columns);
  }
}
