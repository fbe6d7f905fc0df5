package io.tarn.differential;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Patterns of SQL by the type that they give, read from src/test/resources/differential. */
final class Forms {
  /** One of several spellings. A spelling may itself end with {@code >}. */
  private static final Pattern CHOICE = Pattern.compile("<<(.*?)>>(?![>;])");

  private static final Pattern OPERAND = Pattern.compile("\\{([a-z]{3,})}");

  private final Map<String, List<String>> byType = new LinkedHashMap<>();

  Forms(String file) {
    for (String line : lines(file)) {
      String[] parts = line.split(": ", 2);
      byType.computeIfAbsent(parts[0], _ -> new ArrayList<>()).add(parts[1]);
    }
  }

  static List<String> lines(String file) {
    try {
      return Files.readAllLines(Path.of("src/test/resources/differential", file + ".txt")).stream()
          .filter(line -> !line.isBlank() && !line.startsWith("#"))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  boolean gives(String type) {
    return byType.containsKey(type);
  }

  String make(String type, Dice dice, UnaryOperator<String> operand) {
    return fill(dice.pick(byType.get(type)), dice, operand);
  }

  /** Makes a form's choices, and asks for an operand of each type that it names. */
  static String fill(String form, Dice dice, UnaryOperator<String> operand) {
    String chosen =
        CHOICE
            .matcher(form)
            .replaceAll(
                choice -> Matcher.quoteReplacement(dice.pick(choice.group(1).split(";", -1))));
    return OPERAND
        .matcher(chosen)
        .replaceAll(type -> Matcher.quoteReplacement(operand.apply(type.group(1))));
  }
}
