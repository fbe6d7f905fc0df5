package io.tarn.runtime.lake;

import io.tarn.ir.error.LakeError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.program.LakeCommand;
import io.tarn.ir.result.Notice;
import io.tarn.ir.session.TableFacts.LoadedFile;
import io.tarn.lake.ListedFile;
import io.tarn.runtime.Actions;
import io.tarn.runtime.Connection;
import io.tarn.runtime.Frame;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** One run of a COPY INTO that takes only new files, or matches columns by name. */
final class FileLoad {
  private static final int MOST_NAMED_FILES = 10;

  private final Frame frame;
  private final Connection connection;
  private final LakeCommand.LoadFiles load;

  FileLoad(Frame frame, LakeCommand.LoadFiles load) {
    this.frame = frame;
    this.connection = frame.connection();
    this.load = load;
  }

  void run() {
    List<ListedFile> files =
        load.once() instanceof LakeCommand.Once once
            ? claimNewFiles(once)
            : List.copyOf(survey().values());
    if (files.isEmpty()) {
      FileWrites.report(connection, 0);
      return;
    }
    try (var _ = connection.lake().holdCopies()) {
      Set<String> absent =
          load.names().isEmpty() ? Set.of() : new NameMatch(connection, load).absentFromAll(files);
      Actions.prepare(load.insert().apply(load.files().narrowedTo(new ChosenFiles(files)), absent))
          .accept(frame);
    }
  }

  private Map<String, ListedFile> survey() {
    return connection.lake().survey(connection, load.files());
  }

  /**
   * The table's lock lasts until the commit, so a second load sees all that the first has noted.
   */
  private List<ListedFile> claimNewFiles(LakeCommand.Once once) {
    connection.transactions().lock(load.table(), false);
    Map<String, ListedFile> listed = survey();
    if (connection.context().get(Settling.KEY) instanceof Settling settling) {
      listed.entrySet().removeIf(file -> settling.mayGrow(file.getKey(), file.getValue().stored()));
    }
    FileLedger ledger = new FileLedger(connection.tables().journal(), load.table());
    Map<String, LoadedFile> known = once.forces() ? Map.of() : ledger.around(listed.keySet());
    long now = System.currentTimeMillis();
    List<ListedFile> fresh = new ArrayList<>();
    List<ListedFile> changed = new ArrayList<>();
    listed.forEach((name, file) -> {
      if (!(known.get(name) instanceof LoadedFile earlier)) {
        fresh.add(file);
        ledger.note(name, file.stored(), now);
      } else if (earlier.version().equals(file.stored().version())) {
        return;
      } else if (once.changed() == LakeCommand.Changed.ACCEPT) {
        ledger.note(name, file.stored(), earlier.loadedMillis());
      } else {
        changed.add(file);
      }
    });
    if (!changed.isEmpty()) {
      report(changed, once.changed());
    }
    return fresh;
  }

  private void report(List<ListedFile> changed, LakeCommand.Changed response) {
    String names =
        changed.stream()
            .limit(MOST_NAMED_FILES)
            .map(file -> "'" + file.shownPath() + "'")
            .collect(Collectors.joining(", "));
    SqlException problem =
        LakeError.LOADED_FILE_CHANGED
            .error(
                changed.size() == 1 ? "1 file was" : changed.size() + " files were",
                load.table().name(),
                changed.size() > MOST_NAMED_FILES ? names + ", …" : names)
            .withHint(
                "Delete a file's old rows and load it with FORCE = TRUE, or keep them with ON_CHANGED_FILE = 'ACCEPT'.");
    if (response == LakeCommand.Changed.FAIL) {
      throw problem;
    }
    connection.notice(
        new Notice(Notice.Level.WARNING, "01000", problem.getMessage(), null, problem.hint()));
  }
}
