package io.tarn.ir.function.text;

import com.google.common.base.Splitter;
import com.google.common.math.LongMath;
import com.google.common.primitives.Bytes;
import io.tarn.ir.error.FunctionError;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.Templates;
import io.tarn.ir.function.cast.Lengths;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.type.Type;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lengths and parts of text. */
public final class Slices {
  public static final ScalarFunction LENGTH =
      ScalarFunction.of("length", a -> (long) ((String) a[0]).length())
          .duckDb(call -> Ascii.ifAscii(call, Templates.typed(call, "strlen({0})"), 0));

  /** (text, start, length). Positions before the first use up the length, as the standard says. */
  public static final ScalarFunction SUBSTRING =
      ScalarFunction.of("substring", a -> substring(a[0], (Long) a[1], (Long) a[2]))
          .duckDb(Slices::substringSql);

  /** (text, start, length). A negative start counts from the end; 0 and a bad length give ''. */
  public static final ScalarFunction SUBSTRING_FROM_EITHER_END =
      ScalarFunction.of(
              "substring_from_either_end",
              a -> fromEitherEnd((String) a[0], (Long) a[1], (Long) a[2]))
          .duckDb(call ->
              Templates.unless(
                  "{1} < 1 OR {2} < 0 OR {1} > 2147483647 OR {2} > 2147483647",
                  Ascii.ifAscii(call, "substring({0}, {1}, {2})", 0)));

  public static final ScalarFunction LEFT =
      ScalarFunction.of("left", a -> substring(a[0], 1, (Long) a[1]))
          .duckDb(call -> endSql(call, "left"));

  public static final ScalarFunction RIGHT =
      ScalarFunction.of("right", a -> right((String) a[0], (Long) a[1]))
          .duckDb(call -> endSql(call, "right"));

  /** (text or bytes, start, length, insertion); NULL if the start is outside the text. */
  public static final ScalarFunction OVERLAY =
      ScalarFunction.of("overlay", a -> overlay(a[0], (Long) a[1], (Long) a[2], a[3]))
          .duckDb(call ->
              call.type() instanceof Type.Binary
                  ? null
                  : Templates.unless(
                      "{1} < 1 OR {1} > strlen({0}) OR {2} < 0 OR {2} > 2147483647",
                      Ascii.ifAscii(
                          call, "left({0}, {1} - 1) || {3} || substring({0}, {1} + {2})", 0)));

  /** (text, characters, folding). */
  public static final ScalarFunction TRIM_START = trim("ltrim", true, false);

  public static final ScalarFunction TRIM_END = trim("rtrim", false, true);
  public static final ScalarFunction TRIM = trim("trim", true, true);

  /** (text, separator, number): counted from 1, or from the end if negative; '' past the end. */
  public static final ScalarFunction SPLIT_PART =
      ScalarFunction.of("split_part", a -> splitPart((String) a[0], (String) a[1], (Long) a[2]))
          .duckDb(
              Templates.unless(
                  "{1} = '' OR {2} = 0 OR {0} IS NULL OR {1} IS NULL OR {2} IS NULL",
                  "split_part({0}, {1}, {2})"));

  private Slices() {}

  /** Cuts text to the declared length of a call's result. */
  static String fitted(String text, Type.Text type) {
    return type.length() == Type.UNLIMITED || text.length() <= type.length()
        ? text
        : Lengths.part(text, 0, type.length());
  }

  /** The parts between separators, empty ones included. */
  static List<String> split(String text, String separator) {
    return separator.isEmpty() ? List.of(text) : Splitter.on(separator).splitToList(text);
  }

  /** Also takes binary data. */
  private static Object substring(Object value, long start, long length) {
    if (length < 0) {
      throw FunctionError.NEGATIVE_LENGTH.error();
    }
    int size = size(value);
    long first = Math.max(start, -Long.MAX_VALUE) - 1;
    int from = Math.clamp(first, 0, size);
    int to = Math.clamp(LongMath.saturatedAdd(first, length), from, size);
    return value instanceof String text
        ? Lengths.part(text, from, to)
        : Arrays.copyOfRange((byte[]) value, from, to);
  }

  private static @Nullable String substringSql(Expr.Call call) {
    if (call.type() instanceof Type.Binary) {
      return null;
    }
    String sql = Ascii.ifAscii(call, "substring({0}, {1}, {2})", 0);
    return isWithin(call, 1, 1) && isWithin(call, 2, 0)
        ? sql
        : Templates.unless(
            "{1} NOT BETWEEN 0 AND 2147483647 OR {2} NOT BETWEEN 0 AND 2147483647", sql);
  }

  private static String endSql(Expr.Call call, String function) {
    return Templates.unless(
        isWithin(call, 1, 0) ? "" : "{1} NOT BETWEEN 0 AND 2147483647",
        Ascii.ifAscii(call, function + "({0}, {1})", 0));
  }

  private static boolean isWithin(Expr.Call call, int index, long least) {
    return Templates.constant(call, index) instanceof Long number
        && number >= least
        && number <= Integer.MAX_VALUE;
  }

  private static Object fromEitherEnd(String text, long start, long length) {
    long first = start < 0 ? text.length() + start + 1 : start;
    return first < 1 || length < 0 ? "" : substring(text, first, length);
  }

  private static String right(String text, long length) {
    if (length < 0) {
      throw FunctionError.INVALID_LENGTH_FOR.error("RIGHT");
    }
    return Lengths.part(text, (int) Math.max(0, text.length() - length), text.length());
  }

  private static @Nullable Object overlay(Object value, long start, long length, Object insertion) {
    if (start < 1 || start > size(value) || length < 0) {
      return null;
    }
    Object before = substring(value, 1, start - 1);
    Object after = substring(value, LongMath.saturatedAdd(start, length), Integer.MAX_VALUE);
    return before instanceof String text
        ? text + insertion + after
        : Bytes.concat((byte[]) before, (byte[]) insertion, (byte[]) after);
  }

  private static int size(Object value) {
    return value instanceof String text ? text.length() : ((byte[]) value).length;
  }

  private static ScalarFunction trim(String name, boolean start, boolean end) {
    return ScalarFunction.specialised(
            name,
            call -> {
              Folding folding = trimFolding(call);
              return a -> trim((String) a[0], folding.fold((String) a[1]), folding, start, end);
            })
        .duckDb(call -> trimFolding(call) == Folding.NONE ? name + "({0}, {1})" : null);
  }

  private static Folding trimFolding(Expr.Call call) {
    Folding folding = Templates.option(call, 2, Folding.class);
    return folding.isExactFor(Templates.constant(call, 1)) ? Folding.NONE : folding;
  }

  private static String trim(
      String text, String characters, Folding folding, boolean start, boolean end) {
    int from = 0;
    int to = text.length();
    while (start && from < to && isAmong(text.codePointAt(from), characters, folding)) {
      from = text.offsetByCodePoints(from, 1);
    }
    while (end && from < to && isAmong(text.codePointBefore(to), characters, folding)) {
      to = text.offsetByCodePoints(to, -1);
    }
    return text.substring(from, to);
  }

  private static boolean isAmong(int character, String characters, Folding folding) {
    int folded = Character.isBmpCodePoint(character) ? folding.fold((char) character) : character;
    return characters.indexOf(folded) >= 0;
  }

  static String splitPart(String text, String separator, long number) {
    if (number == 0) {
      throw FunctionError.ARGUMENT_VALUE.error(0, 3, "split_part");
    }
    List<String> parts = split(text, separator);
    long index = number > 0 ? number - 1 : parts.size() + number;
    return index >= 0 && index < parts.size() ? parts.get((int) index) : "";
  }
}
