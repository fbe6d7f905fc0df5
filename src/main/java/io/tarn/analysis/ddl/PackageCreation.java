package io.tarn.analysis.ddl;

import io.tarn.analysis.Context;
import io.tarn.analysis.Variables;
import io.tarn.analysis.access.Impersonations;
import io.tarn.analysis.program.Declarations;
import io.tarn.analysis.program.Packages;
import io.tarn.analysis.program.Programs;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.NameError;
import io.tarn.ir.program.Command;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Code;
import io.tarn.ir.schema.Identity;
import io.tarn.ir.schema.Namespace;
import io.tarn.ir.schema.Routine;
import io.tarn.ir.schema.RoutinePackage;
import io.tarn.syntax.tree.Creation;
import io.tarn.syntax.tree.Ddl;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.Statement;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Creates a package's specification, or its body with the routines in it. */
final class PackageCreation {
  private PackageCreation() {}

  static Command create(Context context, Ddl.CreatePackage statement) {
    Modules.checkName(context, statement.name(), "package");
    RoutinePackage old =
        Placement.existing(context, statement.name()) instanceof RoutinePackage found
            ? found
            : null;
    if (statement.body() && old == null) {
      throw NameError.UNKNOWN_OBJECT
          .error(statement.name())
          .withHint("A package's specification comes before its body.")
          .at(statement.name().position());
    }
    boolean isFirstBody = statement.body() && old != null && old.body() == null;
    if (!isFirstBody && Placement.isSkipped(context, statement.name(), statement.creation())) {
      return Command.NOTHING;
    }
    Identity identity =
        Placement.ofModule(
            context,
            statement.name(),
            isFirstBody ? Creation.ALTER : statement.creation(),
            RoutinePackage.class::isInstance);
    Code code = Modules.code(context, statement.text(), statement.position());
    RoutinePackage created =
        statement.body() && old != null
            ? new RoutinePackage(identity, old.specification(), code)
            : new RoutinePackage(identity, code, old == null ? null : old.body());
    Packages.initialisation(created, new Declarations()).bind(context.uncached());
    if (!statement.body()) {
      return Command.Define.put(created);
    }
    Map<String, CatalogObject> routines = routines(context, created, statement.members());
    for (Statement declared : Packages.members(created, created.specification())) {
      if (nameOf(declared) instanceof Name name && !routines.containsKey(name.last())) {
        throw NameError.UNKNOWN_PROCEDURE
            .error(name)
            .withHint("The specification declares it, so the body must define it.");
      }
    }
    return new Command.Define(
        Defining.catalog(context).children(created.id(), Namespace.OBJECT),
        Stream.concat(Stream.of(created), routines.values().stream()).toList());
  }

  private static Map<String, CatalogObject> routines(
      Context context, RoutinePackage owner, List<Statement> members) {
    Map<String, CatalogObject> routines = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (Statement member : members) {
      if (!(nameOf(member) instanceof Name name)) {
        continue;
      }
      Identity identity =
          Impersonations.declare(
              context,
              Identity.of(context.uncached().newObjectId(false), owner.id(), name.last()),
              member instanceof Ddl.CreateFunction declared
                  ? declared.options()
                  : ((Ddl.CreateProcedure) member).options());
      Routine routine =
          member instanceof Ddl.CreateFunction function
              ? new Routine(
                  identity,
                  Routine.Kind.SCALAR_FUNCTION,
                  Defining.code(context, function.text().text()))
              : new Routine(
                  identity,
                  Routine.Kind.PROCEDURE,
                  Defining.code(context, ((Ddl.CreateProcedure) member).text().text()));
      if (routines.put(name.last(), routine) != null) {
        throw GeneralError.UNSUPPORTED
            .error("two routines of one name in a package")
            .at(name.position());
      }
      Programs.compile(context.inside(routine, routine.code().dialect(), Variables.NONE), member);
    }
    return routines;
  }

  private static @Nullable Name nameOf(Statement member) {
    return switch (member) {
      case Ddl.CreateProcedure procedure -> procedure.name();
      case Ddl.CreateFunction function -> function.name();
      default -> null;
    };
  }
}
