package io.tarn.runtime.lake;

import io.tarn.ir.error.GeneralError;
import io.tarn.ir.lake.CopyFormat;
import io.tarn.ir.plan.Column;
import io.tarn.ir.program.LakeCommand;
import io.tarn.ir.session.Setting;
import io.tarn.lake.StoredFile;
import io.tarn.lake.copy.CopyWriter;
import io.tarn.runtime.Actions;
import io.tarn.runtime.Connection;
import io.tarn.runtime.Frame;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.Objects;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/** Runs COPY TO, and the INSERT into an external table that has one file. */
final class CopyOutput {
  private final Frame frame;
  private final Connection connection;
  private final LakeCommand.CopyOut copy;
  private long count;

  CopyOutput(Frame frame, LakeCommand.CopyOut copy) {
    this.frame = frame;
    this.connection = frame.connection();
    this.copy = copy;
  }

  /** Returns how many rows were written. */
  long run() {
    if (copy.file() == null) {
      writeTo(columns ->
          connection
              .results()
              .direct()
              .copyOut(copy.format().kind() == CopyFormat.Kind.BINARY, columns));
    } else {
      toFile(copy.file());
    }
    return count;
  }

  @FunctionalInterface
  private interface Opening {
    OutputStream open(int columns) throws IOException;
  }

  private void writeTo(Opening opening) {
    ZoneId zone = ZoneId.of(connection.settings().text(Setting.TIME_ZONE));
    connection
        .results()
        .capturing(
            (columns, rows) -> {
              try (OutputStream stream = opening.open(columns.size())) {
                count =
                    new CopyWriter(copy.format(), Column.fields(columns), zone).write(rows, stream);
              } catch (IOException e) {
                throw GeneralError.STORAGE_FAILED.error(
                    Objects.toString(copy.file(), "the client"), e);
              }
            },
            () -> Actions.perform(copy.rows(), frame));
  }

  private void toFile(String path) {
    SingleFiles.write(
        connection,
        copy.actor(),
        null,
        path,
        copy.appends(),
        (file, start) -> writeTo(_ -> open(file, start)));
  }

  /** Pieces of gzip that follow each other are one file of it. */
  private static OutputStream open(Path file, @Nullable StoredFile start) throws IOException {
    Files.createDirectories(file.getParent());
    OutputStream stream = new BufferedOutputStream(Files.newOutputStream(file));
    if (start != null) {
      Files.copy(start.local(), stream);
    }
    return file.toString().endsWith(".gz")
        ? new BufferedOutputStream(new GZIPOutputStream(stream))
        : stream;
  }
}
