package io.tarn.sqlfile;

import static org.junit.jupiter.api.Assertions.assertFalse;

import io.tarn.catalog.Metastores;
import io.tarn.ir.Dialect;
import io.tarn.ir.error.Source;
import io.tarn.ir.lake.Network;
import io.tarn.ir.session.Peer;
import io.tarn.session.Home;
import io.tarn.session.LocalSession;
import io.tarn.session.Session;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Runs one SQL file on a home and a lake of its own. */
public final class SqlFile implements AutoCloseable {
  public static final Path ROOT = Path.of("src/test/resources/sql");

  /** The directive after which a file tests where statements run, and not what they give. */
  static final String DUCKDB_ONLY = "duckdb";

  private static final String LAKE_URL = "https://lake.dfs.core.windows.net/files";
  private static final String FIRST_CONNECTION = "main";

  private record Client(String name, Dialect dialect) {}

  private final Path file;
  private final Path scratch;
  private final Path lake;
  private final Map<String, String> environment;
  private final Map<Client, Session> sessions = new LinkedHashMap<>();
  private final Map<String, String> variables = new HashMap<>();
  private final Map<String, String> logins = new HashMap<>();
  private final List<String> prefixes =
      new ArrayList<>(List.of(LAKE_URL, "gpfdist://etl:8081", "pxf://lake"));
  private Home home;
  private Client client;

  SqlFile(Path file, Path scratch, Map<String, String> environment) throws IOException {
    this.environment = environment;
    this.file = file;
    this.scratch = scratch;
    lake = Files.createDirectories(scratch.resolve("lake"));
    Path folder = file.toAbsolutePath().getParent();
    Dialect dialect =
        Stream.of(folder, folder.getParent())
            .flatMap(subject -> Dialect.withId(subject.getFileName().toString()).stream())
            .findFirst()
            .orElse(Dialect.TSQL);
    client = new Client(FIRST_CONNECTION, dialect);
    home = openHome();
  }

  /** The files that {@code -Dsql=REGEX} picks, or else all, as paths within {@link #ROOT}. */
  public static List<Path> chosen() throws IOException {
    String pattern = System.getProperty("sql", "");
    List<Path> files;
    try (Stream<Path> all = Files.walk(ROOT)) {
      files =
          all.map(ROOT::relativize)
              .map(Path::toString)
              .filter(name -> name.endsWith(".test"))
              .filter(Pattern.compile(pattern).asPredicate())
              .sorted()
              .map(Path::of)
              .toList();
    }
    assertFalse(files.isEmpty() && !pattern.isEmpty(), "no SQL file matches " + pattern);
    return files;
  }

  /** Returns a description of each step that went wrong. */
  public static List<String> failures(Path file, Path scratch) throws IOException {
    List<String> failures = new ArrayList<>();
    try (SqlFile running = new SqlFile(file, scratch, Map.of())) {
      for (Step step : Step.parse(Files.readAllLines(file))) {
        String place = file + ":" + step.line() + ": ";
        try {
          running.take(step).ifPresent(failure -> failures.add(place + failure));
        } catch (IOException | RuntimeException fault) {
          failures.add(place + fault);
          throw new AssertionError(String.join("\n", failures), fault);
        }
      }
    }
    return failures;
  }

  Home home() {
    return home;
  }

  Optional<String> take(Step step) throws IOException {
    return switch (step) {
      case Step.Request request -> run(request);
      case Step.Directive directive -> follow(directive);
    };
  }

  Transcript transcribe(Step.Request request) {
    Transcript transcript = new Transcript(client.dialect(), request.expected());
    Source source = new Source(file.getFileName().toString(), request.sql(), request.line());
    sessions.computeIfAbsent(client, _ -> connect()).run(source, lake, true, transcript);
    return transcript;
  }

  private Optional<String> run(Step.Request request) {
    Transcript transcript = transcribe(request);
    return Difference.between(transcript.expected(), transcript.actual())
        .map(difference -> request.sql().lines().findFirst().orElse("") + difference);
  }

  /** Whatever runs more than twice is compiled, so the files test both forms of the code. */
  private Session connect() {
    LocalSession session = home.connect(client.dialect(), Map.copyOf(variables));
    if (logins.get(client.name()) instanceof String login) {
      session.belongTo(new Peer(login, "test", null, null, () -> {}));
    }
    session.requests().preset("tarn.fast_paths", "eager");
    return session;
  }

  private Optional<String> follow(Step.Directive directive) throws IOException {
    String argument = directive.argument();
    switch (directive.name()) {
      case "dialect" -> client = new Client(client.name(), Dialect.withId(argument).orElseThrow());
      case "connection" -> client = new Client(argument, client.dialect());
      case "login" -> {
        logins.put(argument, argument);
        client = new Client(argument, client.dialect());
      }
      case DUCKDB_ONLY -> {}
      case "disconnect" -> sessions.remove(client).close();
      case "var" -> variables.put(argument.split("=", 2)[0], argument.split("=", 2)[1]);
      case "reopen" -> reopen();
      case "mount" -> {
        prefixes.add(argument);
        reopen();
      }
      case "write" -> {
        Files.createDirectories(lake.resolve(argument).getParent());
        Files.writeString(lake.resolve(argument), directive.body());
      }
      case "delete" -> Files.delete(lake.resolve(argument));
      case "files" -> {
        int count = Integer.parseInt(argument.substring(argument.lastIndexOf(' ') + 1));
        List<Path> found = matching(argument.substring(0, argument.lastIndexOf(' ')));
        return found.size() == count
            ? Optional.empty()
            : Optional.of("expected " + count + " files, and found " + found);
      }
      case "read" -> {
        List<String> lines = new ArrayList<>();
        for (Path found : matching(argument)) {
          lines.addAll(Files.readAllLines(lake.resolve(found)));
        }
        return Difference.between(directive.body().lines().toList(), lines);
      }
      default -> throw new IllegalArgumentException("no directive ." + directive.name());
    }
    return Optional.empty();
  }

  private List<Path> matching(String glob) throws IOException {
    try (Stream<Path> all = Files.walk(lake)) {
      return all.filter(Files::isRegularFile)
          .map(lake::relativize)
          .filter(lake.getFileSystem().getPathMatcher("glob:" + glob)::matches)
          .sorted()
          .toList();
    }
  }

  private void reopen() {
    close();
    home = openHome();
  }

  private Home openHome() {
    Metastores.choose(scratch.resolve("home"));
    return Home.open(
        scratch.resolve("home"),
        prefixes.stream().map(prefix -> prefix + "=" + lake).toList(),
        Network.LOOPBACK,
        environment,
        () -> {});
  }

  @Override
  public void close() {
    sessions.values().forEach(Session::close);
    sessions.clear();
    home.close();
  }
}
