package io.tarn.cli;

import com.google.common.net.HostAndPort;
import com.google.common.util.concurrent.Uninterruptibles;
import com.sun.management.OperatingSystemMXBean;
import io.tarn.ir.schema.Login;
import io.tarn.ir.schema.PasswordVerifier;
import io.tarn.server.Logins;
import io.tarn.server.Server;
import io.tarn.server.ServerLimits;
import io.tarn.server.Tls;
import io.tarn.session.Home;
import io.tarn.session.Timekeeper;
import io.tarn.web.WebDoor;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import org.jline.utils.Signals;

/** Serves a home until the process is told to end. */
final class ServeCommand implements Command {
  private static final String PASSWORD_VARIABLE = "TARN_ADMIN_PASSWORD";
  private static final int LONGEST_TIME_SECONDS = 100_000_000;

  private final CountDownLatch toldToStop = new CountDownLatch(1);

  @Override
  public Set<Flag> flags() {
    return EnumSet.complementOf(
        EnumSet.of(Flag.SQL, Flag.SYNTAX_ONLY, Flag.DATABASE, Flag.SCHEMA, Flag.VERIFY, Flag.HELP));
  }

  /** With a full heap beside it, the engine must still fit, or the system ends the process. */
  private static int usualMemory() {
    long machine =
        ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
    return (int)
        (Math.max(machine / 10, machine * 8 / 10 - Runtime.getRuntime().maxMemory()) >> 20);
  }

  @Override
  public ExitStatus execute(Call call, Surroundings surroundings, Screen screen) {
    call.refuseOperands();
    Path folder = call.home(surroundings.defaultHome());
    List<Entrance> entrances = Entrance.of(call, folder);
    ServerLimits limits = limits(call);
    if (call.has(Flag.TLS_CERTIFICATE) != call.has(Flag.TLS_KEY)) {
      throw new WrongCall(Flag.TLS_CERTIFICATE + " and " + Flag.TLS_KEY + " go together");
    }
    Home.limitEngineMemory(call.number(Flag.MEMORY, 16, Integer.MAX_VALUE, usualMemory()));
    String host = call.single(Flag.LISTEN, "127.0.0.1");
    try (Home home = new Workplaces(call, surroundings, screen).own();
        Server server =
            new Server(
                home,
                folder,
                limits,
                tls(call, folder, host),
                line -> screen.say(Instant.now() + " " + line))) {
      server.guardHeap();
      addAdmin(home, surroundings.environment().getOrDefault(PASSWORD_VARIABLE, ""), screen);
      for (String signal : List.of("TERM", "INT", "HUP")) {
        Signals.register(signal, toldToStop::countDown);
      }
      for (Entrance entrance : entrances) {
        HostAndPort address = listen(server, entrance, host);
        screen.say(entrance.door().name() + " listens on " + address);
        if (entrance.door() instanceof WebDoor) {
          screen.say("The console is at " + WebDoor.urlOf(address, call.has(Flag.REQUIRE_TLS)));
        }
      }
      openToCommands(home, server, call, surroundings).announce(folder);
      screen.say("Tarn " + Main.version() + " is serving " + folder + ".");
      try (var _ =
          new Timekeeper(
              home, Server.STACK_BYTES, line -> screen.say(Instant.now() + " " + line))) {
        Uninterruptibles.awaitUninterruptibly(toldToStop);
      }
      LiveServer.withdraw(folder);
    } catch (IOException problem) {
      throw WrongCall.cannotUse(folder, problem);
    }
    screen.say("Stopped.");
    return ExitStatus.SUCCESS;
  }

  private static LiveServer openToCommands(
      Home home, Server server, Call call, Surroundings surroundings) throws IOException {
    String key = Logins.randomWord();
    return new LiveServer(
        ProcessHandle.current().pid(),
        server.listen(
            new AttachDoor(home, key, call.variables()),
            new InetSocketAddress(InetAddress.getLoopbackAddress(), 0)),
        key,
        Main.version(),
        surroundings.network(),
        call.mounts().stream().map(Home::absoluteMount).toList());
  }

  private static ServerLimits limits(Call call) {
    ServerLimits usual = ServerLimits.DEFAULT;
    return new ServerLimits(
        call.number(Flag.MAX_CONNECTIONS, 1, 30_000, usual.connections()),
        call.number(Flag.MAX_MESSAGE, 1, 1024, usual.messageBytes() >> 20) << 20,
        time(call, Flag.LOGIN_TIMEOUT, usual.login()),
        time(call, Flag.STATEMENT_TIMEOUT, usual.statement()),
        time(call, Flag.SEND_TIMEOUT, usual.send()),
        time(call, Flag.IDLE_TRANSACTION_TIMEOUT, usual.idleTransaction()),
        usual.guess());
  }

  private static Duration time(Call call, Flag flag, Duration usual) {
    return Duration.ofSeconds(call.number(flag, 0, LONGEST_TIME_SECONDS, usual.toSeconds()));
  }

  private static Tls tls(Call call, Path folder, String host) {
    boolean isRequired = call.has(Flag.REQUIRE_TLS);
    return call.has(Flag.TLS_KEY)
        ? Tls.read(
            Path.of(call.single(Flag.TLS_CERTIFICATE, "")),
            Path.of(call.single(Flag.TLS_KEY, "")),
            isRequired)
        : Tls.ofHome(folder, host, isRequired);
  }

  private static void addAdmin(Home home, String given, Screen screen) {
    if (!(home.login(Login.ADMIN) instanceof Login admin)) {
      String password = given.isEmpty() ? Logins.randomWord() : given;
      home.addLogin(Login.ADMIN, PasswordVerifier.of(password));
      if (given.isEmpty()) {
        screen.say("The login admin has this password, which is not shown again: " + password);
      }
    } else if (!given.isEmpty()
        && !(admin.verifier() instanceof PasswordVerifier verifier && verifier.matches(given))) {
      screen.say(PASSWORD_VARIABLE + " is not used, since this home has its login admin already.");
    }
  }

  private static HostAndPort listen(Server server, Entrance entrance, String host) {
    try {
      return HostAndPort.fromParts(
          host, server.listen(entrance.door(), new InetSocketAddress(host, entrance.port())));
    } catch (IOException problem) {
      throw new WrongCall(
          "cannot listen on port %d of '%s': %s (see %s and %s)"
              .formatted(
                  entrance.port(), host, problem.getMessage(), entrance.flag(), Flag.LISTEN));
    }
  }
}
