package io.tarn.runtime.lake;

import com.google.common.collect.AbstractIterator;
import com.google.common.io.ByteSource;
import com.google.common.io.Closeables;
import io.tarn.ir.Dialect;
import io.tarn.ir.error.CopyError;
import io.tarn.ir.error.Diagnostic;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.function.calendar.DateInput;
import io.tarn.ir.lake.CopyFormat;
import io.tarn.ir.lake.FileLayout;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.result.Notice;
import io.tarn.ir.session.RejectLog;
import io.tarn.ir.type.Type;
import io.tarn.lake.ListedFile;
import io.tarn.lake.copy.CopyReader;
import io.tarn.runtime.Connection;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** The rows of some sources in one of COPY's forms, less the bad ones that the format tolerates. */
public final class CopiedRows implements Iterable<@Nullable Object[]>, AutoCloseable {
  /** Greenplum judges a percentage only once it has seen this many rows. */
  private static final int LEAST_JUDGED_ROWS = 300;

  private static final int MOST_LOGGED_ROWS = 100_000;

  private final Connection connection;
  private final FileLayout.Copied layout;
  private final List<Column> columns;
  private final List<Named> sources;
  private final DateInput dates;
  private final Set<InputStream> open = ConcurrentHashMap.newKeySet();
  private volatile @Nullable Reading latest;

  /** Bytes, with the name that an error gives them. */
  public record Named(String name, ByteSource bytes) {}

  public CopiedRows(
      Connection connection, FileLayout.Copied layout, List<Column> columns, List<Named> sources) {
    this.connection = connection;
    this.layout = layout;
    this.columns = columns;
    this.sources = sources;
    this.dates = DateInput.under(connection.settings());
  }

  static CopiedRows ofFiles(
      Connection connection,
      FileLayout.Copied layout,
      List<Column> columns,
      List<ListedFile> files) {
    List<Path> paths = ListedFile.local(files);
    return new CopiedRows(
        connection,
        layout,
        columns,
        IntStream.range(0, files.size())
            .mapToObj(i ->
                new Named(files.get(i).shownPath(), unpacked(paths.get(i), files.get(i).name())))
            .toList());
  }

  private static ByteSource unpacked(Path file, String name) {
    return new ByteSource() {
      @Override
      public InputStream openStream() throws IOException {
        return name.endsWith(".gz")
            ? new GZIPInputStream(new BufferedInputStream(Files.newInputStream(file)))
            : Files.newInputStream(file);
      }
    };
  }

  /** A closed plan of the rows, each followed by the index of its source. */
  public Plan.TextFiles plan() {
    return new Plan.TextFiles(columns, Column.fresh("", Type.Int.INT64), this, null);
  }

  @Override
  public Iterator<@Nullable Object[]> iterator() {
    Reading reading = new Reading();
    latest = reading;
    return reading;
  }

  /** One pass over the sources. The engine makes it on a thread of its own. */
  private final class Reading extends AbstractIterator<@Nullable Object[]> {
    private final List<RejectLog.Entry> logged = new ArrayList<>();
    private @Nullable CopyReader reader;
    private Long source = -1L;
    private long seen;
    private long rejected;

    @Override
    protected @Nullable Object @Nullable [] computeNext() {
      @Nullable Object[] row = new Object[columns.size() + 1];
      try {
        while (reader != null || source + 1 < sources.size()) {
          CopyReader current = reader == null ? openNext() : reader;
          reader = current;
          if (read(current, row)) {
            row[columns.size()] = source;
            return row;
          }
        }
      } catch (IOException e) {
        throw GeneralError.STORAGE_FAILED.error(sourceName(), e);
      }
      return endOfData();
    }

    private String sourceName() {
      return sources.get(source.intValue()).name();
    }

    private CopyReader openNext() throws IOException {
      source++;
      CopyFormat format = layout.format();
      Charset charset = Charset.forName(format.charset());
      ByteSource bytes = sources.get(source.intValue()).bytes();
      InputStream input =
          (charset.equals(StandardCharsets.UTF_8) || format.kind() == CopyFormat.Kind.BINARY
                  ? bytes
                  : bytes.asCharSource(charset).asByteSource(StandardCharsets.UTF_8))
              .openStream();
      closeStreams();
      open.add(input);
      return CopyReader.of(input, format, layout.relation(), Column.fields(columns), dates);
    }

    /** Returns false for a row that is rejected, and at the end of a source. */
    private boolean read(CopyReader current, @Nullable Object[] row) throws IOException {
      try {
        boolean found = current.next(row);
        seen += found ? 1 : 0;
        reader = found ? current : null;
        return found;
      } catch (SqlException e) {
        reject(
            current,
            sourceName().isEmpty()
                ? e
                : e.with(
                    Diagnostic.CONTEXT,
                    e.diagnostic(Diagnostic.CONTEXT) + "\nfile " + sourceName()));
        return false;
      }
    }

    private void reject(CopyReader current, SqlException error) {
      if (!(layout.format().tolerance()
              instanceof CopyFormat.Tolerance(int limit, boolean percent, boolean logs))
          || !error.code(Dialect.POSTGRES).startsWith("22")) {
        throw error;
      }
      connection.poll();
      seen++;
      rejected++;
      String text = error.text(Dialect.POSTGRES);
      if (logs && logged.size() < MOST_LOGGED_ROWS) {
        logged.add(
            new RejectLog.Entry(
                System.currentTimeMillis(), sourceName(), current.line(), text, current.raw()));
      }
      if (percent
          ? seen >= LEAST_JUDGED_ROWS && rejected * 100 >= limit * seen
          : rejected >= limit) {
        rejected = 0;
        throw CopyError.REJECT_LIMIT_REACHED
            .error()
            .withDetail("Last error was: " + text)
            .with(Diagnostic.CONTEXT, error.diagnostic(Diagnostic.CONTEXT));
      }
    }
  }

  private void closeStreams() {
    open.forEach(Closeables::closeQuietly);
    open.clear();
  }

  @Override
  public void close() {
    closeStreams();
    if (latest instanceof Reading last) {
      if (!last.logged.isEmpty()) {
        connection.rejectLog().add(layout.table(), List.copyOf(last.logged));
      }
      if (last.rejected > 0) {
        connection.notice(
            Notice.of(
                "found %d data formatting errors (%d or more input rows), rejected related input data"
                    .formatted(last.rejected, last.rejected)));
      }
    }
  }
}
