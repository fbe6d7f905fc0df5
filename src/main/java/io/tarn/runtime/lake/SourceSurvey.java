package io.tarn.runtime.lake;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import io.tarn.ir.access.Actor;
import io.tarn.ir.access.Privilege;
import io.tarn.ir.lake.FileLayout;
import io.tarn.ir.lake.FileSet;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Plan;
import io.tarn.lake.ListedFile;
import io.tarn.lake.Place;
import io.tarn.lake.format.TablePart;
import io.tarn.lake.format.TableSnapshot;
import io.tarn.runtime.Connection;
import io.tarn.runtime.Frame;
import io.tarn.tables.Portions;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Lists the portions of a plan's tables and lake paths, but for those of which it can want no row.
 */
public final class SourceSurvey {
  private final Frame frame;
  private final FileFilters filters;

  /** Some of the files of a Delta or Iceberg table. */
  static final class ChosenParts implements FileSet.Chosen {
    private final TableSnapshot snapshot;

    private ChosenParts(TableSnapshot snapshot) {
      this.snapshot = snapshot;
    }

    TableSnapshot snapshot() {
      return snapshot;
    }
  }

  public SourceSurvey(Frame frame, Plan root) {
    this.frame = frame;
    this.filters = new FileFilters(root);
  }

  public boolean isUsed(Column column) {
    return filters.isUsed(column);
  }

  public Portions of(Plan.Scan scan) {
    return frame
        .connection()
        .tables()
        .portions(scan, TableFileChoice.of(frame, scan, demandOn(scan)));
  }

  public Portions of(Plan.FileScan scan) {
    return scan.layout() instanceof FileLayout.Versioned layout
        ? logged(scan, layout)
        : listed(scan);
  }

  /** What is left out must depend on nothing but the plan. */
  private FileFilters.Demand demandOn(Plan scan) {
    return new FileFilters.Demand(
        filters.demandOn(scan).conditions().stream()
            .filter(condition -> Contents.of(condition).isRepeatable())
            .toList(),
        null);
  }

  private Portions listed(Plan.FileScan scan) {
    List<ListedFile> files = new FileChoice(frame, scan, demandOn(scan)).files();
    return new Portions(
        files.stream()
            .map(file ->
                new Portions.Portion(
                    file.shownPath() + "\0" + file.stored().version(), file.stored().size()))
            .toList(),
        places -> narrowed(scan, new ChosenFiles(places.stream().map(files::get).toList())));
  }

  private Portions logged(Plan.FileScan scan, FileLayout.Versioned layout) {
    try (var _ = frame.connection().lake().holdCopies()) {
      TableSnapshot snapshot =
          frame.connection().lake().snapshot(frame.connection().tables(), scan.files(), layout);
      List<TablePart> parts = snapshot.files().get();
      String fields = snapshot.fields().toString();
      return new Portions(
          parts.stream()
              .map(part -> new Portions.Portion(version(part) + fields, part.bytes()))
              .toList(),
          places ->
              narrowed(
                  scan,
                  new ChosenParts(
                      new TableSnapshot(
                          snapshot.fields(), () -> places.stream().map(parts::get).toList()))));
    }
  }

  /** A table's files never change, but they can lose rows. */
  private static String version(TablePart part) {
    Map<String, String> constants = new TreeMap<>();
    part.constants()
        .forEach((name, value) -> constants.put(name, Arrays.deepToString(new Object[] {value})));
    Hasher deleted = Hashing.murmur3_128().newHasher();
    if (part.vector() != null) {
      Arrays.stream(part.vector().get()).forEach(deleted::putLong);
    }
    return part.location()
        + "\0"
        + constants
        + deleted.hash()
        + part.deleteFiles().stream().map(Place::shown).sorted().toList();
  }

  /** Fails unless a scan's own actor may read its files, as opening them would. */
  public static void requireReadable(Connection connection, Plan.FileScan scan) {
    FileSet files = scan.files();
    files
        .paths()
        .forEach(path ->
            connection
                .lake()
                .require(
                    connection.catalog(), files.actor(), Privilege.READ, files.source(), path));
    if (scan.layout() instanceof FileLayout.Versioned layout
        && !files.actor().equals(Actor.ADMIN)) {
      // A log may name files elsewhere.
      try (var _ = connection.lake().holdCopies()) {
        var _ = connection.lake().snapshot(connection.tables(), files, layout).files().get();
      }
    }
  }

  private static Plan narrowed(Plan.FileScan scan, FileSet.Chosen chosen) {
    return new Plan.FileScan(
        scan.files().narrowedTo(chosen),
        scan.layout(),
        scan.values(),
        scan.path(),
        scan.name(),
        scan.wildcards());
  }
}
