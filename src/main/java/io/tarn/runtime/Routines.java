package io.tarn.runtime;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.tarn.analysis.program.Programs;
import io.tarn.ir.Dialect;
import io.tarn.ir.error.Source;
import io.tarn.ir.program.Command;
import io.tarn.ir.program.Deferred;
import io.tarn.ir.program.Program;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Routine;
import io.tarn.ir.schema.Trigger;
import io.tarn.syntax.Template;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The programs that a connection has compiled: stored code by its object, and dynamic SQL by its
 * text.
 */
final class Routines {
  static final String DYNAMIC = Source.DYNAMIC;

  private static final int MOST_TEMPLATES = 200;
  private static final int LONGEST_TEMPLATE = 8000;
  private static final int MOST_LATEST = 4;
  private static final int MOST_STORED = 2000;
  private static final int MOST_DYNAMIC_CHARACTERS = 1 << 19;
  private static final int CHARACTERS_FOR_AN_ENTRY = 200;

  private final IdentityHashMap<CatalogObject, Site<Program, Executable>> stored =
      new IdentityHashMap<>();
  private final Cache<Text, Site<Program, Executable>> dynamic =
      CacheBuilder.newBuilder()
          .concurrencyLevel(1)
          .maximumWeight(MOST_DYNAMIC_CHARACTERS)
          .<Text, Site<Program, Executable>>weigher(
              (text, _) -> text.sql().length() + CHARACTERS_FOR_AN_ENTRY)
          .build();

  private final Cache<Text, SharedStatement> templates =
      CacheBuilder.newBuilder().concurrencyLevel(1).maximumSize(MOST_TEMPLATES).build();

  private final Deque<Seen> latest = new ArrayDeque<>();

  private record Seen(Dialect dialect, Template template, SharedStatement statement) {}

  /** The last part is whatever else decides its program. */
  private record Text(Dialect dialect, String sql, Object usage) {}

  /** The program of a routine or trigger. */
  Executable of(CatalogObject module, Frame caller) {
    Site<Program, Executable> site = stored.get(module);
    if (site == null) {
      if (stored.size() == MOST_STORED) {
        stored.clear();
      }
      site =
          site(
              module instanceof Trigger trigger
                  ? Programs.trigger(trigger)
                  : Programs.routine((Routine) module));
      stored.put(module, site);
    }
    return site.resolve(caller);
  }

  /** The program of a routine that has run, if that is still its program. */
  @Nullable Executable known(Routine routine, Frame caller) {
    return stored.get(routine) instanceof Site<Program, Executable> site
        ? site.latest(caller)
        : null;
  }

  /** A frame for dynamic SQL. */
  Frame frame(Dialect dialect, String sql, String parameters, Frame caller) {
    if (parameters.isEmpty()
        && sql.length() <= LONGEST_TEMPLATE
        && shared(dialect, sql, caller) instanceof Frame ready) {
      return ready;
    }
    return new Frame(caller.connection(), of(dialect, sql, parameters, caller), caller, null);
  }

  Frame frame(Command.Dynamic callee, String sql, Frame caller) {
    if (sql.length() <= LONGEST_TEMPLATE
        && callee.usage().isPlain(sql)
        && shared(callee.dialect(), sql, caller) instanceof Frame ready) {
      return ready;
    }
    Site<Program, Executable> site =
        cached(
            dynamic,
            new Text(callee.dialect(), sql, callee.usage()),
            () -> site(callee.usage().program(new Source(DYNAMIC, sql))));
    return new Frame(caller.connection(), site.resolve(caller), caller, null);
  }

  /** A loop has few shapes, and comparing with those is faster than reading the text. */
  private @Nullable Frame shared(Dialect dialect, String sql, Frame caller) {
    for (Seen seen : latest) {
      if (seen.dialect() == dialect
          && seen.template().like(dialect, sql) instanceof Template same) {
        return seen.statement().frame(caller, same);
      }
    }
    if (!(Template.of(dialect, sql) instanceof Template template)) {
      return null;
    }
    if (latest.size() == MOST_LATEST) {
      latest.removeLast();
    }
    latest.addFirst(new Seen(dialect, template, statementOf(dialect, template)));
    return latest.getFirst().statement().frame(caller, template);
  }

  private SharedStatement statementOf(Dialect dialect, Template template) {
    return cached(
        templates,
        new Text(dialect, template.text(), ""),
        () ->
            new SharedStatement(
                Programs.lifted(
                    dialect, new Source(DYNAMIC, template.text()), template.variables())));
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
