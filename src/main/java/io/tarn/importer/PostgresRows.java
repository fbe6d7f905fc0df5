package io.tarn.importer;

import com.google.common.collect.Iterators;
import io.tarn.ir.result.Errors;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Iterator;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyOut;

/** Rows travel as COPY's text, and each side's digest is of the text that it writes itself. */
record PostgresRows(Connection connection, String table, String columns) implements TableRows {
  @Override
  public long count() throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery("SELECT count(*) FROM ONLY " + table)) {
      row.next();
      return row.getLong(1);
    }
  }

  private String export() {
    return "COPY (SELECT " + columns + " FROM ONLY " + table + ") TO STDOUT";
  }

  @Override
  public Digest read(@Nullable Destination destination) throws SQLException {
    Digest digest = new Digest();
    Iterator<InputStream> lines =
        lines(connection.unwrap(PGConnection.class).getCopyAPI().copyOut(export()), digest);
    try {
      if (destination != null) {
        destination.run(
            "COPY " + table + " (" + columns + ") FROM STDIN",
            new Errors() {
              @Override
              public InputStream copyIn(boolean binary, int width) {
                return new SequenceInputStream(Iterators.asEnumeration(lines));
              }
            });
      }
    } finally {
      // The connection takes nothing else until its COPY has ended.
      lines.forEachRemaining(_ -> {});
    }
    return digest;
  }

  private static Iterator<InputStream> lines(CopyOut copy, Digest digest) {
    return Stream.<Optional<InputStream>>generate(
            () -> {
              try {
                byte[] line = copy.isActive() ? copy.readFromCopy() : null;
                if (line != null) {
                  digest.add(line, 0, line.length);
                }
                return Optional.ofNullable(line).map(ByteArrayInputStream::new);
              } catch (SQLException e) {
                throw Import.failure(e);
              }
            })
        .takeWhile(Optional::isPresent)
        .map(Optional::orElseThrow)
        .iterator();
  }

  @Override
  public Digest readBack(Destination destination) {
    Digest digest = new Digest();
    destination.run(
        export(),
        new Errors() {
          @Override
          public OutputStream copyOut(boolean binary, int width) {
            return new OutputStream() {
              @Override
              public void write(int value) {
                write(new byte[] {(byte) value}, 0, 1);
              }

              @Override
              public void write(byte[] line, int offset, int length) {
                digest.add(line, offset, length);
              }
            };
          }
        });
    return digest;
  }
}
