package io.tarn.lake.record;

import io.tarn.ir.error.LakeError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.function.jsonb.JsonOutput;
import io.tarn.ir.lake.FileLayout;
import io.tarn.lake.ListedFile;
import io.tarn.lake.text.TextFile;
import io.tarn.lake.text.TextRecord;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Reads delimited text as records, whose fields each file's first row names. Every value is a
 * string.
 */
public final class DelimitedCursor implements RecordCursor {
  private final ListedFile file;
  private final TextFile text;
  private final JsonRecord record = new JsonRecord();
  private final List<String> keys = new ArrayList<>();
  private long line;

  public DelimitedCursor(ListedFile file, FileLayout.Delimited layout) {
    this.file = file;
    this.text = new TextFile(file, layout, 0);
  }

  @Override
  public @Nullable JsonRecord next() {
    TextRecord header = keys.isEmpty() ? text.next() : null;
    if (header != null) {
      name(header);
    }
    if (!(text.next() instanceof TextRecord row)) {
      return null;
    } else if (header != null && text.headerFault(header, row) instanceof SqlException fault) {
      throw fault;
    } else if (text.fault(row) instanceof SqlException fault) {
      throw fault;
    }
    line = row.line();
    StringJoiner members = new StringJoiner(",", "{", "}");
    for (int i = 0; i < keys.size(); i++) {
      members.add(
          keys.get(i)
              + ":"
              + (row.field(i) instanceof String value ? JsonOutput.quoted(value) : "null"));
    }
    return record.of(members.toString());
  }

  private void name(TextRecord header) {
    Set<String> seen = new HashSet<>();
    for (String written : header.fields()) {
      String name =
          written == null || written.isBlank() ? "C" + (keys.size() + 1) : written.strip();
      if (!seen.add(name)) {
        throw LakeError.BAD_RECORD.error(
            file.shownPath(), header.line(), "the header names '" + name + "' twice");
      }
      keys.add(JsonOutput.quoted(name));
    }
  }

  @Override
  public long line() {
    return line;
  }

  @Override
  public void close() {
    text.close();
  }
}
