package io.tarn.analysis.plsql.loader;

import com.google.common.base.CharMatcher;
import com.google.common.io.ByteSource;
import io.tarn.analysis.program.Autonomy;
import io.tarn.ir.access.Actor;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.LakeError;
import io.tarn.ir.error.OracleError;
import io.tarn.ir.error.Source;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.program.Deferred;
import io.tarn.ir.program.LakeCommand;
import io.tarn.ir.schema.DataSource;
import io.tarn.ir.schema.Namespace;
import io.tarn.ir.session.SessionState;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A file of a directory, and whose rights reach it. */
public record DirectoryFile(DataSource directory, String name, Actor actor) {
  public static DirectoryFile of(
      SessionState session, @Nullable Object directory, @Nullable Object name, Actor actor) {
    if (!(directory instanceof String written
        && session.catalog().find(session.database().id(), Namespace.DATA_SOURCE, written)
            instanceof DataSource source)) {
      throw OracleError.INVALID_DIRECTORY.error();
    }
    if (!(name instanceof String file)
        || CharMatcher.anyOf("/\\*\0").matchesAnyOf(file)
        || file.matches("\\.\\.?")) {
      throw OracleError.INVALID_FILE_NAME.error();
    }
    return new DirectoryFile(source, file, actor);
  }

  /** Gives a reader the file's local path; null if there is no such file. */
  public <T> @Nullable T read(SessionState session, Function<Path, T> reader) {
    List<T> found = new ArrayList<>();
    session
        .environment()
        .running()
        .perform(
            Deferred.of(
                new LakeCommand.GetFile(
                    directory,
                    name,
                    actor,
                    path -> {
                      if (path != null) {
                        found.add(reader.apply(path));
                      }
                    })));
    return found.isEmpty() ? null : found.getFirst();
  }

  public void write(SessionState session, ByteSource content, boolean appends) {
    try {
      session
          .environment()
          .running()
          .perform(
              Autonomy.committing(
                  null,
                  new Source(name, "").at(0),
                  _ -> new LakeCommand.PutFile(directory, name, actor, content, appends)));
    } catch (SqlException e) {
      throw e.condition() == LakeError.LOCATION_EXISTS
          ? GeneralError.UNSUPPORTED.error("replacing " + name + ", a file that it did not write")
          : e;
    }
  }
}
