package io.tarn.analysis.block;

import io.tarn.ir.schema.RoutineHeader;
import io.tarn.ir.text.TypeIdentity;
import io.tarn.ir.type.Type;
import java.util.List;
import java.util.stream.Collectors;

/**
 * What code is the body of, with its types as one call has them.
 *
 * @param isPolymorphic whether its result's type follows from those of its arguments
 */
public record Subprogram(String name, RoutineHeader header, Kind kind, boolean isPolymorphic) {
  /** How it is run. */
  public enum Kind {
    /** An anonymous block. */
    BLOCK,
    PROCEDURE,
    FUNCTION,
    SET_FUNCTION,
    TRIGGER
  }

  boolean returnsSet() {
    return kind == Kind.SET_FUNCTION;
  }

  boolean isProcedure() {
    return kind == Kind.PROCEDURE;
  }

  boolean isTrigger() {
    return kind == Kind.TRIGGER;
  }

  /** Whether its code can name the output parameters. Plain SQL cannot. */
  boolean numbersOutputs() {
    return !header.language().equals("sql");
  }

  boolean hasTransitionTables() {
    return header.parameters().stream()
        .anyMatch(parameter -> parameter.type() == Type.Simple.DYNAMIC);
  }

  boolean mayChangeData() {
    return header.behaviour().volatility() == RoutineHeader.Volatility.VOLATILE;
  }

  /** Whether nothing in its definition keeps it from committing. */
  boolean mayEndTransaction() {
    return header.behaviour().settings().isEmpty() && !header.behaviour().ownersRights();
  }

  /** The columns of its result. The only one of a single value is nameless unless a parameter. */
  public List<Type.Field> columns() {
    return header.result() instanceof Type.Row row
        ? row.fields()
        : List.of(
            new Type.Field(
                header.outputs().isEmpty() ? "" : header.outputs().getFirst().name(),
                header.result()));
  }

  /** Its name and its inputs' types, as messages give them. */
  public String title() {
    return kind == Kind.BLOCK
        ? name
        : title(name, kind == Kind.TRIGGER ? List.of() : header.inputs());
  }

  public static String title(String name, List<RoutineHeader.Parameter> inputs) {
    return inputs.stream()
        .map(input -> TypeIdentity.name(input.type()))
        .collect(Collectors.joining(",", name + "(", ")"));
  }
}
