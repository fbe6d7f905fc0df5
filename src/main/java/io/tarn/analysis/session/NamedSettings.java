package io.tarn.analysis.session;

import static io.tarn.analysis.session.NamedSetting.duration;
import static io.tarn.analysis.session.NamedSetting.fixed;
import static io.tarn.analysis.session.NamedSetting.flag;
import static io.tarn.analysis.session.NamedSetting.kept;
import static io.tarn.analysis.session.NamedSetting.limited;
import static io.tarn.analysis.session.NamedSetting.text;

import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import io.tarn.ir.Dialect;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.SessionError;
import io.tarn.ir.error.Suggestion;
import io.tarn.ir.function.calendar.ZoneSetting;
import io.tarn.ir.session.FastPaths;
import io.tarn.ir.session.Setting;
import io.tarn.ir.session.Settings;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The settings of PostgreSQL and Greenplum, by name. A name with a dot in it is the client's own
 * variable.
 */
public final class NamedSettings {
  public static final String SERVER_VERSION = "15.0";

  /** Names that steer only a planner, a log or the use of memory. */
  private static final Pattern TUNING =
      Pattern.compile(
          "(enable|optimizer|gp|geqo|jit|log|debug|trace|track|vacuum|tcp)(_.*)?"
              + "|.*_(cost|mem|buffers|fraction|limit|workers|per_gather|size|concurrency)");

  private static final List<String> LEVELS =
      List.of("read committed", "read uncommitted", "repeatable read", "serializable");

  private static final Map<String, NamedSetting> ALL =
      Stream.of(ofServer(), ofMeaning(), ofTransactions(), withoutEffect())
          .flatMap(List::stream)
          .collect(
              Collectors.toMap(
                  setting -> setting.name().toLowerCase(Locale.ROOT),
                  setting -> setting,
                  (first, _) -> first,
                  TreeMap::new));

  private NamedSettings() {}

  private static List<NamedSetting> ofServer() {
    return List.of(
        fixed("server_version", SERVER_VERSION),
        fixed("server_version_num", "150000"),
        fixed("server_encoding", "UTF8"),
        fixed("integer_datetimes", "on"),
        fixed("in_hot_standby", "off"),
        fixed("lc_collate", "C"),
        fixed("lc_ctype", "C.UTF-8"),
        fixed("block_size", "8192"),
        fixed("max_identifier_length", "63"),
        fixed("max_index_keys", "32"),
        fixed("max_function_args", "100"),
        fixed("max_prepared_transactions", "0"));
  }

  private static List<NamedSetting> ofMeaning() {
    return List.of(
        new NamedSetting(
            "dialect",
            settings -> settings.text(Setting.DIALECT),
            (settings, value) ->
                settings.with(
                    Setting.DIALECT,
                    Dialect.withId(value)
                        .orElseThrow(() -> SessionError.BAD_SETTING.error("dialect", value))
                        .id())),
        new NamedSetting(
            "tarn.fast_paths",
            settings -> settings.get(Setting.FAST_PATHS).toString().toLowerCase(Locale.ROOT),
            (settings, value) ->
                settings.with(
                    Setting.FAST_PATHS,
                    Arrays.stream(FastPaths.values())
                        .filter(mode -> mode.name().equalsIgnoreCase(value))
                        .findFirst()
                        .orElseThrow(
                            () -> SessionError.BAD_SETTING.error("tarn.fast_paths", value)))),
        new NamedSetting(
            "use_materialized_views",
            settings -> NamedSetting.onOrOff(settings.isOn(Setting.USES_MATERIALIZED_VIEWS)),
            (settings, value) ->
                settings.with(
                    Setting.USES_MATERIALIZED_VIEWS,
                    NamedSetting.truth("use_materialized_views", value))),
        text("search_path", Setting.SEARCH_PATH, value -> value),
        new NamedSetting(
            "TimeZone",
            settings -> settings.variables().getOrDefault("timezone", "UTC"),
            NamedSettings::withZone),
        new NamedSetting("DateStyle", NamedSettings::dateStyle, NamedSettings::withDateStyle),
        text("client_min_messages", Setting.LEAST_NOTICE, NamedSettings::noticeLevel),
        duration("lock_timeout", Setting.LOCK_TIMEOUT, -1),
        duration("statement_timeout", Setting.STATEMENT_TIMEOUT, 0),
        kept("client_encoding", "UTF8", NamedSettings::encoding),
        limited("IntervalStyle", "postgres"),
        limited("bytea_output", "hex"),
        limited("extra_float_digits", "1", "2", "3"),
        limited("standard_conforming_strings", "on"),
        limited("array_nulls", "on"),
        limited("transform_null_equals", "off"),
        limited("quote_all_identifiers", "off"),
        limited("default_with_oids", "off"),
        limited("session_replication_role", "origin", "local", "replica"),
        limited("xmloption", "content"),
        limited("lc_monetary", "C", "en_US.UTF-8"),
        limited("lc_numeric", "C", "en_US.UTF-8"),
        limited("lc_time", "C", "en_US.UTF-8"),
        limited("password_encryption", "scram-sha-256"),
        flag("check_function_bodies", true));
  }

