package io.tarn.engine.duckdb;

import io.tarn.ir.error.Condition;
import io.tarn.ir.error.DataError;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.QueryError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.function.arithmetic.Numbers;
import java.util.Arrays;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.text.StringEscapeUtils;

/** Finds the condition that a message of DuckDB's stands for. */
final class Errors {
  /** Starts the text of an error that generated SQL raises; a condition's name follows. */
  static final String TAG = "tarn:";

  private static final String SEPARATOR = "\u001f";
  private static final Pattern KIND = Pattern.compile("([A-Z][A-Za-z ]*) Error: ");
  private static final Pattern TYPE =
      Pattern.compile(
          "\\b(U?INT(?:8|16|32|64|128)|DECIMAL|FLOAT|DOUBLE)\\b", Pattern.CASE_INSENSITIVE);
  private static final Pattern INNER_MESSAGE =
      Pattern.compile("\"exception_message\":\"((?:[^\"\\\\]|\\\\.)*+)\"");
  private static final Pattern QUOTED = Pattern.compile("[\"']([^\"']+)[\"']");

  private Errors() {}

  static SqlException classify(String message) {
    Matcher start = KIND.matcher(message);
    String kind = start.find() ? start.group(1) : "";
    String detail = kind.isEmpty() ? message : message.substring(start.end());
    // A failure that arises while rows are fetched is wrapped in a second message.
    if (detail.startsWith("Attempting to execute an unsuccessful") && KIND.matcher(detail).find()) {
      return classify(detail);
    }
    if (detail.startsWith(TAG)) {
      return tagged(detail.substring(TAG.length()));
    }
    String line = detail.lines().findFirst().orElse("");
    return switch (kind) {
      case "INTERRUPT" -> GeneralError.CANCELLED.error();
      case "Out of Memory" -> GeneralError.OUT_OF_MEMORY.error(line);
      case "IO", "Permission" -> storage(line);
      case "Out of Range" ->
          isOverflow(line) ? overflow(line) : GeneralError.INVALID_VALUE.error(line);
      case "Conversion" ->
          isOverflow(line) ? overflow(line) : GeneralError.INVALID_VALUE.error(line);
      default -> byText(line);
    };
  }

  private static SqlException tagged(String text) {
    String[] parts = text.split(SEPARATOR, -1);
    Object[] arguments = Arrays.copyOfRange(parts, 1, parts.length);
    return Condition.all()
        .filter(condition -> condition.name().equals(parts[0]))
        .findAny()
        .orElseThrow(() -> new IllegalStateException("no condition is called " + parts[0]))
        .error(arguments);
  }

  private static SqlException byText(String line) {
    if (line.startsWith("Division by zero")) {
      return DataError.DIVIDE_BY_ZERO.error();
    }
    if (line.startsWith("More than one row returned")) {
      return QueryError.MANY_ROWS.error();
    }
    if (line.startsWith("Max expression depth")) {
      return GeneralError.LIMIT_EXCEEDED.error(
          "the nesting of a query", Instance.DEEPEST_NESTING + " levels");
    }
    return GeneralError.ENGINE_FAILED.error(line);
  }

  private static boolean isOverflow(String line) {
    return line.startsWith("Overflow")
        || (!line.startsWith("Could not convert string")
            && (line.contains("out of range")
                || line.startsWith("Could not cast value")
                || line.startsWith("Failed to cast decimal value"))
            && TYPE.matcher(line).find());
  }

  /** The type that did not hold the value is the last one that the message names. */
  private static SqlException overflow(String line) {
    String type =
        TYPE.matcher(line)
            .results()
            .reduce((_, last) -> last)
            .map(found -> found.group(1))
            .orElse("");
    return Numbers.overflow(
        "expression",
        switch (type.toUpperCase(Locale.ROOT)) {
          case "UINT8", "INT8" -> "tinyint";
          case "INT16" -> "smallint";
          case "INT32" -> "int";
          case "INT64" -> "bigint";
          case "FLOAT" -> "real";
          case "DOUBLE" -> "float";
          default -> "numeric";
        });
  }

  /** A write that failed on another thread is quoted as JSON. */
  private static SqlException storage(String whole) {
    Matcher inner = INNER_MESSAGE.matcher(whole);
    String line = inner.find() ? StringEscapeUtils.unescapeJson(inner.group(1)) : whole;
    Matcher file = QUOTED.matcher(line);
    return GeneralError.STORAGE_FAILED.error(file.find() ? file.group(1) : "a file", line);
  }
}
