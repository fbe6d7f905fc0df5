package io.tarn.syntax.plsql;

import com.google.common.primitives.Ints;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.Name;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides the conditions of $IF that need no catalog: those over flags, which are all NULL, and
 * DBMS_DB_VERSION.
 */
public final class StaticConditions {
  private static final int VERSION = 19;
  private static final Pattern AT_MOST =
      Pattern.compile("dbms_db_version\\.ver_le_(\\d\\d?)(_\\d)?");

  private enum Other {
    NULL,
    UNKNOWN
  }

  private StaticConditions() {}

  /**
   * The Boolean or Integer that a dotted name in lower case has in DBMS_DB_VERSION, if it has one.
   */
  public static @Nullable Object version(String name) {
    Matcher atMost = AT_MOST.matcher(name);
    return switch (name) {
      case "dbms_db_version.version" -> VERSION;
      case "dbms_db_version.release" -> 0;
      default -> atMost.matches() ? VERSION <= Integer.parseInt(atMost.group(1)) : null;
    };
  }

  /** Empty if only the catalog can tell. */
  static Optional<Boolean> holds(Expression condition) {
    Object value = value(condition);
    return value == Other.UNKNOWN ? Optional.empty() : Optional.of(value.equals(true));
  }

  private static Object value(Expression expression) {
    Object value =
        switch (expression) {
          case Expression.Literal(var kind, String text, _) ->
              switch (kind) {
                case NULL -> Other.NULL;
                case BOOLEAN -> text.equalsIgnoreCase("true");
                case INTEGER -> Ints.tryParse(text);
                default -> null;
              };
          case Expression.SystemVariable(String name, _) ->
              name.startsWith("$$plsql_") || name.startsWith("$$nls_") ? null : Other.NULL;
          case Expression.Reference(Name name, _) ->
              version(String.join(".", name.parts()).toLowerCase(Locale.ROOT));
          case Expression.Not(Expression operand, _) -> negated(value(operand));
          case Expression.IsNull(Expression operand, _) -> isNull(value(operand));
          case Expression.And(var operands, _) -> unless(false, operands);
          case Expression.Or(var operands, _) -> unless(true, operands);
          case Expression.Comparison(var operator, var left, var right, _) ->
              compared(operator, value(left), value(right));
          default -> null;
        };
    return Objects.requireNonNullElse(value, Other.UNKNOWN);
  }

  private static Object negated(Object value) {
    return value instanceof Boolean truth ? !truth : value;
  }

  private static Object isNull(Object value) {
    return value == Other.UNKNOWN ? value : value == Other.NULL;
  }

  private static Object unless(boolean decisive, List<Expression> operands) {
    List<Object> values = operands.stream().map(StaticConditions::value).toList();
    return Stream.<Object>of(decisive, Other.UNKNOWN, Other.NULL)
        .filter(values::contains)
        .findFirst()
        .orElse(!decisive);
  }

  private static Object compared(
      Expression.Comparison.Operator operator, Object left, Object right) {
    if (left == Other.NULL || right == Other.NULL) {
      return Other.NULL;
    }
    return left instanceof Integer first && right instanceof Integer second
        ? switch (operator) {
          case EQUAL -> first.equals(second);
          case NOT_EQUAL -> !first.equals(second);
          case LESS -> first < second;
          case LESS_OR_EQUAL -> first <= second;
          case GREATER -> first > second;
          case GREATER_OR_EQUAL -> first >= second;
          default -> Other.UNKNOWN;
        }
        : Other.UNKNOWN;
  }
}
