package io.tarn.syntax.tree;

import io.tarn.ir.error.Position;
import io.tarn.ir.error.Source;
import io.tarn.ir.schema.RoutineHeader;
import io.tarn.ir.schema.Trigger;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A statement on the routines that their parameters' types tell apart, or on their triggers. */
public sealed interface RoutineStatement extends Statement {
  /** The word by which a statement names a routine. ROUTINE stands for any of the others. */
  enum Kind {
    FUNCTION,
    PROCEDURE,
    AGGREGATE,
    ROUTINE
  }

  /** The name is empty if there is none. */
  record Parameter(
      String name,
      RoutineHeader.Mode mode,
      TypeName type,
      @Nullable StoredExpression fallback,
      Position position) {}

  /** A routine's name, and perhaps the parameters that tell it from its namesakes. */
  record Reference(Name name, @Nullable List<Parameter> parameters) {}

  /** What CREATE and ALTER say of a routine's behaviour; null where they say nothing. */
  record Options(
      RoutineHeader.@Nullable Volatility volatility,
      @Nullable Boolean strict,
      @Nullable Boolean ownersRights,
      List<Clause> settings) {}

  /**
   * SET or RESET.
   *
   * @param name null for all
   * @param values none to reset it, and null for FROM CURRENT
   */
  record Clause(@Nullable String name, @Nullable List<String> values) {}

  /** A routine's code. */
  sealed interface Body {
    String language();

    String text();
  }

  record Blocks(String language, Procedural.Unit unit, String text) implements Body {}

  /** Plain SQL, whose last statement gives the result. It is quoted unless the standard's form. */
  record Statements(List<Statement> statements, boolean quoted, String text) implements Body {
    @Override
    public String language() {
      return "sql";
    }
  }

  /**
   * An aggregate's functions, and the text of its first state. Its result is written as the state's
   * type.
   */
  record Fold(Name step, @Nullable String initial, @Nullable Name finish, boolean finishTakesInputs)
      implements Body {
    @Override
    public String language() {
      return "internal";
    }

    @Override
    public String text() {
      return "aggregate_dummy";
    }
  }

  /** The columns of RETURNS TABLE are the last parameters. */
  record Create(
      Kind kind,
      Name name,
      boolean replaces,
      List<Parameter> parameters,
      @Nullable TypeName result,
      boolean returnsSet,
      Options options,
      Body body,
      Source text,
      Position position)
      implements RoutineStatement {}

  record Alter(Kind kind, Reference routine, Options options, Position position)
      implements RoutineStatement {}

  /** RENAME TO or SET SCHEMA. */
  record Move(
      Kind kind,
      Reference routine,
      @Nullable String schema,
      @Nullable String name,
      Position position)
      implements RoutineStatement {}

  record Drop(
      Kind kind, List<Reference> routines, boolean ifExists, boolean cascade, Position position)
      implements RoutineStatement {}

  /** No text removes the comment. */
  record Comment(Kind kind, Reference routine, @Nullable String text, Position position)
      implements RoutineStatement {}

  record Do(Blocks body, Position position) implements RoutineStatement {}

  record Call(Expression.Call call, Position position) implements RoutineStatement {}

  /** When a trigger fires. */
  enum Timing {
    BEFORE,
    AFTER,
    INSTEAD_OF
  }

  /**
   * A trigger that calls a function.
   *
   * @param columns those of UPDATE OF
   * @param oldTable the name under which the function reads the rows as they were
   */
  record CreateTrigger(
      String name,
      boolean replaces,
      Trigger.Standing standing,
      Timing timing,
      Set<Trigger.Event> events,
      List<String> columns,
      Name table,
      @Nullable String oldTable,
      @Nullable String newTable,
      boolean forEachRow,
      @Nullable Expression when,
      Name function,
      List<String> arguments,
      Source text,
      Position position)
      implements RoutineStatement {}

  /** Gives a trigger a new name. */
  record AlterTrigger(String name, Name table, String newName, Position position)
      implements RoutineStatement {}

  record TriggerComment(String name, Name table, @Nullable String text, Position position)
      implements RoutineStatement {}

  record DropTrigger(String name, Name table, boolean ifExists, Position position)
      implements RoutineStatement {}
}
