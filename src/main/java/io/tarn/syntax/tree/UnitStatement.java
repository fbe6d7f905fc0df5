package io.tarn.syntax.tree;

import io.tarn.ir.error.Position;
import io.tarn.ir.error.Source;
import io.tarn.ir.schema.Trigger;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Runs a PL/SQL block, or defines a stored unit. Procedures, functions and packages are created by
 * statements of {@link Ddl}, whose code is one {@link Procedural.Block}.
 */
public sealed interface UnitStatement extends Statement {
  record Anonymous(Procedural.Block block, Position position) implements UnitStatement {}

  /** The kinds of stored unit. */
  enum Kind {
    PROCEDURE,
    FUNCTION,
    PACKAGE,
    PACKAGE_BODY,
    TRIGGER,
    TYPE,
    TYPE_BODY
  }

  /** The definition is a record type for an object type, or else a collection type. */
  record CreateType(
      Name name,
      Creation creation,
      UnitDeclaration definition,
      List<UnitDeclaration.Subprogram> methods,
      Source text,
      Position position)
      implements UnitStatement {}

  /**
   * CREATE TYPE BODY. A member's first parameter is {@link #SELF}, and a constructor is a function
   * that is named after its type.
   */
  record CreateTypeBody(
      Name name,
      Creation creation,
      List<UnitDeclaration.Subprogram> methods,
      Source text,
      Position position)
      implements UnitStatement {}

  /** The object that a method works on. */
  String SELF = "SELF";

  /**
   * A trigger.
   *
   * @param columns those of UPDATE OF
   * @param oldName what its code calls the old row, without the colon
   * @param shared what a compound trigger declares for all its sections
   */
  record CreateTrigger(
      Name name,
      Creation creation,
      Set<Trigger.Event> events,
      List<String> columns,
      Name table,
      String oldName,
      String newName,
      List<Name> follows,
      boolean enabled,
      @Nullable Expression when,
      List<Procedural.Declaration> shared,
      List<Section> sections,
      Source text,
      Position position)
      implements UnitStatement {}

  /** The code that a trigger runs at one time. */
  record Section(RoutineStatement.Timing timing, boolean forEachRow, Procedural.Block body) {}

  /** With neither a state nor a new name, this is COMPILE. */
  record Alter(
      Kind kind, Name name, @Nullable Boolean enabled, @Nullable String newName, Position position)
      implements UnitStatement {}

  /**
   * Creates a table with ORGANIZATION EXTERNAL, or with no columns alters one.
   *
   * @param clauses those that are given, each with what follows its keywords
   */
  record DefineLoaded(
      Name name,
      List<TableElement.Column> columns,
      Map<LoaderClause, String> clauses,
      Position position)
      implements UnitStatement {}

  /** The names are part of a home's format. */
  enum LoaderClause {
    DIRECTORY,
    PARAMETERS,
    LOCATION,
    REJECT_LIMIT
  }

  /** CREATE CONTEXT, or with no unit to trust DROP CONTEXT. */
  record DefineContext(
      String name, Creation creation, @Nullable Name trusted, boolean isGlobal, Position position)
      implements UnitStatement {}

  record Drop(Kind kind, Name name, boolean ifExists, boolean force, Position position)
      implements UnitStatement {}
}
