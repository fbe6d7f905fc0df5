package io.tarn.runtime;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.tarn.analysis.program.Programs;
import io.tarn.ir.Dialect;
import io.tarn.ir.error.Source;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.program.Deferred;
import io.tarn.ir.program.Program;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Routine;
import io.tarn.ir.schema.Trigger;
import io.tarn.syntax.RowInsert;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The programs that a connection has compiled: stored code by its object, and dynamic SQL by its
 * text.
 */
final class Routines {
  static final String DYNAMIC = "dynamic SQL";

  private static final int MOST_INSERTS = 200;
  private static final int MOST_STORED = 2000;
  private static final int MOST_DYNAMIC_CHARACTERS = 1 << 19;
  private static final int CHARACTERS_FOR_AN_ENTRY = 200;

  private final Cache<CatalogObject, Site<Program, Executable>> stored =
      CacheBuilder.newBuilder().concurrencyLevel(1).weakKeys().maximumSize(MOST_STORED).build();
  private final Cache<Text, Site<Program, Executable>> dynamic =
      CacheBuilder.newBuilder()
          .concurrencyLevel(1)
          .maximumWeight(MOST_DYNAMIC_CHARACTERS)
          .<Text, Site<Program, Executable>>weigher(
              (text, _) -> text.sql().length() + CHARACTERS_FOR_AN_ENTRY)
          .build();

  private final Cache<Text, Site<Programs.Lifted, SharedInsert>> inserts =
      CacheBuilder.newBuilder().concurrencyLevel(1).maximumSize(MOST_INSERTS).build();

  private record Text(Dialect dialect, String sql, String parameters) {}

  /** The program of a routine or trigger. */
  Executable of(CatalogObject module, Frame caller) {
    return cached(
            stored,
            module,
            () ->
                site(
                    module instanceof Trigger trigger
                        ? Programs.trigger(trigger)
                        : Programs.routine((Routine) module)))
        .resolve(caller);
  }

  /** The program of a routine that has run, if that is still its program. */
  @Nullable Executable known(Routine routine, Frame caller) {
    return stored.getIfPresent(routine) instanceof Site<Program, Executable> site
        ? site.latest(caller)
        : null;
  }

  /** A frame for dynamic SQL. */
  Frame frame(Dialect dialect, String sql, String parameters, Frame caller) {
    if (parameters.isEmpty()
        && RowInsert.of(dialect, sql) instanceof RowInsert insert
        && shared(dialect, insert, caller) instanceof Frame ready) {
      return ready;
    }
    return new Frame(caller.connection(), of(dialect, sql, parameters, caller), caller, null);
  }

  private @Nullable Frame shared(Dialect dialect, RowInsert insert, Frame caller) {
    try {
      return cached(
              inserts,
              new Text(dialect, insert.text(), ""),
              () ->
                  new Site<>(
                      Programs.lifted(
                          dialect, new Source(DYNAMIC, insert.text()), insert.variables()),
                      SharedInsert::new))
          .resolve(caller)
          .frame(caller, insert);
    } catch (SqlException _) {
      // The error is reported from the text as it was written.
      return null;
    }
  }

  private Executable of(Dialect dialect, String sql, String parameters, Frame caller) {
    return cached(
            dynamic,
            new Text(dialect, sql, parameters),
            () -> site(Programs.dynamic(dialect, new Source(DYNAMIC, sql), parameters)))
        .resolve(caller);
  }

  /** Guava's own way to compute an absent entry takes a lock even when it is present. */
  static <K, V> V cached(Cache<K, V> cache, K key, Supplier<V> maker) {
    V value = cache.getIfPresent(key);
    if (value == null) {
      value = maker.get();
      cache.put(key, value);
    }
    return value;
  }

  static Site<Program, Executable> site(Deferred<Program> program) {
    return new Site<>(program, Executable::new);
  }
}