  private static List<NamedSetting> ofTransactions() {
    return List.of(
        new NamedSetting(
            "transaction_isolation",
            Settings::isolation,
            (settings, value) -> settings.with(Setting.ISOLATION, level(value))),
        text("default_transaction_isolation", Setting.DEFAULT_ISOLATION, NamedSettings::level),
        new NamedSetting(
            "transaction_read_only",
            settings -> NamedSetting.onOrOff(settings.isReadOnly()),
            (settings, value) -> settings.with(Setting.READ_ONLY, onOrOff(value))),
        text("default_transaction_read_only", Setting.DEFAULT_READ_ONLY, NamedSettings::onOrOff),
        flag("transaction_deferrable", false),
        flag("default_transaction_deferrable", false));
  }

  private static List<NamedSetting> withoutEffect() {
    return List.of(
        kept("application_name", ""),
        kept("lc_messages", "C"),
        kept("work_mem", "4MB"),
        kept("maintenance_work_mem", "64MB"),
        kept("temp_buffers", "8MB"),
        kept("statement_mem", "125MB"),
        kept("synchronous_commit", "on"),
        kept("constraint_exclusion", "partition"),
        kept("plan_cache_mode", "auto"),
        kept("deadlock_timeout", "1s"),
        kept("idle_in_transaction_session_timeout", "0"),
        kept("idle_session_timeout", "0"),
        kept("transaction_timeout", "0"),
        kept("default_statistics_target", "100"),
        kept("default_tablespace", ""),
        kept("temp_tablespaces", ""),
        kept("default_table_access_method", "heap"),
        kept("default_toast_compression", "pglz"),
        kept("force_parallel_mode", "off"),
        kept("backslash_quote", "safe_encoding"),
        flag("row_security", true),
        flag("escape_string_warning", true),
        flag("synchronize_seqscans", true),
        flag("jit", true),
        flag("optimizer", true));
  }

  /** Every setting that has a value of its own from the start, in the order of their names. */
  public static Collection<NamedSetting> all() {
    return ALL.values();
  }

  /** The name as SHOW spells it. */
  static String spelling(String name) {
    return ALL.get(name) instanceof NamedSetting known ? known.name() : name;
  }

  /** Null if there is no such setting, and the client has made none. */
  public static @Nullable String read(Settings settings, String name) {
    String key = name.toLowerCase(Locale.ROOT);
    return ALL.get(key) instanceof NamedSetting known
        ? known.reader().apply(settings)
        : settings.variables().get(key);
  }

  public static Settings with(Settings settings, String name, String value) {
    String key = name.toLowerCase(Locale.ROOT);
    if (ALL.get(key) instanceof NamedSetting known) {
      return known.writer().with(settings, value);
    }
    if (!key.contains(".") && !TUNING.matcher(key).matches()) {
      throw SessionError.UNKNOWN_SETTING
          .error(name)
          .withHint(Suggestion.didYouMean(key, ALL.keySet()));
    }
    return settings.withVariable(key, value);
  }

