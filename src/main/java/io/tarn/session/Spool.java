package io.tarn.session;

import io.tarn.ir.error.GeneralError;
import io.tarn.ir.function.arithmetic.Numbers;
import io.tarn.ir.type.Type;
import io.tarn.syntax.script.SqlPlus;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A file that SPOOL writes. A row is one line, whose values are not padded to columns. */
final class Spool implements AutoCloseable {
  private static final Pattern DELIMITER = Pattern.compile("(?i)\\bdelimi\\w* (.)");

  private final Path file;
  private final SqlPlus options;
  private final Writer writer;

  Spool(Path file, boolean appends, SqlPlus options) {
    this.file = file;
    this.options = options;
    try {
      writer =
          Files.newBufferedWriter(
              file,
              StandardOpenOption.CREATE,
              appends ? StandardOpenOption.APPEND : StandardOpenOption.TRUNCATE_EXISTING);
    } catch (IOException e) {
      throw GeneralError.STORAGE_FAILED.error(file, e);
    }
  }

  void heading(List<Type.Field> fields) {
    if (options.isOn("heading", true) && options.isOn("pagesize", true)) {
      line(
          fields.stream()
              .map(field -> quoted(field.name()))
              .collect(Collectors.joining(separator())));
    }
  }

  /** Takes empty text for NULL. */
  void row(List<Type.Field> fields, List<String> values) {
    StringJoiner line = new StringJoiner(separator());
    for (int i = 0; i < values.size(); i++) {
      String value = values.get(i);
      line.add(
          value.isEmpty()
              ? options.option("null", "")
              : Numbers.isNumber(fields.get(i).type()) ? value : quoted(value));
    }
    line(line.toString());
  }

  void line(String text) {
    try {
      writer.append(text).append('\n');
    } catch (IOException e) {
      throw GeneralError.STORAGE_FAILED.error(file, e);
    }
  }

  private String markup() {
    return options.option("markup", "").toLowerCase(Locale.ROOT);
  }

  private String separator() {
    if (!markup().startsWith("csv on")) {
      return options.option("colsep", " ");
    }
    Matcher delimiter = DELIMITER.matcher(options.option("markup", ""));
    return delimiter.find() ? delimiter.group(1) : ",";
  }

  private String quoted(String text) {
    return markup().startsWith("csv on") && !markup().contains("quote off")
        ? '"' + text.replace("\"", "\"\"") + '"'
        : text;
  }

  @Override
  public void close() {
    try {
      writer.close();
    } catch (IOException e) {
      throw GeneralError.STORAGE_FAILED.error(file, e);
    }
  }
}
