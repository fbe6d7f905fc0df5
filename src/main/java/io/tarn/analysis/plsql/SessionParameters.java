package io.tarn.analysis.plsql;

import io.tarn.analysis.plsql.type.NlsParameters;
import io.tarn.analysis.session.SettingFunctions;
import io.tarn.ir.program.Command;
import io.tarn.ir.session.Setting;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Binds ALTER SESSION SET. */
final class SessionParameters {
  /** These steer Oracle's optimiser, compiler, tracing or storage, and change no result. */
  private static final List<String> WITHOUT_EFFECT =
      List.of(
          "_",
          "optimizer_",
          "parallel_",
          "plsql_warnings",
          "plsql_optimize_level",
          "plsql_code_type",
          "plsql_debug",
          "plscope_settings",
          "sql_trace",
          "events",
          "tracefile_identifier",
          "timed_statistics",
          "statistics_level",
          "max_dump_file_size",
          "cursor_sharing",
          "query_rewrite_integrity",
          "star_transformation_enabled",
          "workarea_size_policy",
          "sort_area_",
          "hash_area_size",
          "db_file_multiblock_read_count",
          "skip_unusable_indexes",
          "recyclebin",
          "deferred_segment_creation",
          "commit_",
          "result_cache_mode",
          "session_cached_cursors",
          "ddl_lock_timeout",
          "resumable_timeout");

  private SessionParameters() {}

  static Command set(String name, String value) {
    if (WITHOUT_EFFECT.stream().anyMatch(name::startsWith)) {
      return Command.NOTHING;
    } else if (name.contains(".")) {
      return SettingFunctions.set(name, value, false);
    } else if (name.equals("query_rewrite_enabled")) {
      return new Command.Configure(
          Map.of(Setting.USES_MATERIALIZED_VIEWS, !value.equalsIgnoreCase("false")));
    } else if (name.equals("isolation_level")) {
      return SettingFunctions.set(
          "default_transaction_isolation", value.toLowerCase(Locale.ROOT), false);
    }
    return new Command.Configure(NlsParameters.change(name, value));
  }
}
