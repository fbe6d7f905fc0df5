package io.tarn.syntax.script;

import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.Source;
import java.nio.file.Path;

/** Loads the files that sqlcmd's {@code :r} and SQL*Plus's {@code @} name. */
@FunctionalInterface
public interface Includes {
  /** For scripts that may read no files. */
  Includes NONE =
      (path, from) -> {
        throw GeneralError.UNSUPPORTED.error("including a file in a script that is not a file");
      };

  /** Returns the file at a path as written in the script {@code from}, or throws a SqlException. */
  Source load(String path, Source from);

  /** The same for a path that starts at the folder of {@code from}, which was itself loaded. */
  default Source loadBeside(String path, Source from) {
    return load(
        Path.of(from.name()).toAbsolutePath().resolveSibling(path.replace('\\', '/')).toString(),
        from);
  }
}
