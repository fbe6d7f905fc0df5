package io.tarn.analysis.session;

import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.SessionError;
import io.tarn.ir.session.Setting;
import io.tarn.ir.session.Settings;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A setting that clients know by name, and whose value they give and read as text.
 *
 * @param name as SHOW spells it
 */
public record NamedSetting(String name, Function<Settings, String> reader, Writer writer) {
  /** Checks a value and stores it. */
  @FunctionalInterface
  public interface Writer {
    Settings with(Settings settings, String value);
  }

  private static final Pattern DURATION =
      Pattern.compile("\\s*(\\d{1,10}(?:\\.\\d+)?)\\s*(us|ms|s|min|h|d)?\\s*");
  private static final List<Map.Entry<String, Long>> UNITS =
      List.of(
          Map.entry("d", 86_400_000L),
          Map.entry("h", 3_600_000L),
          Map.entry("min", 60_000L),
          Map.entry("s", 1000L),
          Map.entry("ms", 1L));

  /** One that tells about the server. */
  static NamedSetting fixed(String name, String value) {
    return new NamedSetting(
        name,
        _ -> value,
        (_, _) -> {
          throw SessionError.FIXED_SETTING.error(name);
        });
  }

  /** One that is only remembered, since it changes no result. */
  static NamedSetting kept(String name, String initial) {
    return kept(name, initial, value -> value);
  }

  static NamedSetting kept(String name, String initial, UnaryOperator<String> spelling) {
    String key = name.toLowerCase(Locale.ROOT);
    return new NamedSetting(
        name,
        settings -> settings.variables().getOrDefault(key, initial),
        (settings, value) -> settings.withVariable(key, spelling.apply(value)));
  }

  static NamedSetting flag(String name, boolean initial) {
    return kept(name, onOrOff(initial), value -> onOrOff(truth(name, value)));
  }

  /** One whose other values would change results in ways that Tarn does not follow. */
  static NamedSetting limited(String name, String... followed) {
    return kept(
        name,
        followed[0],
        value -> {
          String given = followed[0].matches("on|off") ? onOrOff(truth(name, value)) : value;
          return Arrays.stream(followed)
              .filter(given::equalsIgnoreCase)
              .findFirst()
              .orElseThrow(() -> GeneralError.UNSUPPORTED.error(name + " = " + value));
        });
  }

  static NamedSetting text(String name, Setting setting, UnaryOperator<String> spelling) {
    return new NamedSetting(
        name,
        settings -> settings.text(setting),
        (settings, value) -> settings.with(setting, spelling.apply(value)));
  }

  /** Zero means no limit, which the setting spells as {@code none}. */
  static NamedSetting duration(String name, Setting setting, long none) {
    return new NamedSetting(
        name,
        settings -> shown(Math.max(settings.number(setting), 0)),
        (settings, value) -> {
          long length = milliseconds(name, value);
          return settings.with(setting, length == 0 ? none : length);
        });
  }

  private static long milliseconds(String name, String value) {
    Matcher match = DURATION.matcher(value);
    if (!match.matches()) {
      throw SessionError.BAD_SETTING.error(name, value);
    }
    String unit = Objects.requireNonNullElse(match.group(2), "ms");
    double scale =
        UNITS.stream()
            .filter(each -> each.getKey().equals(unit))
            .mapToDouble(Map.Entry::getValue)
            .findFirst()
            .orElse(0.001);
    return Math.round(Double.parseDouble(match.group(1)) * scale);
  }

  private static String shown(long milliseconds) {
    return UNITS.stream()
        .filter(unit -> milliseconds > 0 && milliseconds % unit.getValue() == 0)
        .findFirst()
        .map(unit -> milliseconds / unit.getValue() + unit.getKey())
        .orElse("0");
  }

  static boolean truth(String name, String value) {
    return switch (value.toLowerCase(Locale.ROOT)) {
      case "on", "true", "t", "yes", "y", "1" -> true;
      case "off", "false", "f", "no", "n", "0" -> false;
      default -> throw SessionError.SETTING_NEEDS_BOOLEAN.error(name);
    };
  }

  static String onOrOff(boolean value) {
    return value ? "on" : "off";
  }
}
