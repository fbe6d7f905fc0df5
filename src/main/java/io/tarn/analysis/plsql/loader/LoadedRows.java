package io.tarn.analysis.plsql.loader;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.io.ByteSource;
import io.tarn.analysis.Context;
import io.tarn.analysis.plsql.type.Family;
import io.tarn.analysis.plsql.type.OracleTypes;
import io.tarn.analysis.rules.TypeRules;
import io.tarn.ir.access.Actor;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.OracleError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.eval.Bindings;
import io.tarn.ir.eval.Evaluation;
import io.tarn.ir.eval.Evaluator;
import io.tarn.ir.function.Templates;
import io.tarn.ir.function.text.FilledTexts;
import io.tarn.ir.function.text.Folding;
import io.tarn.ir.function.text.Slices;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Comparison;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.schema.ExternalTable;
import io.tarn.ir.schema.TableColumn;
import io.tarn.ir.session.SessionState;
import io.tarn.ir.type.Type;
import io.tarn.syntax.plsql.LoaderGrammar;
import io.tarn.syntax.tree.AccessParameters;
import io.tarn.syntax.tree.UnitStatement;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the rows of a table with ORGANIZATION EXTERNAL, in the JVM. A record that does not fit is
 * rejected.
 */
public final class LoadedRows {
  private static final int USUAL_LENGTH = 255;
  private static final String BYTE_ORDER_MARK = "\uFEFF";

  private final ExternalTable table;
  private final AccessParameters parameters;
  private final Charset charset;

  /**
   * Where lengths count bytes, a file is read with a character for each byte, and each field is
   * decoded once it is cut.
   */
  private final Charset reading;

  private final List<AccessParameters.Field> fields;
  private final List<Column> texts;
  private final List<Expr> values;

  private LoadedRows(Context context, ExternalTable table) {
    this.table = table;
    this.parameters =
        LoaderGrammar.parameters(
            LoadedTables.clause(table, UnitStatement.LoaderClause.PARAMETERS, ""));
    this.charset =
        switch (parameters.charset()) {
          case "AL32UTF8", "UTF8", "US7ASCII" -> StandardCharsets.UTF_8;
          case "WE8ISO8859P1" -> StandardCharsets.ISO_8859_1;
          case "WE8ISO8859P15" -> Charset.forName("ISO-8859-15");
          case "WE8MSWIN1252", "EE8MSWIN1250", "CL8MSWIN1251" ->
              Charset.forName("windows-" + parameters.charset().substring("WE8MSWIN".length()));
          default ->
              throw GeneralError.UNSUPPORTED.error("the character set " + parameters.charset());
        };
    this.reading = parameters.countsCharacters() ? charset : StandardCharsets.ISO_8859_1;
    this.fields =
        parameters.fields().isEmpty()
            ? table.columns().stream()
                .map(column ->
                    completed(
                        parameters.usual(),
                        column.name(),
                        Math.max(
                            USUAL_LENGTH,
                            column.type() instanceof Type.Text text ? text.length() : 0)))
                .toList()
            : parameters.fields().stream()
                .map(field -> completed(field, field.name(), USUAL_LENGTH))
                .toList();
    this.texts = fields.stream().map(field -> Column.fresh(field.name(), Type.VARCHAR)).toList();
    OracleTypes rules = new OracleTypes(context, false);
    this.values = table.columns().stream().map(column -> value(rules, column)).toList();
  }

  /** Fails if the table could not be read. */
  static void check(Context context, ExternalTable table) {
    var _ = new LoadedRows(context, table);
  }

  public static Plan of(Context context, ExternalTable table) {
    LoadedRows rows = new LoadedRows(context, table);
    Actor actor = context.permits().actor(table);
    List<Column> columns =
        table.columns().stream().map(column -> Column.fresh(column.name(), column.type())).toList();
    return new Plan.SessionScan(
        (session, _) -> rows.new Scan(session, actor, columns).all(), List.of(), columns);
  }

  /**
   * A field with no length and no delimiter ends at a comma. One whose place is all given has no
   * delimiter.
   */
  private AccessParameters.Field completed(
      AccessParameters.Field field, String name, int usualLength) {
    boolean isFixed =
        field.length() > 0
            && (field.start() > 0 || (field.terminator() == null && field.enclosure() == null));
    if (isFixed && (field.terminator() != null || field.enclosure() != null)) {
      throw GeneralError.UNSUPPORTED.error("a field that has both a position and delimiters");
    }
    String terminator =
        field.terminator() != null
            ? asRead(field.terminator())
            : isFixed || field.enclosure() != null ? null : ",";
    AccessParameters.Enclosure enclosure =
        field.enclosure()
                instanceof
                AccessParameters.Enclosure(String opening, String closing, boolean isOptional)
            ? new AccessParameters.Enclosure(asRead(opening), asRead(closing), isOptional)
            : null;
    return new AccessParameters.Field(
        name,
        field.start(),
        field.length() > 0 ? field.length() : usualLength,
        terminator,
        enclosure,
        field.trim(),
        field.mask(),
        field.nullIf());
  }

  private String asRead(String text) {
    return new String(text.getBytes(charset), reading);
  }

