package io.tarn.ir.function.text;

import com.google.common.primitives.Ints;
import io.tarn.ir.error.FunctionError;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.TableFunction;
import io.tarn.ir.function.Templates;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.type.Type;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finding and replacing text, under a collation's folding. */
public final class Searches {
  /** (sought, text, start, folding): the position, or 0. Empty text is never found. */
  public static final ScalarFunction POSITION =
      ScalarFunction.specialised(
              "position",
              call -> {
                Folding folding = folding(call, 0);
                return a -> position((String) a[0], (String) a[1], (Long) a[2], folding);
              })
          .duckDb(Searches::positionSql);

  /** (text, sought, start, occurrence). A negative start searches backwards from there. */
  public static final ScalarFunction OCCURRENCE =
      ScalarFunction.of(
          "occurrence", a -> occurrence((String) a[0], (String) a[1], (Long) a[2], (Long) a[3]));

  /** (text, sought, replacement, folding), cut to the result's length. */
  public static final ScalarFunction REPLACE =
      ScalarFunction.specialised(
              "replace",
              call -> {
                Folding folding = folding(call, 1);
                Type.Text type = (Type.Text) call.type();
                return a ->
                    Slices.fitted(
                        replace((String) a[0], (String) a[1], (String) a[2], folding), type);
              })
          .duckDb(Searches::replaceSql);

  /** (text, from, to, folding). A character that has no counterpart is dropped. */
  public static final ScalarFunction TRANSLATE =
      ScalarFunction.specialised(
              "translate",
              call -> {
                Folding folding = folding(call, 1);
                return a -> translate((String) a[0], (String) a[1], (String) a[2], folding);
              })
          .duckDb(call -> folding(call, 1) == Folding.NONE ? "translate({0}, {1}, {2})" : null);

  /** (text, list): the position in a list with commas, or 0. */
  public static final ScalarFunction FIND_IN_LIST =
      ScalarFunction.of("find_in_list", a -> Slices.split((String) a[1], ",").indexOf(a[0]) + 1L);

  /** (text, separator): the parts, and their numbers from 1 if there is a second column. */
  public static final TableFunction SPLIT =
      new TableFunction(
          "split",
          call -> a -> split((String) a[0], (String) a[1], call.columns().size()),
          Searches::splitSql);

  private Searches() {}

  private static Folding folding(Expr.Call call, int sought) {
    Folding folding = Templates.option(call, 3, Folding.class);
    return folding.isExactFor(Templates.constant(call, sought)) ? Folding.NONE : folding;
  }

  private static long position(String sought, String text, long start, Folding folding) {
    return sought.isEmpty()
        ? 0
        : folding.indexOf(text, sought, Math.clamp(start, 1, Integer.MAX_VALUE) - 1) + 1;
  }

  private static String positionSql(Expr.Call call) {
    boolean lower = folding(call, 0).ignoresCase();
    String sought = lower ? "lower({0})" : "{0}";
    String text = lower ? "lower({1})" : "{1}";
    if (Long.valueOf(1).equals(Templates.constant(call, 2))) {
      String found = Templates.typed(call, "instr(" + text + ", " + sought + ")");
      return Templates.unless("{0} = ''", Ascii.ifAscii(call, found, 0, 1));
    }
    String rest = "instr(substring(" + text + ", {2}), " + sought + ")";
    String found = Templates.typed(call, rest + " + sign(" + rest + ") * ({2} - 1)");
    return Templates.unless(
        "{0} = '' OR {2} NOT BETWEEN 1 AND 2147483647", Ascii.ifAscii(call, found, 0, 1));
  }

  static long occurrence(String text, String sought, long start, long occurrence) {
    if (occurrence < 1) {
      throw FunctionError.ARGUMENT_VALUE.error(occurrence, 4, "instr");
    }
    if (start == 0 || sought.isEmpty() || start > text.length() || start < -text.length()) {
      return 0;
    }
    int found = (int) (start > 0 ? start - 2 : text.length() + start + 1);
    for (long i = 0; i < occurrence; i++) {
      found = start > 0 ? text.indexOf(sought, found + 1) : text.lastIndexOf(sought, found - 1);
      if (found < 0) {
        return 0;
      }
    }
    return found + 1L;
  }

  private static String replace(String text, String sought, String replacement, Folding folding) {
    if (sought.isEmpty()) {
      return text;
    }
    if (folding == Folding.NONE) {
      return text.replace(sought, replacement);
    }
    int at = folding.indexOf(text, sought, 0);
    if (at < 0) {
      return text;
    }
    StringBuilder result = new StringBuilder(text.length() + replacement.length());
    int done = 0;
    for (; at >= 0; at = folding.indexOf(text, sought, done)) {
      result.append(text, done, at).append(replacement);
      done = at + sought.length();
    }
    return result.append(text, done, text.length()).toString();
  }

  /** Names the text once, since scripts nest REPLACE dozens deep. */
  private static @Nullable String replaceSql(Expr.Call call) {
    Folding folding = folding(call, 1);
    String sql;
    if (folding == Folding.NONE) {
      sql = "replace({0}, {1}, {2})";
    } else if (!folding.ignoresAccents()
        && Templates.constant(call, 1) instanceof String sought
        && Ascii.isAscii(sought)) {
      sql = "regexp_replace({0}, regexp_escape({1}), replace({2}, '\\', '\\\\'), 'gi')";
    } else {
      return null;
    }
    int length = ((Type.Text) call.type()).length();
    return length == Type.UNLIMITED ? sql : "left(" + sql + ", " + length + ")";
  }

  private static String translate(String text, String from, String to, Folding folding) {
    int[] sought = folding.fold(from).codePoints().toArray();
    int[] replacements = to.codePoints().toArray();
    String folded = folding.fold(text);
    StringBuilder result = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i = text.offsetByCodePoints(i, 1)) {
      int index = Ints.indexOf(sought, folded.codePointAt(i));
      if (index < replacements.length) {
        result.appendCodePoint(index < 0 ? text.codePointAt(i) : replacements[index]);
      }
    }
    return result.toString();
  }

  private static List<@Nullable Object[]> split(
      @Nullable String text, @Nullable String separator, int width) {
    if (separator == null || separator.length() != 1) {
      throw FunctionError.SEPARATOR_LENGTH.error();
    }
    List<@Nullable Object[]> rows = new ArrayList<>();
    for (String part : text == null ? List.<String>of() : Slices.split(text, separator)) {
      rows.add(width == 1 ? new Object[] {part} : new Object[] {part, rows.size() + 1L});
    }
    return rows;
  }

  private static @Nullable String splitSql(Plan.TableCall call) {
    if (!(call.arguments().get(1) instanceof Expr.Constant(String separator, _))
        || separator.length() != 1) {
      return null;
    }
    String parts = "SELECT unnest(string_split({0}, {1}))";
    return call.columns().size() == 1
        ? parts
        : parts + ", generate_subscripts(string_split({0}, {1}), 1)";
  }
}
