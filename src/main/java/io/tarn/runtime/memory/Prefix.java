package io.tarn.runtime.memory;

import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.collation.CollationKeys;
import io.tarn.ir.function.collation.Matching;
import io.tarn.ir.function.regex.SqlPatterns;
import io.tarn.ir.plan.Expr;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The range in which a key lies if its text matches a pattern of LIKE.
 *
 * @param start NULL if the pattern starts with a wildcard
 */
record Prefix(Expr key, Expr start) {
  private static final CharMatcher SPECIAL = CharMatcher.anyOf("%_\\");

  private static final ScalarFunction AFTER =
      ScalarFunction.of("after_prefix", arguments -> after((String) arguments[0]));

  /** Null unless the call is a LIKE whose pattern may start with a letter. */
  static @Nullable Prefix of(Expr.Call call) {
    if (call.function().equals(SqlPatterns.LIKE)) {
      return of(call, call.arguments().getFirst(), written -> letters((String) written.getFirst()));
    }
    if (call.function().equals(Matching.LIKE)
        || call.function().equals(Matching.LIKE_WITH_CLASSES)) {
      Expr text = call.arguments().getFirst();
      return of(
          call,
          CollationKeys.fold(text, CollationKeys.collationOf(text.type())),
          written -> Matching.prefix(call, written));
    }
    return null;
  }

  private static @Nullable Prefix of(
      Expr.Call call, Expr key, Function<List<Object>, String> letters) {
    List<Expr> written = call.arguments().subList(1, call.arguments().size());
    if (written.size() == 1
        && written.getFirst() instanceof Expr.Constant(String pattern, _)
        && letters.apply(List.of(pattern)).isEmpty()) {
      return null;
    }
    ScalarFunction start =
        ScalarFunction.of("like_prefix", a -> Strings.emptyToNull(letters.apply(List.of(a))));
    return new Prefix(key, new Expr.Call(start, written, CollationKeys.KEY));
  }

  private static String letters(String pattern) {
    int end = SPECIAL.indexIn(pattern);
    return end < 0 ? pattern : pattern.substring(0, end);
  }

  /** A text that is greater than all that match; NULL if there is none. */
  Expr end() {
    return AFTER.call(CollationKeys.KEY, start);
  }

  private static @Nullable String after(String prefix) {
    int last = prefix.codePointBefore(prefix.length());
    return last == Character.MAX_CODE_POINT
        ? null
        : prefix.substring(0, prefix.length() - Character.charCount(last))
            + Character.toString(last + 1);
  }
}
