package io.tarn.runtime.lake;

import io.tarn.engine.EngineConnection;
import io.tarn.engine.ParquetSchema;
import io.tarn.ir.function.jsonb.DocumentParts;
import io.tarn.ir.function.jsonb.JsonOutput;
import io.tarn.ir.lake.FileField;
import io.tarn.ir.lake.Nesting;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.result.Rows;
import io.tarn.ir.schema.Openness;
import io.tarn.ir.type.Type;
import io.tarn.lake.ListedFile;
import io.tarn.lake.record.JsonRecord;
import io.tarn.lake.record.RecordCursor;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads rows as records. A row's number stands for its line. */
final class RowCursor implements RecordCursor {
  private final Rows rows;
  private final List<Type.Field> columns;
  private final List<String> keys;
  private final int holder;
  private final JsonRecord record = new JsonRecord();
  private long line;

  /** Takes the index of the column whose value holds further fields, or -1. */
  private RowCursor(Rows rows, List<Type.Field> columns, int holder) {
    this.rows = rows;
    this.columns = columns;
    this.keys = columns.stream().map(column -> JsonOutput.quoted(column.name())).toList();
    this.holder = holder;
  }

  static RecordCursor ofOpenTable(Rows rows, List<Column> columns) {
    int holder =
        IntStream.range(0, columns.size())
            .filter(i -> Openness.holdsFields(columns.get(i).name(), columns.get(i).type()))
            .findFirst()
            .orElse(-1);
    return new RowCursor(rows, Column.fields(columns), holder);
  }

  static RecordCursor ofParquet(
      EngineConnection engine, ListedFile file, ParquetSchema schema, Predicate<String> wanted) {
    List<Plan.ParquetFiles.Read> reads = new ArrayList<>();
    List<Type.Field> columns = new ArrayList<>();
    for (int i = 0; i < schema.fields().size(); i++) {
      FileField field = schema.fields().get(i);
      if (wanted.test(field.name())) {
        Type type = ParquetScans.typeOf(field, file);
        reads.add(
            new Plan.ParquetFiles.Read(
                Column.fresh("", type), List.of(i), field, new Nesting.AsStored()));
        columns.add(new Type.Field(field.name(), field.nested() ? Type.Simple.JSON : type));
      }
    }
    Plan rows =
        ParquetScans.files(
            List.of(file), schema.fields().size(), reads, Column.fresh("", Type.Int.INT64));
    return new RowCursor(engine.query(rows), columns, -1);
  }

  @Override
  public @Nullable JsonRecord next() {
    if (!rows.next()) {
      return null;
    }
    line++;
    StringJoiner members = new StringJoiner(",", "{", "}");
    for (int i = 0; i < columns.size(); i++) {
      if (i != holder) {
        members.add(keys.get(i) + ":" + DocumentParts.of(rows.get(i), columns.get(i).type()));
      } else if (rows.get(i) instanceof String text) {
        String map = DocumentParts.parse(text, Type.Document.MAP);
        Optional.of(map.substring(1, map.length() - 1))
            .filter(inside -> !inside.isBlank())
            .ifPresent(members::add);
      }
    }
    return record.of(members.toString());
  }

  @Override
  public long line() {
    return line;
  }

  @Override
  public void close() {
    rows.close();
  }
}
