package io.tarn.ir.function.array;

import io.tarn.ir.error.ArrayError;
import io.tarn.ir.type.Dimension;
import io.tarn.ir.type.ShapedArray;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * PostgreSQL's text of an array: <code>{1,"a b",NULL}</code>, after its bounds if they do not start
 * at 1.
 */
public final class ArrayText {
  private static final char END = 0;

  private final String text;
  private final List<@Nullable String> elements = new ArrayList<>();
  private final int[] lengths = new int[Dimension.MOST];
  private int depthOfElements = -1;
  private int at;

  private ArrayText(String text) {
    this.text = text;
  }

  public static String write(List<?> array, Function<Object, String> element) {
    List<Dimension> dimensions = ShapedArray.dimensionsOf(array);
    if (dimensions.isEmpty()) {
      return "{}";
    }
    StringBuilder out = new StringBuilder();
    if (array instanceof ShapedArray
        && dimensions.stream().anyMatch(dimension -> dimension.lower() != 1)) {
      out.append(bounds(dimensions)).append('=');
    }
    write(out, dimensions, array.iterator(), element);
    return out.toString();
  }

  static String bounds(List<Dimension> dimensions) {
    return dimensions.stream().map(Dimension::toString).collect(Collectors.joining());
  }

  private static void write(
      StringBuilder out,
      List<Dimension> dimensions,
      Iterator<?> values,
      Function<Object, String> element) {
    for (int i = 0; i < dimensions.getFirst().length(); i++) {
      out.append(i == 0 ? '{' : ',');
      if (dimensions.size() > 1) {
        write(out, dimensions.subList(1, dimensions.size()), values, element);
      } else {
        Object value = values.next();
        switch (value) {
          case null -> out.append("NULL");
          case Long number -> out.append((long) number);
          default -> out.append(quoted(element.apply(value)));
        }
      }
    }
    out.append('}');
  }

  private static String quoted(String value) {
    boolean plain =
        !value.isEmpty() && !value.equalsIgnoreCase("NULL") && !hasBlankOrAny(value, "{},\"\\");
    return plain ? value : '"' + value.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
  }

  static boolean hasBlankOrAny(String value, String special) {
    for (int i = 0; i < value.length(); i++) {
      if (isBlank(value.charAt(i)) || special.indexOf(value.charAt(i)) >= 0) {
        return true;
      }
    }
    return false;
  }

  static boolean isBlank(char character) {
    return character == ' ' || (character >= '\t' && character <= '\r');
  }

  public static List<?> read(String text, Function<String, @Nullable Object> element) {
    ArrayText reader = new ArrayText(text);
    List<Dimension> dimensions = reader.whole();
    return ShapedArray.of(
        reader.elements.stream()
            .map(written -> written == null ? null : element.apply(written))
            .toList(),
        dimensions);
  }

  private List<Dimension> whole() {
    List<Dimension> declared = new ArrayList<>();
    while (accept('[')) {
      declared.add(declaredDimension());
    }
    require(declared.isEmpty() || accept('='));
    require(accept('{'));
    if (!accept('}')) {
      level(0);
    }
    skipBlanks();
    require(at == text.length());
    List<Integer> found = Arrays.stream(lengths, 0, depthOfElements + 1).boxed().toList();
    if (declared.isEmpty()) {
      return found.stream().map(length -> new Dimension(1, length)).toList();
    }
    require(found.equals(declared.stream().map(Dimension::length).toList()));
    return declared;
  }

  private Dimension declaredDimension() {
    int first = integer();
    boolean hasLower = accept(':');
    int upper = hasLower ? integer() : first;
    int lower = hasLower ? first : 1;
    require(accept(']'));
    if (upper < lower) {
      throw ArrayError.BOUNDS_REVERSED.error();
    }
    return Dimension.between(lower, upper);
  }

  private int integer() {
    int start = at;
    while ("+-0123456789".indexOf(peek()) >= 0) {
      at++;
    }
    try {
      return Integer.parseInt(text, start, at, 10);
    } catch (NumberFormatException _) {
      throw ArrayError.MALFORMED_ARRAY.error(text);
    }
  }

  /** Reads what follows an opening brace, up to its closing one. */
  private void level(int depth) {
    if (depth == Dimension.MOST) {
      throw ArrayError.TOO_MANY_DIMENSIONS.error(depth + 1, Dimension.MOST);
    }
    int count = 0;
    do {
      if (accept('{')) {
        level(depth + 1);
      } else {
        require(depthOfElements < 0 || depthOfElements == depth);
        depthOfElements = depth;
        elements.add(accept('"') ? quotedElement() : bareElement());
      }
      count++;
    } while (accept(','));
    require(accept('}') && (lengths[depth] == 0 || lengths[depth] == count));
    lengths[depth] = count;
  }

  private String quotedElement() {
    StringBuilder value = new StringBuilder();
    for (char next = take(); next != '"'; next = take()) {
      value.append(next == '\\' ? take() : next);
    }
    return value.toString();
  }

  /**
   * Blanks at its end are dropped, and it is NULL if it says so, unless a backslash protects them.
   */
  private @Nullable String bareElement() {
    StringBuilder value = new StringBuilder();
    int length = 0;
    boolean escaped = false;
    while (peek() != ',' && peek() != '}') {
      char next = take();
      require(next != '"' && next != '{');
      escaped |= next == '\\';
      value.append(next == '\\' ? take() : next);
      length = isBlank(next) ? length : value.length();
    }
    require(length > 0);
    String element = value.substring(0, length);
    return !escaped && element.equalsIgnoreCase("NULL") ? null : element;
  }

  private char peek() {
    return at < text.length() ? text.charAt(at) : END;
  }

  private char take() {
    require(at < text.length());
    return text.charAt(at++);
  }

  private void skipBlanks() {
    while (isBlank(peek())) {
      at++;
    }
  }

  private boolean accept(char expected) {
    skipBlanks();
    boolean found = peek() == expected;
    at += found ? 1 : 0;
    return found;
  }

  private void require(boolean wellFormed) {
    if (!wellFormed) {
      throw ArrayError.MALFORMED_ARRAY.error(text);
    }
  }
}
