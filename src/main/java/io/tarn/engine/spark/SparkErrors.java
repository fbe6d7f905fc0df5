package io.tarn.engine.spark;

import io.tarn.engine.sql.form.Vocabulary;
import io.tarn.ir.error.DataError;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.QueryError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.function.arithmetic.Numbers;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the condition that an error of Spark's stands for, by the error class in its message. */
final class SparkErrors {
  private static final Pattern CLASS = Pattern.compile("\\[([A-Z_][A-Z_0-9]+)(?:\\.[A-Z_0-9]+)?] ");

  /** The starts of the classes of what Spark cannot plan. */
  private static final List<String> BEYOND_IT =
      List.of(
          "UNSUPPORTED_",
          "INVALID_SUBQUERY",
          "INVALID_NON_DETERMINISTIC",
          "DATATYPE_MISMATCH",
          "AGGREGATE_FUNCTION_WITH_NONDETERMINISTIC",
          "FAILED_TO_PARSE_TOO_COMPLEX",
          "SCALAR_SUBQUERY_IS_IN",
          "COLLECTION_SIZE_LIMIT");

  private SparkErrors() {}

  static @Nullable String raised(SQLException failure) {
    String message = String.valueOf(failure.getMessage());
    Matcher found = CLASS.matcher(message);
    if (!found.find() || !found.group(1).equals("USER_RAISED_EXCEPTION")) {
      return null;
    }
    // The Thrift server names the class once more, with that of the exception.
    int again = message.indexOf(found.group(), found.end());
    boolean repeats = again >= 0 && message.lastIndexOf('[', again - 1) == found.start();
    return message.substring(repeats ? again + found.group().length() : found.end());
  }

  static SqlException classify(SQLException failure, Vocabulary words) {
    String message = String.valueOf(failure.getMessage());
    Matcher found = CLASS.matcher(message);
    String kind = found.find() ? found.group(1) : "";
    String first = message.lines().findFirst().orElse("");
    String line = first.substring(Math.max(0, first.lastIndexOf("[" + kind)));
    if (BEYOND_IT.stream().anyMatch(kind::startsWith)) {
      return words.refusal("a statement that it turned down (" + line + ")");
    }
    return switch (kind) {
      case "DIVIDE_BY_ZERO", "REMAINDER_BY_ZERO" -> DataError.DIVIDE_BY_ZERO.error();
      case "SCALAR_SUBQUERY_TOO_MANY_ROWS" -> QueryError.MANY_ROWS.error();
      case "ARITHMETIC_OVERFLOW" ->
          overflow(
              line.contains("integer overflow")
                  ? "int"
                  : line.contains("decimal") ? "numeric" : "bigint");
      case "CAST_OVERFLOW", "CAST_OVERFLOW_IN_TABLE_INSERT" ->
          overflow(line.contains("to \"INT\"") ? "int" : "bigint");
      case "NUMERIC_VALUE_OUT_OF_RANGE", "NUMERIC_OUT_OF_SUPPORTED_RANGE" -> overflow("numeric");
      case "SPARK_JOB_CANCELLED" -> GeneralError.CANCELLED.error();
      case "UNABLE_TO_ACQUIRE_MEMORY" -> GeneralError.OUT_OF_MEMORY.error(line);
      default -> GeneralError.ENGINE_FAILED.error(line);
    };
  }

  private static SqlException overflow(String type) {
    return Numbers.overflow("expression", type);
  }
}
