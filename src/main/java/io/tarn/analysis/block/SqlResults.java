package io.tarn.analysis.block;

import com.google.common.collect.Streams;
import io.tarn.analysis.Context;
import io.tarn.analysis.query.Domains;
import io.tarn.analysis.rules.TypeRules;
import io.tarn.analysis.type.Composites;
import io.tarn.ir.error.SignatureError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.type.Type;
import java.util.List;

/** Makes the columns of a SQL function's last statement into its result. */
public final class SqlResults {
  private SqlResults() {}

  /** The function's value, or one member of its set. Columns are cast as if they were stored. */
  public static Expr member(Context context, Subprogram subprogram, List<? extends Expr> columns) {
    Type type = subprogram.header().result();
    boolean isWhole =
        columns.size() == 1
            && !subprogram.isProcedure()
            && columns.getFirst().type() instanceof Type.Row
            && !(type instanceof Type.Row row
                && row.fields().size() == 1
                && row.fields().getFirst().type() instanceof Type.Row);
    if (type == Type.Pseudo.RECORD) {
      return Computing.fit(
          context, isWhole ? columns.getFirst() : Composites.row(List.copyOf(columns)), type);
    } else if (!(type instanceof Type.Row row) || isWhole) {
      if (columns.size() != 1) {
        throw mismatch(context, subprogram, "Final statement must return exactly one column.");
      }
      return Domains.checked(
          context,
          subprogram.header().resultDomain(),
          stored(context, subprogram, columns.getFirst(), type));
    } else if (columns.size() != row.fields().size()) {
      throw mismatch(
          context,
          subprogram,
          "Final statement returns too "
              + (columns.size() < row.fields().size() ? "few" : "many")
              + " columns.");
    } else {
      return Composites.row(
          row,
          Streams.zip(
                  columns.stream(),
                  row.fields().stream(),
                  (column, field) -> stored(context, subprogram, column, field.type()))
              .toList());
    }
  }

  /** A member's values, one for each column of the result. */
  public static List<Expr> spread(Expr member) {
    return member.type() instanceof Type.Row ? Composites.fields(member) : List.of(member);
  }

  private static Expr stored(Context context, Subprogram subprogram, Expr value, Type type) {
    try {
      return context.rules().convert(value, type, TypeRules.Conversion.STORE);
    } catch (SqlException e) {
      if (!e.wording().sqlState().startsWith("42")) {
        throw e;
      }
      throw mismatch(
          context,
          subprogram,
          "Actual return type is " + context.rules().nameOf(value.type()) + ".");
    }
  }

  static SqlException mismatch(Context context, Subprogram subprogram, String detail) {
    return SignatureError.BAD_DEFINITION
        .error(
            "return type mismatch in function declared to return "
                + context.rules().nameOf(subprogram.header().result()))
        .withDetail(detail);
  }
}
