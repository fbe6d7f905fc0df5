package io.tarn.analysis.session;

import io.tarn.analysis.Context;
import io.tarn.syntax.tree.AccessStatement;
import io.tarn.syntax.tree.Ddl;
import io.tarn.syntax.tree.Dml;
import io.tarn.syntax.tree.LakeDdl;
import io.tarn.syntax.tree.PostgresDdl;
import io.tarn.syntax.tree.ScheduleDdl;
import io.tarn.syntax.tree.Statement;
import io.tarn.syntax.tree.UnitStatement;

/**
 * Knows the statements that commit the work before them, and then their own, as Oracle's DDL does.
 */
public final class ImplicitCommits {
  private ImplicitCommits() {}

  public static boolean surround(Context context, Statement statement) {
    return context.language().policy().beginsImplicitly() && isDefinition(statement);
  }

  private static boolean isDefinition(Statement statement) {
    return switch (statement) {
      case PostgresDdl.CreateTable create -> !create.temporary();
      case PostgresDdl.Lock _,
          PostgresDdl.SetConstraints _,
          LakeDdl.CopyInto _,
          LakeDdl.BulkInsert _,
          AccessStatement.Kill _ ->
          false;
      case Ddl _, PostgresDdl _, LakeDdl _, ScheduleDdl _, AccessStatement _, Dml.Restore _ -> true;
      case UnitStatement unit -> !(unit instanceof UnitStatement.Anonymous);
      default -> false;
    };
  }
}
