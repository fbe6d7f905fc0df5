package io.tarn.analysis.plsql.unit;

import com.google.common.base.Ascii;
import io.tarn.analysis.Context;
import io.tarn.analysis.ddl.Defining;
import io.tarn.analysis.ddl.Drops;
import io.tarn.analysis.ddl.Notes;
import io.tarn.analysis.ddl.Placement;
import io.tarn.analysis.plsql.function.ApplicationContexts;
import io.tarn.analysis.plsql.loader.LoadedTables;
import io.tarn.analysis.plsql.type.NlsParameters;
import io.tarn.ir.Dialect;
import io.tarn.ir.access.RunsAs;
import io.tarn.ir.error.NameError;
import io.tarn.ir.error.OracleCodes;
import io.tarn.ir.error.Source;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.error.UnitError;
import io.tarn.ir.program.Command;
import io.tarn.ir.program.Deferred;
import io.tarn.ir.program.DefinitionCommand;
import io.tarn.ir.result.Notice;
import io.tarn.ir.schema.Catalog;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Code;
import io.tarn.ir.schema.Identity;
import io.tarn.ir.schema.Namespace;
import io.tarn.ir.schema.Routine;
import io.tarn.ir.schema.RoutinePackage;
import io.tarn.ir.schema.Table;
import io.tarn.ir.schema.TableColumn;
import io.tarn.ir.schema.Trigger;
import io.tarn.ir.schema.TypeShape;
import io.tarn.ir.schema.UserType;
import io.tarn.ir.session.Setting;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.Creation;
import io.tarn.syntax.tree.Ddl;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.Procedural;
import io.tarn.syntax.tree.Statement;
import io.tarn.syntax.tree.UnitDeclaration;
import io.tarn.syntax.tree.UnitStatement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Creates, alters and drops stored units. As in Oracle, one is created even if its code has
 * mistakes.
 */
final class UnitDefinitions {
  private final Context context;

  UnitDefinitions(Context context) {
    this.context = context;
  }

  static boolean defines(Statement statement) {
    return statement instanceof Ddl.CreateProcedure
        || statement instanceof Ddl.CreateFunction
        || statement instanceof Ddl.CreatePackage
        || (statement instanceof UnitStatement && !(statement instanceof UnitStatement.Anonymous));
  }

  Command bind(Statement statement) {
    context.uncached();
    return switch (statement) {
      case Ddl.CreateProcedure create ->
          routine(
              create.name(),
              create.creation(),
              Routine.Kind.PROCEDURE,
              create.body(),
              create.text());
      case Ddl.CreateFunction create ->
          routine(
              create.name(),
              create.creation(),
              Routine.Kind.SCALAR_FUNCTION,
              create.body(),
              create.text());
      case Ddl.CreatePackage create -> pack(create);
      case UnitStatement.CreateTrigger create ->
          TriggerDefinitions.created(context, create) instanceof Trigger trigger
              ? checked(trigger, "Trigger")
              : Command.NOTHING;
      case UnitStatement.CreateType create -> type(create);
      case UnitStatement.CreateTypeBody create -> typeBody(create);
      case UnitStatement.Alter alter -> alter(alter);
      case UnitStatement.DefineContext define -> ApplicationContexts.define(context, define);
      case UnitStatement.DefineLoaded table -> LoadedTables.define(context, table);
      case UnitStatement.Drop drop -> drop(drop);
      default -> throw new IllegalArgumentException("not a definition: " + statement);
    };
  }

  /**
   * A unit has its owner's rights, unless it says AUTHID CURRENT_USER, and keeps what its lengths
   * count.
   */
  static Identity withRights(Context context, Identity identity, boolean ofOwner) {
    Map<String, String> properties = new HashMap<>(identity.properties());
    properties.compute(RunsAs.KEY, (_, _) -> ofOwner ? RunsAs.DEFINER : null);
    properties.compute(
        NlsParameters.LENGTH_SEMANTICS,
        (_, _) -> context.setting(Setting.LENGTH_SEMANTICS).equals("CHAR") ? "CHAR" : null);
    return identity.withProperties(properties);
  }

  private Identity withRights(Identity identity, List<Statement> code) {
    return withRights(
        context,
        identity,
        !UnitDeclaration.Pragma.isIn(
            (Procedural.Block) code.getFirst(), UnitDeclaration.Pragma.INVOKER));
  }

  private Identity identity(Name name, Creation creation, Predicate<CatalogObject> replaceable) {
    return creation == Creation.OR_REPLACE
            && Placement.existing(context, name) instanceof CatalogObject old
            && replaceable.test(old)
        ? old.identity().modified()
        : Placement.fresh(context, name);
  }

