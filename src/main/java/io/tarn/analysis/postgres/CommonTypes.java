package io.tarn.analysis.postgres;

import io.tarn.ir.error.ValueError;
import io.tarn.ir.text.PostgresType;
import io.tarn.ir.text.TypeIdentity;
import io.tarn.ir.type.Collation;
import io.tarn.ir.type.Type;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The type in which the branches of a CASE, a UNION, an ARRAY and their like meet. */
public final class CommonTypes {
  private CommonTypes() {}

  /** NULL if all are bare NULLs, and text if none has a type. */
  public static Type of(List<Type> types) {
    Type common = find(types);
    if (common != null) {
      return common;
    }
    List<Type> typed = types.stream().filter(type -> !Coercion.isUntyped(type)).toList();
    Type other =
        typed.stream()
            .filter(type -> find(List.of(typed.getFirst(), type)) == null)
            .findFirst()
            .orElse(typed.getLast());
    throw ValueError.TYPES_UNMATCHED.error(
        TypeIdentity.name(typed.getFirst()), TypeIdentity.name(other));
  }

  /** Null if the types have none in common. */
  static @Nullable Type find(List<Type> types) {
    Type common = null;
    for (Type each : types) {
      Type type = TypeIdentity.nearest(each);
      if (Coercion.isUntyped(type)) {
        continue;
      }
      if (common != null
          && TypeIdentity.category(common) != TypeIdentity.category(type)
          && !(common instanceof Type.Row && type instanceof Type.Row)) {
        return null;
      }
      common = common == null ? type : later(common, type);
    }
    if (common == null) {
      return types.contains(Type.Simple.UNKNOWN) ? Type.STRING : Type.Simple.NULL;
    }
    Type chosen = common;
    if (!types.stream().allMatch(type -> Coercion.IMPLICIT.allows(type, chosen))) {
      return null;
    }
    // A modifier is kept only if all have it; a bare NULL fits any.
    return types.stream()
            .allMatch(type -> type == Type.Simple.NULL || TypeIdentity.nearest(type).equals(chosen))
        ? chosen
        : withCollation(TypeIdentity.unmodified(chosen), types);
  }

  /** The collation that COLLATE gives one of the types, or else the first that a column has. */
  static @Nullable Collation collationOf(List<Type> types) {
    Collation chosen = null;
    for (Type type : types) {
      if (type instanceof Type.Text text
          && text.collation() instanceof Collation collation
          && (chosen == null || (collation.explicit() && !chosen.explicit()))) {
        chosen = collation;
      }
    }
    return chosen;
  }

  private static Type withCollation(Type common, List<Type> types) {
    return common instanceof Type.Text text ? text.withCollation(collationOf(types)) : common;
  }

  private static Type later(Type held, Type next) {
    if (held instanceof Type.Row one && next instanceof Type.Row other) {
      return rows(one, other);
    }
    boolean preferred =
        PostgresType.of(held) instanceof PostgresType builtIn && builtIn.isPreferred();
    return !preferred
            && Coercion.IMPLICIT.allows(held, next)
            && !Coercion.IMPLICIT.allows(next, held)
        ? next
        : held;
  }

  /** Rows with no name meet field by field. */
  private static Type rows(Type.Row one, Type.Row other) {
    if (one.name() != null
        || other.name() != null
        || one.fields().size() != other.fields().size()) {
      return one.name() == null && other.name() != null ? other : one;
    }
    List<Type.Field> fields = new ArrayList<>();
    for (Type.Field field : one.fields()) {
      fields.add(
          new Type.Field(
              field.name(), of(List.of(field.type(), other.fields().get(fields.size()).type()))));
    }
    return new Type.Row(fields);
  }
}
