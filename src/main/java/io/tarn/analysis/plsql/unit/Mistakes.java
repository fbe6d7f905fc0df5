package io.tarn.analysis.plsql.unit;

import com.google.common.base.Strings;
import io.tarn.analysis.Names;
import io.tarn.ir.Dialect;
import io.tarn.ir.error.AccessError;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.OracleCodes;
import io.tarn.ir.error.Position;
import io.tarn.ir.error.Source;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.error.Suggestion;
import io.tarn.ir.error.UnitError;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.Name;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The errors that Oracle finds when it compiles a unit. */
final class Mistakes {
  private static final int DIGITS = 5;

  private Mistakes() {}

  static SqlException of(int number, String text) {
    return UnitError.MISUSE.error(Strings.padStart(Integer.toString(number), DIGITS, '0'), text);
  }

  static SqlException undeclared(Name name) {
    return of(201, "identifier '" + name.toString().toUpperCase(Locale.ROOT) + "' must be declared")
        .at(name.position());
  }

  static SqlException unknownComponent(String name) {
    return of(302, "component '" + name.toUpperCase(Locale.ROOT) + "' must be declared");
  }

  static SqlException wrongArguments(String callee) {
    return of(306, "wrong number or types of arguments in call to '" + callee + "'");
  }

  static SqlException wrongType() {
    return of(382, "expression is of wrong type");
  }

  /** The arguments of a built-in routine, by the places of their parameters. */
  static Map<Integer, Expression> arranged(
      String callee, List<String> parameters, List<Expression> arguments) {
    Map<Integer, Expression> arranged = new HashMap<>();
    for (Expression argument : arguments) {
      int place =
          argument instanceof Expression.NamedArgument named
              ? parameters.indexOf(named.name().toLowerCase(Locale.ROOT))
              : arranged.size();
      if (place < 0 || place >= parameters.size()) {
        throw GeneralError.UNSUPPORTED.error(
            "these arguments of " + callee.toUpperCase(Locale.ROOT));
      } else if (arranged.put(
              place, argument instanceof Expression.NamedArgument named ? named.value() : argument)
          != null) {
        throw wrongArguments(callee.toUpperCase(Locale.ROOT));
      }
    }
    return arranged;
  }

  static Expr sole(String callee, List<Expr> arguments) {
    if (arguments.size() != 1) {
      throw wrongArguments(callee.toUpperCase(Locale.ROOT));
    }
    return arguments.getFirst();
  }

  /** The place of a record's field. */
  static int indexOf(Type record, String field) {
    if (!(record instanceof Type.Row row)) {
      throw of(
          487, "Invalid reference to component '" + field + "' of a value that is not a record");
    }
    List<String> names = row.fields().stream().map(Type.Field::name).toList();
    List<String> found = Names.matching(names, name -> name, field);
    if (found.isEmpty()) {
      throw unknownComponent(field).withHint(Suggestion.didYouMean(field, names));
    }
    return names.indexOf(found.getFirst());
  }

  /** Does some binding of a unit's own code, so that a mistake in it is told from a failure. */
  static <T> T compiling(Position fallback, Supplier<T> binding) {
    try {
      return binding.get();
    } catch (SqlException e) {
      throw asMistake(e.at(fallback));
    }
  }

  private static SqlException asMistake(SqlException error) {
    if (error.condition() == UnitError.NOT_COMPILED
        || error.condition() instanceof AccessError
        || !error.wording().postgresState().startsWith("42")) {
      return error;
    }
    Position position = Objects.requireNonNull(error.position());
    String cause =
        OracleCodes.number(error) == UnitError.MISUSE.wording().oracleNumber()
            ? error.text(Dialect.PLSQL)
            : "PL/SQL: " + OracleCodes.message(error);
    return UnitError.NOT_COMPILED
        .error(position.line(), position.column(), cause)
        .at(position)
        .wrapping(error)
        .withHint(error.hint());
  }

  /**
   * Whether a handler may see an error. Oracle would not have run a unit that has a mistake, unless
   * as dynamic SQL; and a handler would take Tarn's refusal for Oracle's verdict.
   */
  static boolean isCatchable(SqlException error) {
    return error.condition() != GeneralError.UNSUPPORTED
        && (error.condition() != UnitError.NOT_COMPILED
            || Stream.concat(Stream.ofNullable(error.position()), error.callers().stream())
                .anyMatch(position -> position.source().name().equals(Source.DYNAMIC)));
  }
}
