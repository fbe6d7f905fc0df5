package io.tarn.analysis.tsql.system;

import io.tarn.analysis.Context;
import io.tarn.analysis.Definitions;
import io.tarn.analysis.TypeNames;
import io.tarn.analysis.Variables;
import io.tarn.analysis.ddl.UserTypes;
import io.tarn.analysis.rules.TypeRules;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.result.Heading;
import io.tarn.ir.schema.Routine;
import io.tarn.ir.schema.RoutineHeader;
import io.tarn.ir.schema.TableColumn;
import io.tarn.ir.schema.UserType;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.Ddl;
import io.tarn.syntax.tree.ParameterDefinition;
import io.tarn.syntax.tree.Statement;
import io.tarn.syntax.tree.TypeName;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The parameters and types of objects whose definitions are kept as text. */
final class Shapes {
  /** A routine's parameter; a scalar function's result is one too, at place 0. */
  record Parameter(SystemColumn column, boolean isOutput, boolean isReadOnly) {}

  private Shapes() {}

  static Stream<Parameter> parameters(SystemObject object) {
    if (!(object.owner() instanceof Routine routine)) {
      return Stream.empty();
    }
    if (routine.header() instanceof RoutineHeader header) {
      return parameters(object, header);
    }
    Context inside =
        object
            .inventory()
            .context()
            .inside(routine, routine.code().dialect(), Variables.NONE)
            .procedural(true);
    Statement definition = Definitions.of(routine, routine.code());
    List<Parameter> parameters = new ArrayList<>();
    if (definition instanceof Ddl.CreateFunction function
        && function.returns() instanceof Ddl.Returns.Scalar(TypeName type)) {
      parameters.add(
          new Parameter(new SystemColumn(object, declared(inside, "", type), 0), true, false));
    }
    int place = 0;
    for (ParameterDefinition written :
        definition instanceof Ddl.CreateFunction function
            ? function.parameters()
            : ((Ddl.CreateProcedure) definition).parameters()) {
      parameters.add(
          new Parameter(
              new SystemColumn(object, declared(inside, written.name(), written.type()), ++place),
              written.mode() != ParameterDefinition.Mode.IN,
              written.readOnly()));
    }
    return parameters.stream();
  }

  /** A function is called with its inputs alone. T-SQL writes a sign before each name. */
  private static Stream<Parameter> parameters(SystemObject routine, RoutineHeader header) {
    List<Parameter> parameters = new ArrayList<>();
    if (routine.kind() == ObjectKind.SQL_SCALAR_FUNCTION) {
      parameters.add(
          new Parameter(
              new SystemColumn(routine, TableColumn.plain(0, "", header.result(), ""), 0),
              true,
              false));
    }
    boolean isFunction = routine.kind().isFunction();
    int place = 0;
    for (RoutineHeader.Parameter given : isFunction ? header.inputs() : header.parameters()) {
      place++;
      String name = "@" + (given.name().isEmpty() ? Integer.toString(place) : given.name());
      parameters.add(
          new Parameter(
              new SystemColumn(routine, TableColumn.plain(0, name, given.type(), ""), place),
              !isFunction && given.mode().isOutput(),
              false));
    }
    return parameters.stream();
  }

  /** The columns of a function that returns a set. */
  static List<TableColumn> results(Routine function, RoutineHeader header) {
    List<Type.Field> fields =
        header.result() instanceof Type.Row row
            ? row.fields()
            : List.of(new Type.Field(function.name(), header.result()));
    return function.kind() == Routine.Kind.PROCEDURE
            || function.kind() == Routine.Kind.SCALAR_FUNCTION
        ? List.of()
        : Heading.of(fields).declared().get();
  }

  /** A user's type, as a column of that type would have it. */
  static TableColumn of(Inventory inventory, UserType type) {
    if (!(Definitions.of(type, type.code()) instanceof Ddl.CreateAliasType alias)) {
      return new TableColumn(
          0, type.name(), Type.Simple.DYNAMIC, "", false, null, null, false, type.id());
    }
    return new TableColumn(
        0,
        type.name(),
        TypeNames.resolve(inventory.context(), alias.base(), TypeRules.TypeUse.DECLARATION),
        alias.base().name(),
        alias.nullable(),
        null,
        null,
        false,
        type.id());
  }

  /** A parameter with no type, or with one that is not a value's, shows as sql_variant. */
  private static TableColumn declared(Context inside, String name, @Nullable TypeName type) {
    try {
      if (type != null && UserTypes.aliasNamed(inside, type) instanceof UserType named) {
        return of(Inventory.current(inside.uncached().session()), named).as(0, name);
      }
      return TableColumn.plain(
          0,
          name,
          type == null
              ? Type.Simple.ANY
              : TypeNames.resolve(inside, type, TypeRules.TypeUse.DECLARATION),
          type == null ? "" : type.name());
    } catch (SqlException _) {
      return TableColumn.plain(0, name, Type.Simple.ANY, "");
    }
  }
}
