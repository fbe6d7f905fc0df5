package io.tarn.cli;

import com.google.common.base.Throwables;
import io.tarn.ir.error.SqlException;
import io.tarn.server.Server;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;

/** The command line. docs/cli.md is its reference. */
public final class Main {
  private static final String USAGE =
      """
      Tarn runs existing stored procedures, unchanged, on the files of a data lake.

        tarn demo [--home DIR]                 make a sample lake and run procedures on it
        tarn run [OPTIONS] FILE... | -c SQL | -
        tarn shell [OPTIONS]
        tarn serve [OPTIONS] [--pg-port N|off] [--tds-port N|off] [--http-port N|off] [--listen ADDRESS]
        tarn check [--dialect D] [--syntax-only] [--format json] [--var NAME=VALUE] FILE|FOLDER...
        tarn import [--home DIR] [--database NAME] [--schema NAME]... [--verify] JDBC_URL
        tarn backup [--home DIR] FOLDER        also while the home is served
        tarn restore [--home DIR] FOLDER       into a new home
        tarn adopt [--home DIR]                let a moved home take the place of the original
        tarn move-metastore [--home DIR] jdbc:postgresql://HOST/DATABASE
        tarn --version

      OPTIONS
        --home DIR               where tables and procedures are kept ($TARN_HOME, or ~/.tarn/home)
        --dialect D              tsql, lpsql, postgres or plsql; tsql unless given
        --format table|csv|json  table unless given
        --continue               go on after a batch that had an error
        --var NAME=VALUE         a value for $(NAME) or &NAME in scripts; repeatable
        --mount PREFIX=DIR       a local folder for a storage URL or Windows path; repeatable

      For serve, besides
        --tls-cert FILE --tls-key FILE   in place of the home's own certificate
        --require-tls  --tds-clear-logins
        --max-connections N  --max-message-mb N  --memory-mb N
        --login-timeout S  --statement-timeout S  --send-timeout S  --idle-transaction-timeout S

      Exit status: 0; 1 after an SQL error; 2 for a wrong call; 3 for a fault in Tarn.
      """;

  private Main() {}

  public static void main(String[] arguments) throws InterruptedException {
    System.exit(run(List.of(arguments), Surroundings.ofProcess()).code());
  }

  static ExitStatus run(List<String> arguments, Surroundings surroundings)
      throws InterruptedException {
    Screen screen = new Screen(surroundings);
    AtomicReference<ExitStatus> status = new AtomicReference<>(ExitStatus.FAULT);
    Thread.ofPlatform()
        .name("tarn")
        .stackSize(Server.STACK_BYTES)
        .uncaughtExceptionHandler((_, problem) -> status.set(report(problem, screen)))
        .start(() -> status.set(dispatch(arguments, surroundings, screen)))
        .join();
    return Objects.requireNonNull(status.get());
  }

  static String version() {
    return Objects.requireNonNullElse(
        Main.class.getPackage().getImplementationVersion(), "(unpackaged)");
  }

  private static ExitStatus dispatch(
      List<String> arguments, Surroundings surroundings, Screen screen) {
    if (arguments.isEmpty()) {
      throw new WrongCall("a command is needed.\n\n" + USAGE.stripTrailing());
    }
    String name = arguments.getFirst();
    if (name.equals("--version")) {
      screen.print("Tarn " + version() + "\n");
      return ExitStatus.SUCCESS;
    }
    if (!List.of("--help", "-h", "help").contains(name)) {
      Command command = command(name);
      Call call = new Call(arguments.subList(1, arguments.size()), command.flags());
      if (!call.has(Flag.HELP)) {
        return command.execute(call, surroundings, screen);
      }
    }
    screen.print(USAGE);
    return ExitStatus.SUCCESS;
  }

  private static Command command(String name) {
    return switch (name) {
      case "run" -> new RunCommand();
      case "shell" -> new ShellCommand();
      case "check" -> new CheckCommand();
      case "demo" -> new DemoCommand();
      case "backup" -> new BackupCommand();
      case "restore" -> new RestoreCommand();
      case "adopt" -> new AdoptCommand();
      case "import" -> new ImportCommand();
      case "serve" -> new ServeCommand();
      case "move-metastore" -> new MoveMetastoreCommand();
      default -> throw new WrongCall("there is no command '" + name + "' (see tarn --help)");
    };
  }

  private static ExitStatus report(Throwable problem, Screen screen) {
    if (problem instanceof OutputFailure failure && failure.isClosedPipe()) {
      return ExitStatus.CLOSED_PIPE;
    }
    if (problem instanceof OutputFailure
        || problem instanceof WrongCall
        || problem instanceof ServerLost) {
      screen.say("tarn: " + problem.getMessage());
      return ExitStatus.WRONG_CALL;
    }
    if (problem instanceof SqlException error) {
      // A script's errors go to its printer, so this is about the home or a file.
      return report(WrongCall.of(error), screen);
    }
    screen.say(
        "tarn: this is a fault in Tarn itself. Please report it, with the SQL and this trace:");
    screen.say(Throwables.getStackTraceAsString(problem).stripTrailing());
    return ExitStatus.FAULT;
  }
}
