package io.tarn.ir.schema;

import io.tarn.ir.type.Type;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What one of PostgreSQL's named types is made of. */
public sealed interface TypeShape {
  /** An enum. */
  record Labels(List<String> labels) implements TypeShape {}

  /**
   * A type of rows.
   *
   * @param domains by a field's name, the id of the domain that it was declared with
   */
  record Composite(List<Type.Field> fields, Map<String, Long> domains) implements TypeShape {}

  /**
   * A type whose values are those of another that pass its checks.
   *
   * @param parent the id of the domain on which it is based; 0 if it is based on another kind of
   *     type
   * @param fallback the default of its columns
   */
  record Domain(
      Type base, long parent, boolean nullable, @Nullable Code fallback, List<Check> checks)
      implements TypeShape {
    public Domain withChecks(List<Check> newChecks) {
      return new Domain(base, parent, nullable, fallback, List.copyOf(newChecks));
    }
  }

  /** A condition on VALUE. */
  record Check(String name, Code condition) {}

  /** The types that it is made of. */
  default List<Type> parts() {
    return switch (this) {
      case Labels _ -> List.of();
      case Composite(List<Type.Field> fields, _) -> fields.stream().map(Type.Field::type).toList();
      case Domain domain -> List.of(domain.base());
    };
  }

  /** The same shape, made of other types. */
  default TypeShape mapped(UnaryOperator<Type> change) {
    return switch (this) {
      case Labels _ -> this;
      case Composite(List<Type.Field> fields, var domains) ->
          new Composite(
              fields.stream()
                  .map(field -> new Type.Field(field.name(), change.apply(field.type())))
                  .toList(),
              domains);
      case Domain(var base, var parent, var nullable, var fallback, var checks) ->
          new Domain(change.apply(base), parent, nullable, fallback, checks);
    };
  }
}
