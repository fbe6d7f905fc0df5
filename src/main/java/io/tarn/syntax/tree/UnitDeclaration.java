package io.tarn.syntax.tree;

import io.tarn.ir.error.Position;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What PL/SQL declares besides variables. */
public sealed interface UnitDeclaration extends Procedural.Declaration {
  record RecordType(String name, List<Procedural.Variable> fields, Position position)
      implements UnitDeclaration {}

  /**
   * A collection type.
   *
   * @param key the type of INDEX BY
   * @param limit that of a varray; 0 for the other kinds
   */
  record CollectionType(
      String name,
      TypeName element,
      boolean notNull,
      @Nullable TypeName key,
      int limit,
      Position position)
      implements UnitDeclaration {}

  /** A range has both of its bounds, or else neither. */
  record Subtype(
      String name, TypeName base, boolean notNull, List<Expression> range, Position position)
      implements UnitDeclaration {}

  record NamedException(String name, Position position) implements UnitDeclaration {}

  /** PRAGMA EXCEPTION_INIT. */
  record ExceptionNumber(String name, Expression number, Position position)
      implements UnitDeclaration {}

  /** Says how the whole unit runs. */
  record Pragma(String name, Position position) implements UnitDeclaration {
    public static final String AUTONOMOUS = "autonomous_transaction";

    /** Stands for AUTHID CURRENT_USER. */
    public static final String INVOKER = "current_user";

    public static boolean isIn(Procedural.Block unit, String name) {
      return unit.declarations().stream()
          .anyMatch(each -> each instanceof Pragma && each.name().equals(name));
    }
  }

  /** With no query, a later declaration defines it. */
  record Cursor(
      String name,
      List<ParameterDefinition> parameters,
      @Nullable TypeName row,
      @Nullable Statement query,
      Position position)
      implements UnitDeclaration {}

  /** A function, or with no result a procedure. With no body, a later declaration defines it. */
  record Subprogram(
      String name,
      List<ParameterDefinition> parameters,
      @Nullable TypeName result,
      boolean pipelined,
      Procedural.@Nullable Block body,
      Position position)
      implements UnitDeclaration {}

  /** What makes its whole unit one that Tarn refuses; the name is that of the feature. */
  record Refused(String name, Position position) implements UnitDeclaration {}

  /** REF CURSOR, with the type of its rows if it is strong. */
  record CursorType(String name, @Nullable TypeName row, Position position)
      implements UnitDeclaration {}
}
