package io.tarn.ir.program;

import io.tarn.ir.access.Actor;
import io.tarn.ir.lake.CopyFormat;
import io.tarn.ir.lake.FileLayout;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.schema.DataSource;
import java.util.List;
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
}