  /** Does some work with some settings changed, and then gives them their earlier values. */
  public static <T extends @Nullable Object> T during(
      Map<String, String> values,
      Settings before,
      Consumer<UnaryOperator<Settings>> changer,
      Supplier<T> work) {
    changer.accept(settings -> with(settings, values));
    try {
      return work.get();
    } finally {
      Map<String, String> earlier =
          Maps.asMap(values.keySet(), name -> Objects.requireNonNullElse(read(before, name), ""));
      changer.accept(settings -> with(settings, earlier));
    }
  }

  private static Settings with(Settings settings, Map<String, String> values) {
    Settings changed = settings;
    for (Map.Entry<String, String> each : values.entrySet()) {
      changed = with(changed, each.getKey(), each.getValue());
    }
    return changed;
  }

  /** Makes the items of SET one text; null for DEFAULT. */
  public static @Nullable String valueOf(String name, List<String> items) {
    if (items.isEmpty()) {
      return null;
    }
    return switch (name) {
      case "search_path", "temp_tablespaces" ->
          items.stream().map(NamedSettings::quoted).collect(Collectors.joining(", "));
      case "datestyle" -> String.join(", ", items);
      default -> {
        if (items.size() > 1) {
          throw SessionError.SETTING_TAKES_ONE_VALUE.error(name);
        }
        yield items.getFirst();
      }
    };
  }

  private static String quoted(String name) {
    return name.matches("[a-z_][a-z0-9_]*") ? name : '"' + name.replace("\"", "\"\"") + '"';
  }

  private static String onOrOff(String value) {
    return NamedSetting.onOrOff(NamedSetting.truth("transaction_read_only", value));
  }

  private static String level(String value) {
    return LEVELS.stream()
        .filter(value::equalsIgnoreCase)
        .findFirst()
        .orElseThrow(() -> SessionError.BAD_SETTING.error("transaction_isolation", value));
  }

  private static String noticeLevel(String value) {
    String level = value.toLowerCase(Locale.ROOT);
    if (!level.matches("debug[1-5]?|log|info|notice|warning|error|fatal|panic")) {
      throw SessionError.BAD_SETTING.error("client_min_messages", value);
    }
    return level;
  }

  private static String encoding(String value) {
    return switch (value.toUpperCase(Locale.ROOT).replaceAll("[^A-Z0-9]", "")) {
      case "UTF8", "UNICODE" -> "UTF8";
      // It asks for the bytes as the server has them.
      case "SQLASCII" -> "SQL_ASCII";
      default -> throw GeneralError.UNSUPPORTED.error("client_encoding = " + value);
    };
  }

  private static String dateStyle(Settings settings) {
    return "ISO, " + settings.text(Setting.DATE_ORDER).toUpperCase(Locale.ROOT);
  }

  /**
   * The setting holds the zone as Java names it, and the spelling that SHOW gives is kept beside
   * it.
   */
  private static Settings withZone(Settings settings, String value) {
    String spelling = ZoneSetting.spelling(value);
    ZoneId zone = ZoneSetting.zone(spelling);
    return settings
        .with(Setting.TIME_ZONE, zone.equals(ZoneOffset.UTC) ? "UTC" : zone.getId())
        .withVariable("timezone", spelling);
  }

  private static Settings withDateStyle(Settings settings, String value) {
    String order = settings.text(Setting.DATE_ORDER);
    for (String word : Splitter.on(',').trimResults().split(value.toLowerCase(Locale.ROOT))) {
      order =
          switch (word) {
            case "iso" -> order;
            case "mdy", "us", "noneuro", "noneuropean", "default" -> "mdy";
            case "dmy", "euro", "european" -> "dmy";
            case "ymd" -> "ymd";
            case "postgres", "sql", "german" ->
                throw GeneralError.UNSUPPORTED.error("DateStyle = " + word);
            default -> throw SessionError.BAD_SETTING.error("DateStyle", value);
          };
    }
    return settings.with(Setting.DATE_ORDER, order);
  }
}
