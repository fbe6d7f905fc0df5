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
import io.tarn.ir.type.Type;
import io.tarn.lake.ListedFile;
import io.tarn.lake.record.JsonRecord;
import io.tarn.lake.record.RecordCursor;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Reads the rows of a Parquet file as records. A row's number stands for its line. */
final class ParquetCursor implements RecordCursor {
  private final List<Plan.ParquetFiles.Read> reads = new ArrayList<>();
  private final List<String> keys = new ArrayList<>();
  private final Rows rows;
  private final JsonRecord record = new JsonRecord();
  private long line;

  ParquetCursor(
      EngineConnection engine, ListedFile file, ParquetSchema schema, Predicate<String> wanted) {
    List<FileField> fields = schema.fields();
    for (int i = 0; i < fields.size(); i++) {
      FileField field = fields.get(i);
      if (wanted.test(field.name())) {
        Column column = Column.fresh("", ParquetScans.typeOf(field, file));
        reads.add(new Plan.ParquetFiles.Read(column, List.of(i), field, new Nesting.AsStored()));
        keys.add(JsonOutput.quoted(field.name()));
      }
    }
    rows =
        engine.query(
            ParquetScans.files(
                List.of(file), fields.size(), reads, Column.fresh("", Type.Int.INT64)));
  }

  @Override
  public @Nullable JsonRecord next() {
    if (!rows.next()) {
      return null;
    }
    line++;
    StringJoiner members = new StringJoiner(",", "{", "}");
    for (int i = 0; i < reads.size(); i++) {
      members.add(keys.get(i) + ":" + DocumentParts.of(rows.get(i), typeOf(reads.get(i))));
    }
    return record.of(members.toString());
  }

  /** An instant comes as its time in UTC. */
  private static Type typeOf(Plan.ParquetFiles.Read read) {
    return read.field().nested() ? Type.Simple.JSON : read.column().type();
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