  private Command routine(
      Name name, Creation creation, Routine.Kind kind, List<Statement> body, Source text) {
    if (creation == Creation.IF_NOT_EXISTS && Placement.existing(context, name) != null) {
      return Command.NOTHING;
    }
    Identity identity =
        identity(name, creation, old -> old instanceof Routine routine && routine.kind() == kind);
    return checked(
        new Routine(withRights(identity, body), kind, new Code(Dialect.PLSQL, text.text())),
        kind == Routine.Kind.PROCEDURE ? "Procedure" : "Function");
  }

  private Command pack(Ddl.CreatePackage create) {
    Name name = create.name();
    RoutinePackage old =
        Placement.existing(context, name) instanceof RoutinePackage found ? found : null;
    Code code = new Code(Dialect.PLSQL, create.text().text());
    boolean exists = old != null && (!create.body() || old.body() != null);
    if (old != null && old.specification().dialect() != Dialect.PLSQL) {
      throw NameError.OBJECT_EXISTS.error(name.last()).at(name.position());
    } else if (exists && create.creation() == Creation.IF_NOT_EXISTS) {
      return Command.NOTHING;
    } else if (!create.body()) {
      Identity identity =
          withRights(
              identity(name, create.creation(), RoutinePackage.class::isInstance),
              create.members());
      // The old body may no longer fit, which is no news until the new one has come.
      return checked(
          unlessSame(old, new RoutinePackage(identity, code, old == null ? null : old.body())),
          new RoutinePackage(identity, code, null),
          "Package");
    } else if (old == null) {
      throw Mistakes.of(
              304, "cannot compile body of '" + name.last() + "' without its specification")
          .at(name.position());
    }
    Identity identity = identity(name, exists ? create.creation() : Creation.OR_REPLACE, _ -> true);
    return checked(
        unlessSame(
            old,
            new RoutinePackage(
                withRights(context, identity, RunsAs.isDeclared(old)), old.specification(), code)),
        "Package Body");
  }

  /** Replacing a package by itself leaves its state alone. */
  private static RoutinePackage unlessSame(@Nullable RoutinePackage old, RoutinePackage made) {
    return old != null
            && contents(old.specification()).equals(contents(made.specification()))
            && contents(old.body()).equals(contents(made.body()))
            && old.identity().properties().equals(made.identity().properties())
        ? old
        : made;
  }

  private static String contents(@Nullable Code code) {
    return code == null
        ? ""
        : code.text().substring(Ascii.toLowerCase(code.text()).indexOf("package"));
  }

  private Command checked(CatalogObject unit, String kind) {
    return checked(unit, unit, kind);
  }

  /** The code is checked once the unit is there, since it may use itself. */
  private Command checked(CatalogObject unit, CatalogObject part, String kind) {
    return new Command.Steps(
        List.of(
            Deferred.of(Command.Define.put(unit)),
            context.defer(later -> {
              later.uncached().session().renewPackage(unit);
              List<SqlException> mistakes = Validity.errors(later, part);
              return mistakes.isEmpty()
                  ? Command.NOTHING
                  : new DefinitionCommand.Announce(
                      Notice.warning(
                          "01000",
                          kind
                              + " "
                              + unit.name()
                              + " created with compilation errors: "
                              + OracleCodes.message(mistakes.getFirst()).replace('\n', ' ')));
            })));
  }

  private Command type(UnitStatement.CreateType create) {
    Name name = create.name();
    long schema = context.names().schemaFor(name).id();
    UserType old = (UserType) context.names().find(schema, Namespace.TYPE, name.last());
    if (old != null && create.creation() == Creation.IF_NOT_EXISTS) {
      return Command.NOTHING;
    } else if ((old != null && create.creation() == Creation.CREATE)
        || Placement.existing(context, name) != null) {
      throw NameError.OBJECT_EXISTS.error(name.last()).at(name.position());
    }
    Type type =
        DeclaredTypes.defined(context.procedural(true), name.last(), create.definition()).type();
    TypeShape shape =
        type instanceof Type.Row row
            ? new TypeShape.Composite(row.fields(), Map.of())
            : new TypeShape.Domain(type, 0, true, null, List.of());
    if (old != null && !shape.equals(old.shape())) {
      requireUnused(old, true);
    }
    Identity identity =
        old == null
            ? Identity.of(context.uncached().newObjectId(false), schema, name.last())
            : old.identity().modified();
    return Command.Define.put(
        new UserType(
            withRights(context, identity, !create.methods().isEmpty()),
            false,
            new Code(Dialect.PLSQL, create.text().text()),
            shape));
  }

