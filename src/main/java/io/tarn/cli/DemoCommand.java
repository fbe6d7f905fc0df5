package io.tarn.cli;

import io.tarn.ir.Dialect;
import io.tarn.web.WebDoor;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Tells a small story on a sample lake. The scripts and files are resources under demo/. */
final class DemoCommand implements Command {
  private static final String LAKE_URL = "https://ferries.dfs.core.windows.net/lake";
  private static final List<String> RAW_FILES =
      List.of("routes.csv", "tickets/2026-05.csv", "tickets/2026-06.csv");

  private record Chapter(String script, Dialect dialect, String narration) {}

  private static final List<Chapter> CHAPTERS =
      List.of(
          new Chapter(
              "1-lake.sql",
              Dialect.TSQL,
              "A lake ferry's ticket machines leave a CSV file a month. Query them where they lie:"),
          new Chapter(
              "2-load.sql",
              Dialect.TSQL,
              "A T-SQL procedure loads each month into an Iceberg table, in a transaction:"),
          new Chapter(
              "3-summarise.sql",
              Dialect.LPSQL,
              "An LPSQL procedure sums up the same table, with a loop and dynamic SQL:"),
          new Chapter(
              "4-check.sql",
              Dialect.POSTGRES,
              "A PL/pgSQL function checks the sums, and PostgreSQL's SQL finds each month's best route:"),
          new Chapter(
              "5-report.sql",
              Dialect.TSQL,
              "T-SQL reports on the sums, and publishes them to the lake as Parquet:"));

  @Override
  public Set<Flag> flags() {
    return EnumSet.of(Flag.HOME);
  }

  @Override
  public ExitStatus execute(Call call, Surroundings surroundings, Screen screen) {
    call.refuseOperands();
    Path home = call.home(surroundings.userFolder("demo")).toAbsolutePath().normalize();
    Path folder = home.resolve("demo");
    String mount = LAKE_URL + "=" + folder.resolve("lake");
    for (String file : RAW_FILES) {
      copyResource("lake/raw/" + file, folder);
    }
    try (Client client = new Client(screen, home, List.of(mount), Map.of())) {
      for (int i = 0; i < CHAPTERS.size(); i++) {
        Chapter chapter = CHAPTERS.get(i);
        screen.say("\n" + (i + 1) + ". " + chapter.narration() + "\n");
        Script script = Script.read(copyResource(chapter.script(), folder));
        if (!client.run(
            chapter.dialect(),
            script,
            false,
            new Printer(screen, Format.TABLE, chapter.dialect()))) {
          return ExitStatus.SQL_ERROR;
        }
      }
    }
    screen.say(waysOn(folder, "--home " + quoted(home.toString()), "--mount " + quoted(mount)));
    return ExitStatus.SUCCESS;
  }

  private static String waysOn(Path folder, String home, String mount) {
    return """

    The scripts and the lake are in %1$s. To go on:

      Call the procedure again, from a new process
        %5$s run %2$s -c "EXEC ferry.report"
      Open the console on this lake, at http://127.0.0.1:%4$d/ (the first start shows admin's password)
        %5$s serve %2$s %3$s
      Look around in a terminal
        %5$s shell %2$s %3$s
      See which of your own procedures Tarn can run
        %5$s check YOUR_FOLDER
      Run them, with a local folder in the place of your storage account
        %5$s run --mount https://ACCOUNT.dfs.core.windows.net/CONTAINER=FOLDER YOUR_SCRIPT.sql\
    """
        .formatted(
            folder,
            home,
            mount,
            WebDoor.USUAL_PORT,
            quoted(System.getProperty("tarn.launcher", "./tarn")));
  }

  /** Quotes a word for a POSIX shell. */
  private static String quoted(String word) {
    return word.matches("[\\w/:=.-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
  }

  private static Path copyResource(String name, Path folder) {
    Path file = folder.resolve(name);
    try (InputStream in =
        Objects.requireNonNull(DemoCommand.class.getResourceAsStream("/demo/" + name), name)) {
      Files.createDirectories(Objects.requireNonNull(file.getParent()));
      return Files.write(file, in.readAllBytes());
    } catch (IOException problem) {
      throw WrongCall.cannotUse(file, problem);
    }
  }
}
