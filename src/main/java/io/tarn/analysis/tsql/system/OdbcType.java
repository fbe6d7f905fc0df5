package io.tarn.analysis.tsql.system;

import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A type as ODBC's catalog functions describe it.
 *
 * @param version of ODBC; the third gave dates new codes
 */
record OdbcType(TypeFacts facts, long version) {
  private static final int DATETIME = 9;
  private static final int OLD_TIMESTAMP = 11;
  private static final int TIMESTAMP = 93;

  static OdbcType of(ProcedureCall call, TypeFacts facts) {
    return new OdbcType(facts, call.text("odbcver") == null ? 2 : call.number("odbcver"));
  }

  /** Adds the columns from DATA_TYPE to SCALE. */
  static <T> SystemView<T> sized(
      SystemView<T> view, Function<T, OdbcType> type, Function<T, String> name) {
    return view.small("DATA_TYPE", e -> type.apply(e).code())
        .name("TYPE_NAME", name::apply)
        .integer("PRECISION", e -> type.apply(e).precision())
        .integer("LENGTH", e -> type.apply(e).transferLength())
        .small("SCALE", e -> type.apply(e).facts().optionalScale());
  }

  /** Adds SQL_DATA_TYPE and SQL_DATETIME_SUB. */
  static <T> SystemView<T> classified(SystemView<T> view, Function<T, OdbcType> type) {
    return view.small(
            "SQL_DATA_TYPE", e -> type.apply(e).isDatetime() ? DATETIME : type.apply(e).code())
        .small(
            "SQL_DATETIME_SUB",
            e -> type.apply(e).isDatetime() ? type.apply(e).base() == BaseType.DATE ? 1 : 3 : null);
  }

  BaseType base() {
    return facts.base();
  }

  int code() {
    if (!isDatetime()) {
      return base().odbcType();
    }
    if (base() == BaseType.DATE) {
      return version < 3 ? DATETIME : base().odbcType();
    }
    return version < 3 ? OLD_TIMESTAMP : TIMESTAMP;
  }

  private boolean isDatetime() {
    return base().isTemporal() && base().odbcType() > 0;
  }

  /** It is 0 for the max types. */
  int precision() {
    return base() == BaseType.UNIQUEIDENTIFIER ? 36 : Math.max(0, facts.size());
  }

  @Nullable Integer radix() {
    return base().isNumber() ? base().isApproximate() ? 2 : 10 : null;
  }

  @Nullable Integer octets() {
    return facts.octets() instanceof Integer octets ? Math.max(0, octets) : null;
  }

  /** The bytes that a value takes in ODBC's default C type. */
  private int transferLength() {
    return switch (base()) {
      case DECIMAL, NUMERIC, MONEY, SMALLMONEY -> facts.precision() + 2;
      case DATE -> 6;
      case TIME -> 12;
      case DATETIME, SMALLDATETIME, DATETIME2 -> 16;
      case DATETIMEOFFSET -> 20;
      default -> Math.max(0, Objects.requireNonNullElse(facts.octets(), facts.length()));
    };
  }
}
