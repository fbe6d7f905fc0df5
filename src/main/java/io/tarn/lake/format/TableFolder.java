package io.tarn.lake.format;

import com.google.common.base.Throwables;
import io.tarn.ir.error.LakeError;
import io.tarn.ir.error.Reasons;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.lake.FileLayout;
import io.tarn.lake.Place;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;

/**
 * The folder of a table.
 *
 * @param elsewhere finds a file that the table names by a whole URL, if it may be reached
 */
public record TableFolder(Place root, Function<String, Place> elsewhere) {
  /** Reads a version of the table. A format's library is loaded only here. */
  public TableSnapshot read(FileLayout.Versioned layout) {
    if (root.path().contains("*")) {
      throw LakeError.BAD_WILDCARDS.error(root.shown(), "the path of a table has no wildcards");
    }
    return switch (layout.format()) {
      case DELTA -> DeltaLog.read(this, layout);
      case ICEBERG -> IcebergLog.read(this, layout);
    };
  }

  List<String> names(String folder) {
    Place place = root.resolve(folder);
    return Objects.requireNonNullElse(place.storage().names(place.path()), List.of());
  }

  /** Tarn's own error, where a library has wrapped one, and otherwise the library's words. */
  SqlException failure(Exception cause, String hiddenRoot) {
    List<Throwable> causes = Throwables.getCausalChain(cause);
    return causes.stream()
        .filter(SqlException.class::isInstance)
        .map(SqlException.class::cast)
        .findFirst()
        .orElseGet(() ->
            LakeError.TABLE_UNREADABLE.error(
                root.shown(),
                Objects.requireNonNullElse(cause.getMessage(), Reasons.of(cause))
                    .replace(hiddenRoot, root.shown())));
  }
}
