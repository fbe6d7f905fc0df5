package io.tarn.ir.lake;

import com.google.common.base.CharMatcher;
import io.tarn.ir.access.Actor;
import io.tarn.ir.schema.DataSource;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The files that some paths with wildcards name.
 *
 * @param source what the paths are relative to; null if they are whole URLs or mounted paths
 * @param table the external table that they belong to, whose one path may name a folder with no
 *     final slash
 * @param actor on whose behalf they are read
 * @param chosen those of them that are meant; null for all that are there when they are read
 */
public record FileSet(
    @Nullable DataSource source,
    List<String> paths,
    @Nullable String table,
    Actor actor,
    @Nullable Chosen chosen) {
  /** Files that the runtime has listed already. */
  public interface Chosen {}

  public FileSet(
      @Nullable DataSource source, List<String> paths, @Nullable String table, Actor actor) {
    this(source, paths, table, actor, null);
  }

  public FileSet narrowedTo(Chosen some) {
    return new FileSet(source, paths, table, actor, some);
  }

  /** How many wildcards {@code filepath(n)} can ask for. A final {@code **} counts as one. */
  public int wildcardCount() {
    return paths.stream()
        .mapToInt(path -> CharMatcher.is('*').countIn(path.replace("**", "*")))
        .max()
        .orElse(0);
  }
}
