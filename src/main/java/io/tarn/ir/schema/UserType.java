package io.tarn.ir.schema;

import io.tarn.ir.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A named type. Its code is the whole CREATE statement.
 *
 * @param shape what one of PostgreSQL's types is now; null for T-SQL's, which their code describes
 */
public record UserType(Identity identity, boolean isTable, Code code, @Nullable TypeShape shape)
    implements CatalogObject {
  public UserType(Identity identity, boolean isTable, Code code) {
    this(identity, isTable, code, null);
  }

  @Override
  public Namespace namespace() {
    return Namespace.TYPE;
  }

  /** The type of its values, if it has a shape. */
  public @Nullable Type type() {
    Type.Named named = new Type.Named(id(), name());
    return switch (shape) {
      case null -> null;
      case TypeShape.Labels(List<String> labels) -> new Type.Enumeration(named, labels);
      case TypeShape.Composite(List<Type.Field> fields, _) -> new Type.Row(fields, named);
      case TypeShape.Domain domain -> domain.base();
    };
  }

  public UserType with(TypeShape newShape) {
    return new UserType(identity.modified(), isTable, code, newShape);
  }

  /** Whether a type is the one that an object defines, or holds it at any depth. */
  public static boolean isUsedBy(long id, Type user) {
    return switch (user) {
      case Type.Enumeration enumeration -> enumeration.name().id() == id;
      case Type.Array(Type element, _) -> isUsedBy(id, element);
      case Type.Row(List<Type.Field> fields, Type.Named name) ->
          (name != null && name.id() == id)
              || fields.stream().anyMatch(field -> isUsedBy(id, field.type()));
      default -> false;
    };
  }
}
