package io.tarn.syntax;

import io.tarn.ir.Dialect;
import io.tarn.ir.error.Position;
import io.tarn.ir.error.Source;
import io.tarn.syntax.tree.Dml;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.FromItem;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.Query;
import io.tarn.syntax.tree.SelectItem;
import io.tarn.syntax.tree.Statement;
import io.tarn.syntax.tree.StoredExpression;
import io.tarn.syntax.tree.TableDefinition;
import io.tarn.syntax.tree.TypeName;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Writes a tree as short text, without positions, source texts, and parts that are absent. */
final class Shapes {
  private Shapes() {}

  static String batch(Dialect dialect, String sql) {
    return Parser.batch(dialect, new Source("test", sql), Set.of("@a", "@b")).stream()
        .map(Shapes::of)
        .collect(Collectors.joining("; "));
  }

  static String of(Object node) {
    return switch (node) {
      case Expression.Literal literal -> literal(literal);
      case Expression.Reference reference -> reference.name().toString();
      case Expression.Variable variable -> variable.name();
      case Expression.Binary binary -> infix(binary.left(), binary.operator(), binary.right());
      case Expression.Comparison test -> infix(test.left(), test.operator(), test.right());
      case Name name -> name.toString();
      case SelectItem.Value item ->
          of(item.expression()) + (item.alias() == null ? "" : " AS " + item.alias());
      case Statement.Select select
          when select.intoTable() == null && select.intoVariables().isEmpty() ->
          of(select.query());
      case Query query when parts(query).size() == 1 -> of(query.body());
      case FromItem.Named table when parts(table).size() == 1 -> of(table.name());
      case TypeName type when parts(type).size() == 1 -> type.name();
      case StoredExpression stored -> "`" + stored.text() + "`";
      case Set<?> set -> set.stream().map(Shapes::of).sorted().toList().toString();
      case List<?> list -> list.stream().map(Shapes::of).toList().toString();
      case Record record ->
          record.getClass().getSimpleName() + "(" + String.join(" ", parts(record)) + ")";
      default -> node.toString();
    };
  }

  private static String infix(Object left, Object operator, Object right) {
    return "(" + of(left) + " " + operator + " " + of(right) + ")";
  }

  private static String literal(Expression.Literal literal) {
    return switch (literal.kind()) {
      case STRING -> "'" + literal.text() + "'";
      case INTEGER, DECIMAL, NULL, BOOLEAN -> literal.text();
      default -> literal.kind() + ":" + literal.text();
    };
  }

  private static List<String> parts(Record record) {
    List<String> parts = new ArrayList<>();
    for (RecordComponent component : record.getClass().getRecordComponents()) {
      Object value = read(record, component);
      if (value instanceof Boolean flag) {
        if (flag || !component.getType().isPrimitive()) {
          parts.add((flag ? "" : "!") + component.getName());
        }
      } else if (!isAbsent(value)) {
        parts.add(of(value));
      }
    }
    return parts;
  }

  private static boolean isAbsent(Object value) {
    return switch (value) {
      case null -> true;
      case Position _, Source _ -> true;
      case Collection<?> collection -> collection.isEmpty();
      case Dml.Overriding overriding -> overriding == Dml.Overriding.NOTHING;
      case Enum<?> constant -> constant.name().equals("UNSTATED");
      default -> value.equals(TableDefinition.EMPTY);
    };
  }

  private static Object read(Record record, RecordComponent component) {
    try {
      return component.getAccessor().invoke(record);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(e.getMessage(), e);
    }
  }
}
