package io.tarn.runtime;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.primitives.Ints;
import io.tarn.ir.Dialect;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.type.Type;
import io.tarn.syntax.Template;
import io.tarn.syntax.token.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Lets a client's CALLs that differ only in their literals run as one prepared statement. */
final class SharedCalls {
  private static final int MOST_TEMPLATES = 200;
  private static final int LONGEST_CALL = 8000;

  /** Whether each template that has been seen can stand for its calls. */
  private final Cache<String, Boolean> usable =
      CacheBuilder.newBuilder().concurrencyLevel(1).maximumSize(MOST_TEMPLATES).build();

  /** A statement, and the values that make it a particular call. */
  record FilledCall(Prepared statement, List<@Nullable Object> values) {}

  /** Returns null if the text must run as it is written, as the first of each template does. */
  @Nullable FilledCall find(
      Dialect dialect, String sql, BiFunction<String, List<Type>, Prepared> preparing) {
    if (sql.length() > LONGEST_CALL
        || !(Template.ofCall(dialect, sql) instanceof Template template)) {
      return null;
    }
    Boolean isUsable = usable.getIfPresent(template.text());
    if (isUsable == null) {
      usable.put(template.text(), true);
    }
    return Objects.equals(isUsable, true) ? call(template, preparing) : null;
  }

  private @Nullable FilledCall call(
      Template template, BiFunction<String, List<Type>, Prepared> preparing) {
    List<Type> types = new ArrayList<>();
    List<@Nullable Object> values = new ArrayList<>();
    for (Token literal : template.literals()) {
      if (!literal.is(Token.Kind.INTEGER)) {
        types.add(Type.Simple.UNKNOWN);
        values.add(literal.text());
      } else if (Ints.tryParse(literal.text()) instanceof Integer number) {
        types.add(Type.Int.INT32);
        values.add(number.longValue());
      } else {
        return null;
      }
    }
    try {
      Prepared statement = preparing.apply(template.text(), types);
      if (takesAsTheyAre(statement.parameters(), types)) {
        return new FilledCall(statement, values);
      }
    } catch (SqlException _) {
      // The text as it is written gives the error, with its true place.
    }
    usable.put(template.text(), false);
    return null;
  }

  /** Text for any other type is read by the rules of the procedure's dialect. */
  private static boolean takesAsTheyAre(List<Type> parameters, List<Type> literals) {
    for (int i = 0; i < literals.size(); i++) {
      Type parameter = parameters.get(i);
      if (literals.get(i) == Type.Simple.UNKNOWN
          && !parameter.equals(Type.STRING)
          && !parameter.equals(Type.VARCHAR)) {
        return false;
      }
    }
    return true;
  }
}
