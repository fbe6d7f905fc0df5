package io.tarn.syntax.tree;

import io.tarn.ir.error.Position;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement of a PL/SQL block that no other language has in the same form. */
public sealed interface UnitStep extends Statement {
  record Assign(Expression target, Expression value, Position position) implements UnitStep {}

  /** Calls a procedure, or a method of a collection. */
  record Invoke(Expression call, Position position) implements UnitStep {}

  /** The places that take a row, or with BULK COLLECT all rows. */
  record Into(List<Expression> targets, boolean bulk) {}

  /** The INTO is that of a query, or of a change's RETURNING. */
  record Sql(Statement statement, @Nullable Into into, Position position) implements UnitStep {}

  /** An entry of USING. */
  record Bind(ParameterDefinition.Mode mode, Expression value) {}

  record Execute(
      Expression text,
      @Nullable Into into,
      List<Bind> using,
      @Nullable Into returning,
      Position position)
      implements UnitStep {}

  /** With no name, the caught error. */
  record Raise(@Nullable Name exception, Position position) implements UnitStep {}

  /** With no query, the cursor is a declared one, perhaps called with arguments. */
  record Open(Expression cursor, Procedural.@Nullable Work query, Position position)
      implements UnitStep {}

  record Fetch(Expression cursor, Into into, @Nullable Expression limit, Position position)
      implements UnitStep {}

  record Close(Expression cursor, Position position) implements UnitStep {}

  record ForQuery(
      @Nullable String label,
      String record,
      Statement query,
      List<Statement> body,
      Position position)
      implements UnitStep {}

  record ForCursor(
      @Nullable String label,
      String record,
      Expression cursor,
      List<Statement> body,
      Position position)
      implements UnitStep {}

  /**
   * FORALL.
   *
   * @param collection that of INDICES OF or VALUES OF
   * @param bounds the first index and the last, if they are given
   * @param change a {@link Sql} or an {@link Execute}
   */
  record ForAll(
      String index,
      @Nullable Expression collection,
      boolean takesValues,
      List<Expression> bounds,
      boolean savesExceptions,
      Statement change,
      Position position)
      implements UnitStep {}

  record Pipe(Expression row, Position position) implements UnitStep {}
}
