package io.tarn.ir.program;

import com.google.common.io.ByteSource;
import io.tarn.ir.access.Actor;
import io.tarn.ir.lake.CopyFormat;
import io.tarn.ir.lake.FileLayout;
import io.tarn.ir.lake.FileSet;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.schema.DataSource;
import io.tarn.ir.schema.Table;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A statement that changes the files in a folder of the lake. It takes effect with its transaction.
 */
public sealed interface LakeCommand extends Command {
  /** What a write does about the files that are there already. */
  enum Existing {
    REFUSE,
    /** Refuses all the same if Tarn did not write them all. */
    REPLACE,
    KEEP
  }

  record WriteFiles(
      @Nullable DataSource source,
      String folder,
      FileLayout layout,
      Plan rows,
      List<Column> partitionBy,
      Existing existing,
      Actor actor)
      implements LakeCommand {}

  /** Hands a reader the local path of one file, or null if there is none. */
  record GetFile(DataSource source, String name, Actor actor, Consumer<@Nullable Path> reader)
      implements LakeCommand {}

  /** Writes some bytes as one file, or after those that it has. */
  record PutFile(DataSource source, String name, Actor actor, ByteSource content, boolean appends)
      implements LakeCommand {}

  /** Deletes a folder's files, if Tarn wrote them all. */
  record Purge(DataSource source, String folder, Actor actor) implements LakeCommand {}

  /**
   * Writes the result set of a query, or of a change with RETURNING, in one of COPY's forms.
   *
   * @param file a mounted path; null for the client
   * @param appends whether the rows go after those that the file has
   */
  record CopyOut(
      Command rows, CopyFormat format, @Nullable String file, boolean appends, Actor actor)
      implements LakeCommand {}

  /**
   * A load that looks at its files before it reads them.
   *
   * @param names the columns that are found in each file by name; empty if fields go by position
   * @param once set if the table remembers its files
   * @param insert binds the insert from the chosen files, none of which has the columns that are
   *     named
   */
  record LoadFiles(
      Table table,
      FileSet files,
      FileLayout layout,
      List<String> names,
      @Nullable Once once,
      BiFunction<FileSet, Set<String>, Deferred<Command>> insert)
      implements LakeCommand {}

  /**
   * How a load treats the files that its table has had.
   *
   * @param forces whether they are loaded again
   */
  record Once(boolean forces, Changed changed) {}

  /** What a load does about a file that has changed since it was loaded. */
  enum Changed {
    WARN,
    FAIL,
    /** Remembers it as it is now, and reads none of it. */
    ACCEPT
  }
}
