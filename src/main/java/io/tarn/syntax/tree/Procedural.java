package io.tarn.syntax.tree;

import io.tarn.ir.error.Position;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A statement of the languages whose blocks have declarations, a body and handlers. They share IF,
 * WHILE, the counting FOR and RETURN with {@link Control}.
 */
public sealed interface Procedural extends Statement {
  /** What a name means in SQL if it is both a variable and a column. */
  enum Conflict {
    ERROR,
    VARIABLE,
    COLUMN
  }

  /**
   * The whole of a routine's code, or of an anonymous block.
   *
   * @param showsValues whether the error of INTO STRICT lists the variables that were used
   */
  record Unit(Block block, @Nullable Conflict conflict, boolean showsValues) {}

  /** A handler's conditions are names in lower case, or SQLSTATEs in capitals. */
  record Block(
      @Nullable String label,
      List<Declaration> declarations,
      List<Statement> body,
      List<Control.Handler> handlers,
      Position position)
      implements Procedural {}

  /** What gives a block a name. */
  sealed interface Declaration permits Variable, Alias, Cursor, UnitDeclaration {
    String name();

    Position position();
  }

  record Variable(
      String name,
      TypeName type,
      @Nullable String collation,
      boolean constant,
      boolean notNull,
      @Nullable Expression value,
      Position position)
      implements Declaration {}

  record Alias(String name, Name original, Position position) implements Declaration {}

  /** A cursor that is bound to its query. */
  record Cursor(
      String name,
      CursorStatement.Scroll scroll,
      List<Variable> parameters,
      Written query,
      Position position)
      implements Declaration {}

  /** Sets a variable, or the part of it to which the steps lead. */
  record Assign(Name target, List<Step> steps, Expression value, Position position)
      implements Procedural {}

  /** The way to a part of a value. */
  sealed interface Step {}

  record Member(String name) implements Step {}

  record Subscripts(List<Expression.Subscript.Index> indexes) implements Step {}

  /** With no ELSE, it is an error if no branch is taken. */
  record Case(
      @Nullable Expression operand,
      List<When> branches,
      @Nullable List<Statement> otherwise,
      Position position)
      implements Procedural {}

  record When(List<Expression> tests, List<Statement> body) {}

  /** SQL that a statement runs. */
  sealed interface Work {}

  record Written(Statement statement, String text) implements Work {}

  record Dynamic(Expression text, List<Expression> using) implements Work {}

  /** The variables that take a row. */
  record Into(List<Name> targets, boolean strict) {}

  /** A SQL statement, or EXECUTE. */
  record Run(Work work, @Nullable Into into, Position position) implements Procedural {}

  record Perform(Written query, Position position) implements Procedural {}

  record ForRows(
      @Nullable String label,
      List<Name> targets,
      Work rows,
      List<Statement> body,
      Position position)
      implements Procedural {}

  /** A loop over a bound cursor, which declares its own record. */
  record ForCursor(
      @Nullable String label, String record, Open cursor, List<Statement> body, Position position)
      implements Procedural {}

  /** A loop over an array's elements, or over its slices of some dimensions. */
  record ForEach(
      @Nullable String label,
      List<Name> targets,
      int slice,
      Expression array,
      List<Statement> body,
      Position position)
      implements Procedural {}

  /** CONTINUE, or else EXIT. */
  record Leave(
      boolean continues, @Nullable String label, @Nullable Expression when, Position position)
      implements Procedural {}

  record ReturnNext(@Nullable Expression value, Position position) implements Procedural {}

  record ReturnQuery(Work rows, Position position) implements Procedural {}

  /**
   * RAISE. With no condition, format or option it raises the caught error again.
   *
   * @param level in lower case
   * @param condition as in a handler
   * @param options by their names in lower case, as often as they are written
   */
  record Raise(
      String level,
      @Nullable String condition,
      @Nullable String format,
      List<Expression> arguments,
      List<Option> options,
      Position position)
      implements Procedural {}

  record Assert(Expression test, @Nullable Expression message, Position position)
      implements Procedural {}

  /** GET DIAGNOSTICS, of the caught error if it is stacked. */
  record Diagnostics(boolean stacked, List<Item> items, Position position) implements Procedural {
    /** The name is in lower case. */
    public record Item(Name target, String name) {}
  }

  /** Opens a bound cursor with its arguments, or another for a query. */
  record Open(
      Name cursor,
      List<Expression> arguments,
      CursorStatement.Scroll scroll,
      @Nullable Work query,
      Position position)
      implements Procedural {}

  /** FETCH, or with no targets MOVE. */
  record Fetch(
      Name cursor, CursorStatement.Movement movement, List<Name> targets, Position position)
      implements Procedural {}

  record Close(Name cursor, Position position) implements Procedural {}
}
