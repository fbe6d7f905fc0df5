package io.tarn.ir.function;

import io.tarn.ir.plan.Expr;
import io.tarn.ir.type.Type;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What the DuckDB forms of entries are written with. */
public final class Templates {
  /**
   * Stands for a call of the entry's Java body. A form handles the common values in SQL, and leaves
   * the rare ones and the errors to this.
   */
  public static final String JAVA = "{java}";

  private Templates() {}

  /** Uses the SQL where the condition holds, and the Java body elsewhere. */
  public static String when(String condition, String sql) {
    return "CASE WHEN " + condition + " THEN " + sql + " ELSE " + JAVA + " END";
  }

  /** Uses the Java body where the SQL gives NULL. */
  public static String orJava(String sql) {
    return "COALESCE(" + sql + ", " + JAVA + ")";
  }

  /**
   * NULL in the place of empty text. DuckDB's nullif would double the work unseen, at each level of
   * nesting.
   */
  public static String unlessEmpty(String text) {
    return "CASE WHEN " + text + " <> '' THEN " + text + " END";
  }

  /** DuckDB's rtrim of given characters is slow, and most text has no blank at its end. */
  public static String withoutTrailingBlanks(String text) {
    return "CASE WHEN suffix("
        + text
        + ", ' ') THEN rtrim("
        + text
        + ", ' ') ELSE "
        + text
        + " END";
  }

  public static String cast(String sql, Type type) {
    return "CAST(" + sql + " AS " + typeName(type) + ")";
  }

  public static String tryCast(String sql, Type type) {
    return "TRY_CAST(" + sql + " AS " + typeName(type) + ")";
  }

  /** Text as a literal, or null if a template cannot hold it. */
  public static @Nullable String literal(String text) {
    return text.indexOf('{') >= 0 || text.indexOf('\0') >= 0
        ? null
        : "'" + text.replace("'", "''") + "'";
  }

  /** The value of an argument if it is a constant; otherwise null. */
  public static @Nullable Object constant(Expr.Call call, int index) {
    return call.arguments().get(index) instanceof Expr.Constant constant ? constant.value() : null;
  }

  /** An argument that selects one of an entry's behaviours. */
  public static Expr option(Enum<?> choice) {
    return Expr.string(choice.name());
  }

  public static <E extends Enum<E>> E option(Expr.Call call, int index, Class<E> choices) {
    return Enum.valueOf(choices, (String) Objects.requireNonNull(constant(call, index)));
  }

  /** Uses the SQL for the usual rows, and the Java body for the rare ones and for errors. */
  public static String unless(String rare, String sql) {
    return rare.isEmpty() ? sql : "CASE WHEN " + rare + " THEN {java} ELSE " + sql + " END";
  }

  /** The placeholders of the arguments from {@code first} on, with commas between them. */
  public static String placeholders(Expr.Call call, int first) {
    return IntStream.range(first, call.arguments().size())
        .mapToObj(i -> "{" + i + "}")
        .collect(Collectors.joining(", "));
  }

  /** Gives the SQL the type of the call. */
  public static String typed(Expr.Call call, String sql) {
    return cast(sql, call.type());
  }

  public static Type argumentType(Expr.Call call, int index) {
    return call.arguments().get(index).type();
  }

  /** The name that a row's field has in SQL, by its index from 0. */
  public static String fieldName(int index) {
    return "f" + (index + 1);
  }

  private static String typeName(Type type) {
    return switch (type) {
      case Type.Int.UINT8 -> "UTINYINT";
      case Type.Int.INT8 -> "TINYINT";
      case Type.Int.INT16 -> "SMALLINT";
      case Type.Int.INT32 -> "INTEGER";
      case Type.Int.INT64 -> "BIGINT";
      case Type.Decimal(int precision, int scale) -> "DECIMAL(" + precision + "," + scale + ")";
      case Type.Money money -> typeName(money.asDecimal());
      case Type.Simple.REAL -> "FLOAT";
      case Type.Simple.DOUBLE -> "DOUBLE";
      case Type.Simple.BOOLEAN, Type.Simple.BIT -> "BOOLEAN";
      case Type.Simple.DATE -> "DATE";
      case Type.Text _ -> "VARCHAR";
      case Type.Simple.NUMBER -> "VARCHAR";
      default -> throw new IllegalArgumentException("no template names " + type);
    };
  }
}
