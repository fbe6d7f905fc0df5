package io.tarn.analysis.routine;

import com.google.common.collect.MapMaker;
import com.google.common.collect.Streams;
import io.tarn.analysis.Context;
import io.tarn.analysis.Definitions;
import io.tarn.analysis.TypeNames;
import io.tarn.analysis.block.BlockCompiler;
import io.tarn.analysis.block.SqlBodies;
import io.tarn.analysis.block.Subprogram;
import io.tarn.ir.program.Program;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Routine;
import io.tarn.ir.schema.RoutineHeader;
import io.tarn.ir.schema.UserType;
import io.tarn.ir.text.PostgresType;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.RoutineStatement;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Routines with the types that one call gives them: polymorphic types resolved, and rows with the
 * columns that their tables have now. Each instance is compiled by itself, so its code is typed.
 */
public final class Instances {
  private static final Map<Routine, Map<RoutineHeader, Routine>> MADE =
      new MapMaker().weakKeys().makeMap();

  private Instances() {}

  /** The same object each time, which is how a connection finds its program. */
  static Routine of(Routine routine, RoutineHeader header) {
    return header.equals(routine.header())
        ? routine
        : MADE.computeIfAbsent(routine, _ -> new ConcurrentHashMap<>())
            .computeIfAbsent(
                header,
                _ -> new Routine(routine.identity(), routine.kind(), routine.code(), header));
  }

  /** A routine's header with its types changed. */
  static RoutineHeader retyped(Routine routine, List<Type> types, Type result) {
    RoutineHeader header = Namesakes.header(routine);
    List<RoutineHeader.Parameter> parameters =
        Streams.zip(header.parameters().stream(), types.stream(), RoutineHeader.Parameter::withType)
            .toList();
    return header.with(
        parameters,
        Objects.requireNonNullElse(
            Headers.ofOutputs(parameters, routine.kind() == Routine.Kind.PROCEDURE), result));
  }

  static Type.@Nullable Named definerOf(Type type) {
    return switch (type) {
      case Type.Row row -> row.name();
      case Type.Enumeration enumeration -> enumeration.name();
      default -> null;
    };
  }

  /** A user's type as it is defined now. */
  static Type current(Context context, Type type) {
    if (type instanceof Type.Array(Type element, _)) {
      return new Type.Array(current(context, element));
    }
    CatalogObject definer =
        definerOf(type) instanceof Type.Named named ? context.names().byId(named.id()) : null;
    return switch (definer) {
      case null -> type;
      case UserType defined -> Objects.requireNonNullElse(defined.type(), type);
      default -> TypeNames.rowOf(context, definer);
    };
  }

  public static RoutineStatement.Create definition(Routine routine) {
    return (RoutineStatement.Create) Definitions.of(routine, routine.code());
  }

  static Subprogram subprogram(Routine instance) {
    RoutineStatement.Create definition = definition(instance);
    String result = definition.result() == null ? "" : definition.result().name();
    Subprogram.Kind kind =
        switch (instance.kind()) {
          case PROCEDURE -> Subprogram.Kind.PROCEDURE;
          case TABLE_FUNCTION, INLINE_TABLE_FUNCTION -> Subprogram.Kind.SET_FUNCTION;
          case SCALAR_FUNCTION ->
              result.equals("trigger") ? Subprogram.Kind.TRIGGER : Subprogram.Kind.FUNCTION;
        };
    boolean isPolymorphic =
        PostgresType.named(result) instanceof PostgresType type
            && Headers.isPolymorphic(type.type());
    return new Subprogram(instance.name(), Namesakes.header(instance), kind, isPolymorphic);
  }

  /** Compiles a routine's code, in the context of that routine. */
  public static Program compile(Context context, Routine instance) {
    return compile(context, instance, definition(instance));
  }

  static Program compile(Context context, Routine instance, RoutineStatement.Create definition) {
    return switch (definition.body()) {
      case RoutineStatement.Blocks blocks ->
          BlockCompiler.compile(context, subprogram(instance), blocks);
      case RoutineStatement.Statements sql ->
          SqlBodies.compile(context, subprogram(instance), sql.statements(), definition.position());
      case RoutineStatement.Fold _ ->
          UserAggregates.compile(context, instance, definition.position());
    };
  }
}
