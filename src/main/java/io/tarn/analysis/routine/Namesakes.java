package io.tarn.analysis.routine;

import com.google.common.collect.Lists;
import io.tarn.analysis.Context;
import io.tarn.analysis.Names;
import io.tarn.analysis.Pins;
import io.tarn.analysis.block.Subprogram;
import io.tarn.analysis.ddl.Placement;
import io.tarn.ir.error.SignatureError;
import io.tarn.ir.schema.Catalog;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Database;
import io.tarn.ir.schema.Namespace;
import io.tarn.ir.schema.Routine;
import io.tarn.ir.schema.RoutineHeader;
import io.tarn.ir.schema.Schema;
import io.tarn.ir.schema.Trigger;
import io.tarn.ir.text.TypeIdentity;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.RoutineStatement;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the routines of a name, and the one of them that a statement refers to. */
public final class Namesakes {
  private Namesakes() {}

  /** In the order of the search path. A temporary routine is found only by its schema. */
  public static List<Routine> of(Context context, Name name) {
    if (Pins.function(context, name) instanceof Routine pinned) {
      return List.of(pinned);
    }
    Stream<Long> schemas =
        Names.isInTemporarySchema(name)
            ? Stream.of(Placement.CONNECTION_SCOPE)
            : context.names().searchPath(name).stream().map(Schema::id);
    return schemas.distinct().flatMap(schema -> in(context, schema, name.last()).stream()).toList();
  }

  static List<Routine> in(Context context, long schema, String name) {
    return context
        .observeSession(session -> session.catalog().namesakes(schema, Namespace.ROUTINE, name))
        .stream()
        .map(Routine.class::cast)
        .toList();
  }

  static RoutineHeader header(Routine routine) {
    return Objects.requireNonNull(routine.header());
  }

  /** A routine's name with its inputs' types. */
  public static String title(Routine routine) {
    return Subprogram.title(routine.name(), header(routine).inputs());
  }

  static String word(RoutineStatement.Kind kind) {
    return kind.name().toLowerCase(Locale.ROOT);
  }

  /** The routine that ALTER, DROP or GRANT names. It may be one of another dialect. */
  public static Routine require(
      Context context, RoutineStatement.Kind kind, RoutineStatement.Reference reference) {
    Name name = reference.name();
    List<Routine> all = of(context, name);
    if (all.isEmpty()
        && context.names().find(name, Namespace.OBJECT) instanceof Routine other
        && isOf(kind, other)) {
      return other;
    } else if (reference.parameters() == null) {
      return only(kind, name, all.stream().filter(routine -> isOf(kind, routine)).toList());
    }
    List<Type> types =
        reference.parameters().stream()
            .filter(parameter -> parameter.mode().isInput())
            .map(parameter -> Headers.type(context, parameter.type()))
            .toList();
    String title =
        types.stream().map(TypeIdentity::name).collect(Collectors.joining(", ", name + "(", ")"));
    Routine found =
        Stream.concat(
                all.stream().filter(routine -> have(header(routine).inputs(), types)),
                all.stream()
                    .filter(routine ->
                        routine.kind() == Routine.Kind.PROCEDURE
                            && have(header(routine).parameters(), types)))
            .findFirst()
            .orElseThrow(() ->
                SignatureError.NO_SUCH_SIGNATURE.error(word(kind), title).at(name.position()));
    if (!isOf(kind, found)) {
      throw SignatureError.OTHER_KIND_OF_ROUTINE
          .error(
              kind == RoutineStatement.Kind.AGGREGATE
                  ? "function " + title + " is not an aggregate"
                  : title + " is not a " + word(kind))
          .at(name.position());
    }
    return found;
  }

  private static Routine only(RoutineStatement.Kind kind, Name name, List<Routine> found) {
    if (found.isEmpty()) {
      throw SignatureError.NO_SUCH_ROUTINE.error(word(kind), name).at(name.position());
    } else if (found.stream().map(Routine::distinction).distinct().count() > 1) {
      throw SignatureError.SIGNATURE_NOT_UNIQUE
          .error(word(kind) + " name", "\"" + name + "\"")
          .withHint("Specify the argument list to select the " + word(kind) + " unambiguously.")
          .at(name.position());
    }
    return found.getFirst();
  }

  private static boolean isOf(RoutineStatement.Kind kind, Routine routine) {
    return switch (kind) {
      case ROUTINE -> true;
      case AGGREGATE -> isAggregate(routine);
      case PROCEDURE -> routine.kind() == Routine.Kind.PROCEDURE;
      case FUNCTION -> routine.kind() != Routine.Kind.PROCEDURE;
    };
  }

  public static boolean isAggregate(Routine routine) {
    return routine.header() instanceof RoutineHeader header && header.fold() != null;
  }

  private static boolean have(List<RoutineHeader.Parameter> parameters, List<Type> types) {
    return Lists.transform(parameters, parameter -> TypeIdentity.oid(parameter.type()))
        .equals(Lists.transform(types, TypeIdentity::oid));
  }

  /**
   * The triggers and aggregates that call a routine, or the routines whose headers have an object's
   * type.
   */
  public static Stream<CatalogObject> users(
      Catalog catalog, Database database, CatalogObject used) {
    Stream<Long> schemas =
        Stream.concat(
            Stream.of(Placement.CONNECTION_SCOPE),
            used.parent() < 0 && !(used instanceof Routine)
                ? Stream.empty()
                : catalog.children(database.id(), Namespace.SCHEMA).stream()
                    .map(CatalogObject::id));
    List<Namespace> namespaces =
        used instanceof Routine
            ? List.of(Namespace.TRIGGER, Namespace.ROUTINE)
            : List.of(Namespace.ROUTINE);
    return schemas
        .flatMap(
            schema -> namespaces.stream().flatMap(each -> catalog.children(schema, each).stream()))
        .filter(user ->
            user instanceof Trigger trigger
                ? Objects.requireNonNull(trigger.call()).function() == used.id()
                : header((Routine) user).folds(used.id())
                    || typesOf(header((Routine) user))
                        .anyMatch(type ->
                            Instances.definerOf(TypeIdentity.innermost(type))
                                    instanceof Type.Named named
                                && named.id() == used.id()));
  }

  private static Stream<Type> typesOf(RoutineHeader header) {
    return Stream.concat(
        Stream.of(header.result()),
        header.parameters().stream().map(RoutineHeader.Parameter::type));
  }
}
