package io.tarn.analysis.block;

import io.tarn.analysis.Context;
import io.tarn.ir.error.Position;
import io.tarn.ir.error.Secrets;

/** The code of one of PostgreSQL's routines. */
final class Emitter extends BlockCode<BlockScope> {
  private final String title;

  /** The title is what an error's context calls the routine. */
  Emitter(Context context, String title, BlockScope scope, Position start) {
    super(context, scope, start);
    this.title = title;
  }

  @Override
  protected String caption(int line, String activity) {
    return title + " line " + line + " " + activity;
  }

  void name(String name, BlockScope.Declared declared) {
    see(scope().with(name, declared));
  }

  /** Says that the next instructions belong to a statement that runs some SQL. */
  void at(Position start, String activity, String sql) {
    describe(
        start,
        () -> "SQL statement \"" + Secrets.masked(sql) + "\"\n",
        () -> caption(start.line(), activity));
  }

  /** The same, for what belongs to no line. */
  void during(Position start, String activity) {
    describe(start, () -> "", () -> (title + " " + activity).strip());
  }
}
