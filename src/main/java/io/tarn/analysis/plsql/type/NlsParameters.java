package io.tarn.analysis.plsql.type;

import com.google.common.base.CharMatcher;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.OracleError;
import io.tarn.ir.function.calendar.Datetimes;
import io.tarn.ir.function.model.DateModels;
import io.tarn.ir.session.Setting;
import io.tarn.ir.session.Settings;
import io.tarn.ir.type.Type;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The parameters of Oracle's National Language Support, for American English alone. */
public final class NlsParameters {
  /** Also the property in which a stored unit keeps that parameter. */
  public static final String LENGTH_SEMANTICS = "NLS_LENGTH_SEMANTICS";

  /** What each parameter that cannot be changed may be set to. The first is its value. */
  private static final Map<String, List<String>> FIXED =
      Map.of(
          "NLS_LANGUAGE", List.of("AMERICAN", "ENGLISH"),
          "NLS_DATE_LANGUAGE", List.of("AMERICAN", "ENGLISH"),
          "NLS_TERRITORY", List.of("AMERICA"),
          "NLS_ISO_CURRENCY", List.of("AMERICA"),
          "NLS_CURRENCY", List.of("$"),
          "NLS_CALENDAR", List.of("GREGORIAN"),
          "NLS_SORT", List.of("BINARY"),
          "NLS_COMP", List.of("BINARY"));

  private static final Map<String, Setting> CHANGEABLE =
      Map.of(
          "NLS_DATE_FORMAT",
          Setting.DATE_MODEL,
          "NLS_TIMESTAMP_FORMAT",
          Setting.TIMESTAMP_MODEL,
          "NLS_TIMESTAMP_TZ_FORMAT",
          Setting.ZONED_TIMESTAMP_MODEL,
          "NLS_NUMERIC_CHARACTERS",
          Setting.NUMERIC_CHARACTERS,
          LENGTH_SEMANTICS,
          Setting.LENGTH_SEMANTICS);

  private static final Pattern ASSIGNMENT =
      Pattern.compile("\\G\\s*(\\w+)\\s*=\\s*(?:'([^']*)'|\"([^\"]*)\"|(\\S+))\\s*");

  private NlsParameters() {}

  /** What ALTER SESSION changes by setting one of these, or TIME_ZONE. */
  public static Map<Setting, Object> change(String name, String value) {
    String parameter = name.toUpperCase(Locale.ROOT);
    if (parameter.equals("TIME_ZONE")) {
      boolean isUsual = value.equalsIgnoreCase("local") || value.equalsIgnoreCase("dbtimezone");
      return Map.of(
          Setting.TIME_ZONE, isUsual ? Setting.TIME_ZONE.initial() : Datetimes.zone(value).getId());
    }
    Setting setting = CHANGEABLE.get(parameter);
    if (setting == null) {
      requireUsual(parameter, value);
      return Map.of();
    } else if (setting == Setting.NUMERIC_CHARACTERS) {
      return Map.of(setting, numericCharacters(value));
    } else if (setting == Setting.LENGTH_SEMANTICS) {
      if (!value.matches("(?i)byte|char")) {
        throw OracleError.INVALID_NLS_PARAMETER.error();
      }
      return Map.of(setting, value.toUpperCase(Locale.ROOT));
    }
    DateModels.check(
        value, setting == Setting.DATE_MODEL ? Type.DATE_WITH_TIME : OracleTypes.TIMESTAMP);
    return Map.of(setting, value);
  }

  /** The values of all the parameters, by name. */
  public static Map<String, String> values(Settings settings) {
    Map<String, String> values = new TreeMap<>();
    FIXED.forEach((name, allowed) -> values.put(name, allowed.getFirst()));
    CHANGEABLE.forEach((name, setting) -> values.put(name, settings.text(setting)));
    return values;
  }

  /**
   * The decimal character, the group separator and any currency, after a function's own argument.
   */
  public static String symbols(String usual, String argument) {
    String characters = usual;
    String currency = "";
    Matcher next = ASSIGNMENT.matcher(argument);
    for (int at = 0; at < argument.length(); at = next.end()) {
      if (!next.find()) {
        throw OracleError.INVALID_NLS_PARAMETER.error();
      }
      String name = next.group(1).toUpperCase(Locale.ROOT);
      String value = next.group(next.group(2) != null ? 2 : next.group(3) != null ? 3 : 4);
      switch (name) {
        case "NLS_NUMERIC_CHARACTERS" -> characters = numericCharacters(value);
        case "NLS_CURRENCY" -> currency = value;
        default -> requireUsual(name, value);
      }
    }
    return characters + currency;
  }

  private static String numericCharacters(String value) {
    if (value.length() < 2
        || value.charAt(0) == value.charAt(1)
        || CharMatcher.anyOf("0123456789+-<>").matchesAnyOf(value)) {
      throw OracleError.INVALID_NLS_PARAMETER.error();
    }
    return value.substring(0, 2);
  }

  private static void requireUsual(String name, String value) {
    if (!FIXED.getOrDefault(name, List.of()).contains(value.toUpperCase(Locale.ROOT))) {
      throw GeneralError.UNSUPPORTED.error(name + " = " + value);
    }
  }
}
