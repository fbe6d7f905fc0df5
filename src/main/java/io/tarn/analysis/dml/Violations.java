package io.tarn.analysis.dml;

import io.tarn.analysis.Context;
import io.tarn.analysis.Language;
import io.tarn.ir.access.Privilege;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.error.ViolationError;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.schema.Constraint;
import io.tarn.ir.schema.Schema;
import io.tarn.ir.schema.Table;
import io.tarn.ir.session.Setting;
import io.tarn.ir.text.PostgresText;
import io.tarn.ir.type.Type;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The errors of a table's constraints, as PostgreSQL gives them: with the values at fault. */
public final class Violations {
  private static final int LONGEST_VALUE = 64;

  /** Takes the time zone, the texts before and after the values, and the values. */
  private static final ScalarFunction DETAIL =
      ScalarFunction.specialised(
              "violation_detail",
              call ->
                  values -> {
                    ZoneId zone = ZoneId.of((String) values[0]);
                    return IntStream.range(3, values.length)
                        .mapToObj(i ->
                            values[i] == null
                                ? "null"
                                : cut(
                                    PostgresText.write(
                                        values[i], call.arguments().get(i).type(), zone)))
                        .collect(Collectors.joining(", ", (String) values[1], (String) values[2]));
                  })
          .acceptingNulls();

  private final Context context;
  private final Table table;

  public Violations(Context context, Table table) {
    this.context = context;
    this.table = table;
  }

  private static String cut(String value) {
    return value.codePointCount(0, value.length()) > LONGEST_VALUE
        ? value.substring(0, value.offsetByCodePoints(0, LONGEST_VALUE)) + "..."
        : value;
  }

  /** The error itself, where no values are shown. */
  public SqlException error(ViolationError error, String subject) {
    return error.error(schema(), table.name(), subject, "");
  }

  Expr.Fail failure(ViolationError error, Expr subject, Expr detail) {
    return new Expr.Fail(
        error,
        List.of(Expr.string(schema()), Expr.string(table.name()), subject, detail),
        Type.Simple.BOOLEAN);
  }

  Expr.Fail ofRow(ViolationError error, Expr subject, List<Column> row) {
    return failure(error, subject, detail("Failing row contains (", row, ")."));
  }

  Expr.Fail ofKey(
      ViolationError error,
      Constraint constraint,
      List<String> names,
      List<? extends Expr> key,
      String verdict) {
    return failure(
        error,
        Expr.string(constraint.name()),
        detail("Key (" + String.join(", ", names) + ")=(", key, ") " + verdict + "."));
  }

  /** Adds the name of the other table of a foreign key. */
  static Expr.Fail naming(Expr.Fail failure, Table other) {
    return new Expr.Fail(
        failure.condition(),
        Stream.concat(failure.arguments().stream(), Stream.of(Expr.string(other.name()))).toList(),
        failure.type());
  }

  /** The values are shown only to one who could read them. */
  Expr detail(String before, List<? extends Expr> values, String after) {
    if (!context.permits().hasOwn(Privilege.SELECT, table)) {
      return Expr.string("");
    }
    List<Expr> arguments = new ArrayList<>();
    Stream.of((String) context.setting(Setting.TIME_ZONE), before, after)
        .map(Expr::string)
        .forEach(arguments::add);
    arguments.addAll(values);
    return new Expr.Call(DETAIL, arguments, Type.STRING);
  }

  private String schema() {
    return context.names().byId(table.parent()) instanceof Schema schema
        ? context.has(Language.Trait.USERS_HAVE_SCHEMAS)
            ? schema.name().toUpperCase(Locale.ROOT)
            : (schema.name().equals(Schema.DEFAULT) ? "public" : schema.name())
        : "pg_temp";
  }
}
