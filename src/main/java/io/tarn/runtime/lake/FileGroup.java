package io.tarn.runtime.lake;

import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.type.Type;
import io.tarn.lake.ListedFile;
import java.util.List;
import java.util.Map;

/**
 * Files that one read of the engine covers.
 *
 * @param file the column of {@code rows} that holds each row's index in {@code files}
 * @param values the scan's columns, as expressions over {@code rows}
 */
record FileGroup(List<ListedFile> files, Plan rows, Column file, Map<Column, Expr> values) {
  /** The path of each row's file, for an error's text. The count lets an engine list them all. */
  static Expr pathOf(List<ListedFile> files, Column file) {
    return ScalarFunction.of(
            "path_of_file", arguments -> files.get(((Long) arguments[0]).intValue()).shownPath())
        .call(Type.STRING, file, Expr.bigint(files.size()));
  }
}
