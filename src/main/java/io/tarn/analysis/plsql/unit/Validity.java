package io.tarn.analysis.plsql.unit;

import io.tarn.analysis.Context;
import io.tarn.analysis.Definitions;
import io.tarn.analysis.Variables;
import io.tarn.analysis.ddl.Modules;
import io.tarn.ir.Dialect;
import io.tarn.ir.error.Position;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Code;
import io.tarn.ir.schema.Routine;
import io.tarn.ir.schema.RoutinePackage;
import io.tarn.ir.schema.Trigger;
import io.tarn.ir.schema.UserType;
import io.tarn.syntax.tree.Ddl;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.Nodes;
import io.tarn.syntax.tree.Procedural;
import io.tarn.syntax.tree.Statement;
import io.tarn.syntax.tree.UnitDeclaration;
import io.tarn.syntax.tree.UnitStatement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds the mistakes in stored units, as the objects that they use are now. */
public final class Validity {
  private Validity() {}

  /**
   * Each has a position in the unit's own text. There are none for an object that is not of PL/SQL.
   */
  public static List<SqlException> errors(Context outside, CatalogObject object) {
    CatalogObject unit = inTwoParts(object) instanceof RoutinePackage parts ? parts : object;
    Code code = unit instanceof RoutinePackage owner ? owner.specification() : Modules.codeOf(unit);
    List<SqlException> mistakes = new ArrayList<>();
    if (code != null && code.dialect() == Dialect.PLSQL) {
      Context context = outside.inside(unit, Dialect.PLSQL, Variables.NONE);
      try {
        Mistakes.compiling(
            Definitions.of(unit, code).position(), () -> check(context, unit, mistakes));
      } catch (SqlException e) {
        mistakes.add(e);
      }
    }
    return List.copyOf(
        mistakes.stream()
            .collect(
                Collectors.toMap(
                    SqlException::getMessage,
                    each -> each,
                    (first, _) -> first,
                    LinkedHashMap::new))
            .values());
  }

  /** A package, or a type that has a body as the package of its methods; null for anything else. */
  public static @Nullable RoutinePackage inTwoParts(CatalogObject unit) {
    return unit instanceof UserType type
            && type.identity().properties().containsKey(ObjectType.BODY)
        ? ObjectType.packageOf(type)
        : unit instanceof RoutinePackage owner ? owner : null;
  }

  /** Those of a block, or of the unit that a statement has made, at their places in the script. */
  static List<SqlException> errors(Context context, Statement statement) {
    List<SqlException> mistakes = new ArrayList<>();
    Position start = statement.position();
    if (madeBy(new UnitDefinitions(context), statement) instanceof CatalogObject unit) {
      mistakes.addAll(errors(context, unit));
    } else if (statement instanceof UnitStatement.Anonymous(Procedural.Block block, _)
        // The type of a placeholder is known only when the script runs.
        && Nodes.within(block, Expression.Variable.class).isEmpty()) {
      try {
        RoutineCompiler.anonymous(context, block, start, Variables.NONE, mistakes);
      } catch (SqlException e) {
        mistakes.add(e);
      }
    }
    return mistakes.stream()
        .map(each -> each.unwrappedAt(inScript(each.position(), start)))
        .toList();
  }

  private static @Nullable CatalogObject madeBy(UnitDefinitions units, Statement statement) {
    return switch (statement) {
      case Ddl.CreateProcedure create -> units.find(UnitStatement.Kind.PROCEDURE, create.name());
      case Ddl.CreateFunction create -> units.find(UnitStatement.Kind.FUNCTION, create.name());
      case UnitStatement.CreateTrigger create ->
          units.find(UnitStatement.Kind.TRIGGER, create.name());
      case UnitStatement.CreateTypeBody create ->
          units.find(UnitStatement.Kind.TYPE_BODY, create.name());
      case Ddl.CreatePackage create
          when units.find(UnitStatement.Kind.PACKAGE, create.name())
              instanceof RoutinePackage owner ->
          create.body() ? owner : new RoutinePackage(owner.identity(), owner.specification(), null);
      default -> null;
    };
  }

  private static Position inScript(@Nullable Position place, Position start) {
    if (place != null && place.source().equals(start.source())) {
      return place;
    }
    return place != null && start.source().text().startsWith(place.source().text(), start.offset())
        ? start.source().at(start.offset() + place.offset())
        : start;
  }

  /** The routines that a package's specification declares, once for each overload. */
  public static List<UnitDeclaration.Subprogram> publicRoutines(RoutinePackage owner) {
    return OpenPackage.of(new RoutinePackage(owner.identity(), owner.specification(), null))
        .members()
        .stream()
        .map(Member::definition)
        .toList();
  }

  private static List<SqlException> check(
      Context context, CatalogObject unit, List<SqlException> mistakes) {
    switch (unit) {
      case Routine routine -> RoutineCompiler.check(context, Member.of(routine), mistakes);
      case Trigger trigger -> OpenTrigger.of(trigger).check(context, mistakes);
      case RoutinePackage owner -> {
        OpenPackage opened = OpenPackage.of(owner);
        opened.initialisation(context, mistakes);
        for (Member member : opened.members()) {
          if (member.definition().body() != null) {
            RoutineCompiler.check(context, member, mistakes);
          } else if (owner.body() != null) {
            mistakes.add(member.undefined());
          }
        }
      }
      default -> {}
    }
    return mistakes;
  }
}