  private Command typeBody(UnitStatement.CreateTypeBody create) {
    Name name = create.name();
    if (!(find(UnitStatement.Kind.TYPE, name) instanceof UserType type
        && type.code().dialect() == Dialect.PLSQL)) {
      throw Mistakes.of(
              304, "cannot compile body of '" + name.last() + "' without its specification")
          .at(name.position());
    } else if (find(UnitStatement.Kind.TYPE_BODY, name) != null
        && create.creation() != Creation.OR_REPLACE) {
      if (create.creation() == Creation.IF_NOT_EXISTS) {
        return Command.NOTHING;
      }
      throw NameError.OBJECT_EXISTS.error(name.last()).at(name.position());
    }
    return checked(withBody(type, create.text().text()), "Type Body");
  }

  private static UserType withBody(UserType type, @Nullable String body) {
    return new UserType(
        Notes.with(type.identity().modified(), ObjectType.BODY, body),
        false,
        type.code(),
        type.shape());
  }

  /** Code finds types anew, but tables and other types have copies of them. */
  private void requireUnused(UserType type, boolean byTypes) {
    Catalog catalog = Defining.catalog(context);
    boolean isUsed =
        catalog.children(context.names().database().id(), Namespace.SCHEMA).stream()
            .flatMap(schema ->
                Stream.of(Namespace.OBJECT, Namespace.TYPE)
                    .flatMap(each -> catalog.children(schema.id(), each).stream()))
            .flatMap(other ->
                switch (other) {
                  case Table table -> table.columns().stream().map(TableColumn::type);
                  case UserType user
                      when byTypes && user.id() != type.id() && user.shape() != null ->
                      user.shape().parts().stream();
                  default -> Stream.empty();
                })
            .anyMatch(held -> holds(held, Objects.requireNonNull(type.type())));
    if (isUsed) {
      throw UnitError.TYPE_IN_USE.error();
    }
  }

  private static boolean holds(Type whole, Type part) {
    return whole.equals(part)
        || DeclaredType.of(whole).parts().stream().anyMatch(inner -> holds(inner.type(), part));
  }

  @Nullable CatalogObject find(UnitStatement.Kind kind, Name name) {
    CatalogObject found =
        switch (kind) {
          case TRIGGER -> TriggerDefinitions.find(context, name);
          case TYPE, TYPE_BODY -> context.names().find(name, Namespace.TYPE);
          default -> context.names().find(name, Namespace.OBJECT);
        };
    boolean isOfKind =
        switch (kind) {
          case PROCEDURE, FUNCTION ->
              found instanceof Routine routine
                  && (routine.kind() == Routine.Kind.PROCEDURE)
                      == (kind == UnitStatement.Kind.PROCEDURE);
          case PACKAGE -> found instanceof RoutinePackage;
          case PACKAGE_BODY -> found instanceof RoutinePackage owner && owner.body() != null;
          case TYPE_BODY ->
              found != null && found.identity().properties().containsKey(ObjectType.BODY);
          case TRIGGER, TYPE -> true;
        };
    return isOfKind ? found : null;
  }

  private static SqlException unknown(UnitStatement.Kind kind, Name name) {
    return (kind == UnitStatement.Kind.TRIGGER ? UnitError.MISSING_TRIGGER : UnitError.MISSING_UNIT)
        .error(name)
        .at(name.position());
  }

  /** Units are compiled when they are used, so COMPILE has nothing to do. */
  private Command alter(UnitStatement.Alter alter) {
    return switch (find(alter.kind(), alter.name())) {
      case null -> throw unknown(alter.kind(), alter.name());
      case Trigger trigger ->
          Command.Define.put(TriggerDefinitions.altered(context, trigger, alter));
      default -> Command.NOTHING;
    };
  }

  private Command drop(UnitStatement.Drop drop) {
    CatalogObject unit = find(drop.kind(), drop.name());
    if (unit == null) {
      if (drop.ifExists()) {
        return Command.NOTHING;
      }
      throw unknown(drop.kind(), drop.name());
    } else if (unit instanceof RoutinePackage owner
        && drop.kind() == UnitStatement.Kind.PACKAGE_BODY
        && owner.specification().dialect() == Dialect.PLSQL) {
      return Command.Define.put(
          new RoutinePackage(owner.identity().modified(), owner.specification(), null));
    } else if (unit instanceof UserType type && drop.kind() == UnitStatement.Kind.TYPE_BODY) {
      return Command.Define.put(withBody(type, null));
    } else if (unit instanceof UserType type && type.type() != null) {
      requireUnused(type, !drop.force());
    }
    return new Command.Define(
        Stream.concat(Drops.contents(Defining.catalog(context), unit), Stream.of(unit)).toList(),
        List.of());
  }
}
