package io.tarn.runtime.write;

import com.google.common.io.FileBackedOutputStream;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.lake.CopyFormat;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.program.Write;
import io.tarn.ir.result.Completion;
import io.tarn.runtime.Connection;
import io.tarn.runtime.lake.CopiedRows;
import io.tarn.tables.RowBatch;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Takes the data of COPY FROM STDIN. It is spooled first, so a slow client holds neither a table's
 * lock nor a thread of the engine.
 */
final class ClientCopy {
  private static final int MOST_BYTES_IN_MEMORY = 1 << 16;

  private ClientCopy() {}

  static RowBatch rows(WriteRun run, Write.Sent feed) {
    Connection connection = run.frame().connection();
    List<Column> columns = feed.into().columns();
    FileBackedOutputStream spool = new FileBackedOutputStream(MOST_BYTES_IN_MEMORY);
    run.closeAtEnd(() -> {
      try {
        spool.reset();
      } catch (IOException e) {
        throw GeneralError.STORAGE_FAILED.error("the data of COPY", e);
      }
    });
    long size;
    try (spool;
        InputStream sent =
            connection
                .results()
                .copyIn(feed.layout().format().kind() == CopyFormat.Kind.BINARY, columns.size())) {
      size = sent.transferTo(spool);
    } catch (IOException e) {
      throw GeneralError.STORAGE_FAILED.error("the data of COPY", e);
    }
    CopiedRows rows =
        new CopiedRows(
            connection,
            feed.layout(),
            columns,
            List.of(new CopiedRows.Named("", spool.asByteSource())));
    run.closeAtEnd(rows::close);
    if (size > MOST_BYTES_IN_MEMORY) {
      return new RowBatch.Planned(Completion.UNCOUNTED, Plan.select(rows.plan(), columns));
    }
    List<@Nullable Object[]> listed = new ArrayList<>();
    rows.forEach(row -> listed.add(Arrays.copyOf(row, columns.size())));
    return new RowBatch.Listed(listed);
  }
}
