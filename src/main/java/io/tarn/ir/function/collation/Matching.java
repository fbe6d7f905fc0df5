package io.tarn.ir.function.collation;

import io.tarn.ir.error.DataError;
import io.tarn.ir.function.Body;
import io.tarn.ir.function.Recent;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.Templates;
import io.tarn.ir.function.text.RegularExpressions;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Tests text against a pattern, under the collation in the text's type. */
public final class Matching {
  /** Takes text, a pattern, and perhaps an escape character. */
  public static final ScalarFunction LIKE = like("like", false);

  /** As LIKE, and square brackets enclose a class of characters. */
  public static final ScalarFunction LIKE_WITH_CLASSES = like("like_with_classes", true);

  /** Whether a regular expression matches any part of the text. */
  public static final ScalarFunction FINDS = ScalarFunction.specialised("finds", Matching::finder);

  /** As {@link #LIKE_WITH_CLASSES}, but gives where the match begins after any leading %, or 0. */
  public static final ScalarFunction POSITION =
      ScalarFunction.specialised(
          "pattern_position",
          call -> {
            Function<Object, LikePattern> patterns =
                Recent.remembering(written -> pattern(call, List.of(written), true));
            return arguments -> patterns.apply(arguments[1]).start((String) arguments[0]) + 1L;
          });

  private Matching() {}

  private static ScalarFunction like(String name, boolean classes) {
    return ScalarFunction.specialised(name, call -> matcher(call, classes))
        .duckDb(call -> likeSql(call, classes) instanceof LikeSql like ? like.duckDb() : null);
  }

  private static Body matcher(Expr.Call call, boolean classes) {
    Function<List<Object>, LikePattern> patterns =
        Recent.remembering(written -> pattern(call, written, classes));
    return arguments ->
        patterns
            .apply(
                arguments.length == 2 ? List.of(arguments[1]) : List.of(arguments[1], arguments[2]))
            .matches((String) arguments[0]);
  }

  private static LikePattern pattern(Expr.Call call, List<Object> written, boolean classes) {
    int escape = -1;
    if (written.size() > 1) {
      if (!isOneCharacter(written.getLast())) {
        throw DataError.BAD_LIKE_ESCAPE.error(written.getLast());
      }
      escape = ((String) written.getLast()).codePointAt(0);
    }
    return new LikePattern(
        (String) written.getFirst(), escape, classes, (Type.Text) Templates.argumentType(call, 0));
  }

  private static boolean isOneCharacter(Object text) {
    return ((String) text).codePoints().count() == 1;
  }

  /** What all texts that a call of LIKE accepts start with, once they are folded. */
  public static String prefix(Expr.Call call, List<Object> patternAndEscape) {
    return pattern(call, patternAndEscape, call.function().equals(LIKE_WITH_CLASSES)).prefix();
  }

  /** Null unless the pattern is a constant. */
  public static @Nullable LikeSql likeSql(Expr.Call call, boolean classes) {
    List<Object> written = new ArrayList<>();
    for (int i = 1; i < call.arguments().size(); i++) {
      Object constant = Templates.constant(call, i);
      if (constant == null || (i == 2 && !isOneCharacter(constant))) {
        return null;
      }
      written.add(constant);
    }
    return new LikeSql(pattern(call, written, classes));
  }

  private static Body finder(Expr.Call call) {
    boolean ignoresCase = CollationKeys.collationOf(Templates.argumentType(call, 0)).ignoresCase();
    var patterns = RegularExpressions.compiler(ignoresCase ? "i" : "");
    return arguments -> patterns.apply((String) arguments[1]).matcher((String) arguments[0]).find();
  }
}