  private int placeOf(String name) {
    return IntStream.range(0, fields.size())
        .filter(place -> fields.get(place).name().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(() -> OracleError.LOADER_FAILED.error("no field is named " + name));
  }

  private Expr value(OracleTypes rules, TableColumn column) {
    int place = placeOf(column.name());
    AccessParameters.Field field = fields.get(place);
    Expr value =
        column.type() instanceof Type.Text && field.mask() == null
            ? texts.get(place)
            : trimmed(texts.get(place));
    if (field.mask() instanceof String mask) {
      value =
          rules.convert(
              value,
              Family.of(column.type()) == Family.DATETIME ? column.type() : Type.DATE_WITH_TIME,
              TypeRules.Conversion.CAST,
              Expr.string(mask));
    }
    value = rules.store(value, column.type(), column.name());
    if (!(field.nullIf() instanceof AccessParameters.NullIf(String other, String marker))) {
      return value;
    }
    Expr tested = trimmed(texts.get(placeOf(other)));
    return Expr.choose(
        marker.isEmpty()
            ? new Expr.IsNull(tested)
            : rules.compare(Comparison.EQUAL, tested, Expr.string(marker)),
        Expr.nullOf(column.type()),
        value);
  }

  private static Expr trimmed(Expr text) {
    return FilledTexts.NULL_IF_EMPTY.call(
        Type.VARCHAR,
        Slices.TRIM.call(Type.VARCHAR, text, Expr.string(" "), Templates.option(Folding.NONE)));
  }

  /** One reading of all the files. */
  private final class Scan {
    private final SessionState session;
    private final Actor actor;
    private final Evaluation[] row =
        values.stream().map(value -> Evaluator.compile(value, texts)).toArray(Evaluation[]::new);
    private final long limit =
        Long.parseLong(LoadedTables.clause(table, UnitStatement.LoaderClause.REJECT_LIMIT, "0"));
    private final List<@Nullable Object[]> rows;
    private final StringBuilder bad = new StringBuilder();
    private long rejected;

    Scan(SessionState session, Actor actor, List<Column> columns) {
      this.session = session;
      this.actor = actor;
      this.rows = session.environment().spilling(columns);
    }

    List<@Nullable Object[]> all() {
      try {
        for (AccessParameters.File file :
            LoaderGrammar.location(
                LoadedTables.clause(table, UnitStatement.LoaderClause.LOCATION, ""))) {
          if (found(file).read(session, this::read) == null) {
            throw OracleError.LOADER_FAILED.error("KUP-04040: file " + file.name() + " not found");
          }
        }
        return rows;
      } finally {
        if (rejected > 0
            && parameters.badFile()
                instanceof AccessParameters.File(String directory, String name)) {
          found(
                  new AccessParameters.File(
                      directory,
                      name.replaceAll("%[pa]", Integer.toString(session.connectionId()))))
              .write(session, ByteSource.wrap(bad.toString().getBytes(reading)), false);
        }
      }
    }

    private DirectoryFile found(AccessParameters.File file) {
      return DirectoryFile.of(
          session,
          Objects.requireNonNullElse(
              file.directory(),
              LoadedTables.clause(table, UnitStatement.LoaderClause.DIRECTORY, "")),
          file.name(),
          actor);
    }

    /** Returns how many records the file has. */
    private Long read(Path file) {
      String delimiter = asRead(parameters.delimiter());
      String mark = charset.equals(StandardCharsets.UTF_8) ? asRead(BYTE_ORDER_MARK) : "";
      long count = 0;
      try (BufferedReader in =
          new BufferedReader(new InputStreamReader(Files.newInputStream(file), reading))) {
        for (String record = next(in, delimiter); record != null; record = next(in, delimiter)) {
          session.environment().poll();
          if (++count > parameters.skipped()) {
            take(count == 1 && record.startsWith(mark) ? record.substring(mark.length()) : record);
          }
        }
        return count;
      } catch (IOException e) {
        throw GeneralError.STORAGE_FAILED.error(table.name(), e);
      }
    }

    private static @Nullable String next(BufferedReader in, String delimiter) throws IOException {
      if (delimiter.isEmpty()) {
        return in.readLine();
      }
      StringBuilder record = new StringBuilder();
      for (int next = in.read(); next >= 0; next = in.read()) {
        int start = record.append((char) next).length() - delimiter.length();
        if (next == delimiter.charAt(delimiter.length() - 1)
            && start >= 0
            && record.indexOf(delimiter, start) == start) {
          return record.substring(0, start);
        }
      }
      return record.isEmpty() ? null : record.toString();
    }

    private void take(String record) {
      if (rowOf(record) instanceof @Nullable Object[] found) {
        rows.add(found);
        return;
      }
      if (parameters.badFile() != null) {
        bad.append(record)
            .append(parameters.delimiter().isEmpty() ? "\n" : asRead(parameters.delimiter()));
      }
      if (++rejected > limit) {
        throw OracleError.LOADER_FAILED
            .error("ORA-30653: reject limit reached")
            .withDetail(
                "The last record rejected was: "
                    + Ascii.truncate(decoded(record), USUAL_LENGTH, "..."));
      }
    }

    private @Nullable Object @Nullable [] rowOf(String record) {
      @Nullable String[] cut = RecordCutter.cut(record, fields, parameters.missingAreNull());
      if (cut == null
          || (parameters.rejectsAllNull() && Arrays.stream(cut).allMatch(Objects::isNull))) {
        return null;
      }
      try {
        return Evaluator.values(
            row,
            (Bindings) session.environment(),
            Arrays.stream(cut).map(text -> text == null ? null : decoded(text)).toArray());
      } catch (SqlException e) {
        if (!e.wording().postgresState().startsWith("22")) {
          throw e;
        }
        return null;
      }
    }

    private String decoded(String text) {
      return reading.equals(charset) || CharMatcher.ascii().matchesAllOf(text)
          ? text
          : new String(text.getBytes(reading), charset);
    }
  }
}
