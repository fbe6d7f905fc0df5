package io.tarn.runtime.lake;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.tarn.ir.access.Actor;
import io.tarn.ir.access.Privilege;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.LakeError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.eval.Bindings;
import io.tarn.ir.eval.Evaluation;
import io.tarn.ir.eval.Evaluator;
import io.tarn.ir.lake.FileLayout;
import io.tarn.ir.lake.FileSet;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.schema.DataSource;
import io.tarn.ir.type.Type;
import io.tarn.lake.ListedFile;
import io.tarn.lake.Place;
import io.tarn.lake.Storage;
import io.tarn.lake.text.TextRecord;
import io.tarn.runtime.Connection;
import java.io.IOException;
import java.nio.file.Files;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Leaves out as many bad rows as a scan tolerates, and reports them. */
final class RejectedRows {
  private final Connection connection;
  private final FileLayout.Rejection rules;
  private final @Nullable DataSource source;
  private final Actor actor;

  /** By file and line, since an engine may read a file twice. */
  private final Map<List<Object>, Rejected> rows = new LinkedHashMap<>();

  private record Rejected(
      ListedFile file, TextRecord row, @Nullable TextField field, SqlException error) {}

  /** Decides on each row of some files. */
  @FunctionalInterface
  interface Check {
    /** Throws if the row is bad and no more may be left out. The fault is that of its shape. */
    boolean accepts(ListedFile file, TextRecord row, @Nullable SqlException fault);
  }

  RejectedRows(Connection connection, FileLayout.Rejection rules, FileSet files) {
    this.actor = files.actor();
    this.connection = connection;
    this.rules = rules;
    this.source = rules.source() == null ? files.source() : rules.source();
  }

  boolean areTolerated() {
    return rules.most() > 0 || rules.folder() != null;
  }

  /** Every column counts, so that which rows there are does not depend on what a query selects. */
  Check check(List<TextField> fields) {
    Column text = Column.fresh("", Type.STRING);
    List<Evaluation> conversions =
        fields.stream()
            .filter(_ -> areTolerated())
            .map(field ->
                Evaluator.compile(
                    field.convert(
                        text,
                        value ->
                            new Expr.Fail(
                                GeneralError.INVALID_VALUE,
                                List.of(value),
                                field.column().column().type())),
                    List.of(text)))
            .toList();
    return (file, row, fault) -> {
      if (fault != null) {
        return reject(new Rejected(file, row, null, fault));
      }
      for (int i = 0; i < conversions.size(); i++) {
        TextField field = fields.get(i);
        try {
          conversions.get(i).evaluate(Bindings.NONE, new Object[] {row.field(field.index())});
        } catch (SqlException _) {
          return reject(new Rejected(file, row, field, field.error(file, row)));
        }
      }
      return true;
    };
  }

  private synchronized boolean reject(Rejected rejected) {
    rows.put(List.of(rejected.file().shownPath(), rejected.row().line()), rejected);
    if (rows.size() > rules.most()) {
      throw rules.most() == 0
          ? rejected.error()
          : LakeError.TOO_MANY_REJECTED.error(rules.most(), rejected.error().getMessage());
    }
    return false;
  }

  /** The files are not part of the transaction: they matter most when it fails. */
  synchronized void report() {
    if (rows.isEmpty() || !areTolerated()) {
      return;
    }
    String written = rules.folder() == null ? "" : " They are in '" + write(rules.folder()) + "'.";
    connection
        .results()
        .message(
            "Rows rejected: "
                + rows.size()
                + "."
                + written
                + " The first: "
                + rows.values().iterator().next().error().getMessage());
    rows.clear();
  }

  private String write(String location) {
    Place place =
        connection.lake().place(connection.tables(), actor, Privilege.WRITE, source, location);
    String folder =
        Storage.join(
            place.path(),
            "_rejectedrows/"
                + DateTimeFormatter.ofPattern("yyyyMMdd-HHmmss")
                    .format(LocalDateTime.now(ZoneOffset.UTC))
                + "-"
                + UUID.randomUUID());
    ArrayNode errors = JsonNodeFactory.instance.arrayNode();
    StringBuilder data = new StringBuilder();
    for (Rejected rejected : rows.values()) {
      TextField field = rejected.field();
      errors
          .addObject()
          .put("Error", rejected.error().getMessage())
          .put("Row", rejected.row().line())
          .put("Column", field == null ? null : field.column().column().name())
          .put("Value", field == null ? null : field.shown(rejected.row()))
          .put("File", rejected.file().shownPath());
      data.append(
          rejected.row().fields().stream()
              .map(value -> value == null ? "" : '"' + value.replace("\"", "\"\"") + '"')
              .collect(Collectors.joining(",", "", "\r\n")));
    }
    keep(place.storage(), folder, "error.json", errors.toPrettyString());
    keep(place.storage(), folder, "rows.csv", data);
    return place.shownRoot() + folder;
  }

  private static void keep(Storage storage, String folder, String name, CharSequence text) {
    try {
      storage.keep(
          Files.writeString(storage.workFolder(folder).resolve(name), text),
          Storage.join(folder, name));
    } catch (IOException e) {
      throw GeneralError.STORAGE_FAILED.error(Storage.join(folder, name), e);
    }
  }
}
