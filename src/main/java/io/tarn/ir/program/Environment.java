package io.tarn.ir.program;

import io.tarn.ir.lake.FieldProfile;
import io.tarn.ir.lake.FileLayout;
import io.tarn.ir.lake.FileSet;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.schema.Identity;
import io.tarn.ir.schema.Table;
import io.tarn.ir.session.SessionState;
import io.tarn.ir.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where a statement is about to run. The runtime implements this for analysis. */
public interface Environment {
  SessionState session();

  /** The type that a variable has now; DYNAMIC if it has no declared type and was never set. */
  Type typeOf(int slot);

  RunningCode running();

  /** The table that a table variable stands for. */
  @Nullable Table tableIn(int slot);

  /** The columns that some files have. */
  List<Type.Field> inferColumns(FileSet files, FileLayout layout);

  /**
   * What the rows of an open table hold. Unless it must be complete, files with no sketch are only
   * sampled.
   */
  FieldProfile fields(Plan rows, boolean complete);

  /** Encrypts a secret, so that it can be stored. */
  String seal(String secret);

  /** An id for a new object; temporary ones have negative ids. */
  long newObjectId(boolean temporary);

  /** For a new temporary object. It may be that of an earlier one of this name, which is gone. */
  Identity temporaryIdentity(long parent, String name);

  /** An id that no column of the table has ever had. */
  int newColumnId(Table table);

  /** The parent of the temporary tables that are created here, or of the table variables. */
  long scope(Table.Kind kind);

  /** Fails if the statement has been cancelled. */
  void poll();

  /**
   * An empty list of rows that goes to disk when it is large, and lasts as long as the statement.
   */
  List<@Nullable Object[]> spilling(List<Column> columns);
}
