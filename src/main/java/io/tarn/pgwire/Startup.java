package io.tarn.pgwire;

import com.google.common.base.Splitter;
import io.tarn.ir.Dialect;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.ServerError;
import io.tarn.ir.error.WireError;
import io.tarn.ir.session.Requests;
import io.tarn.server.Visit;
import io.tarn.session.LocalSession;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Takes a connection from its first byte to an open session.
 *
 * <pre>
 * client                          server
 * GSSENCRequest, SSLRequest   ->  N, or S and the TLS handshake
 * CancelRequest               ->  closes the connection
 * StartupMessage              ->  NegotiateProtocolVersion, if it asks for more than 3.0
 *                                 the exchange of {@link Scram}, and AuthenticationOk
 * </pre>
 */
final class Startup {
  private static final int CANCEL_REQUEST = 80_877_102;
  private static final int SSL_REQUEST = 80_877_103;
  private static final int GSS_REQUEST = 80_877_104;
  private static final int MAJOR_VERSION = 3;

  /** What clients connect to unless they are told otherwise. */
  private static final String USUAL_DATABASE = "postgres";

  private static final String EXTENSION_PREFIX = "_pq_.";

  private final Visit visit;
  private final Link link;
  private final CancelKeys keys;
  private final Dialect dialect;

  Startup(Visit visit, Link link, CancelKeys keys, Dialect dialect) {
    this.dialect = dialect;
    this.visit = visit;
    this.link = link;
    this.keys = keys;
  }

  /** Returns null if the client came only to cancel a request. */
  @Nullable LocalSession run() throws IOException {
    Set<Integer> asked = new HashSet<>();
    while (true) {
      Message packet = link.readStartup();
      int code = packet.int32();
      if (code == CANCEL_REQUEST) {
        keys.cancel(packet.int64());
        return null;
      } else if (code == SSL_REQUEST && asked.add(code)) {
        link.encrypt();
      } else if (code == GSS_REQUEST && asked.add(code)) {
        link.outbox().answer('N');
      } else {
        return open(parameters(code, packet));
      }
    }
  }

  private Map<String, String> parameters(int version, Message packet) {
    int major = version >>> Short.SIZE;
    int minor = version & 0xFFFF;
    if (major != MAJOR_VERSION) {
      throw GeneralError.UNSUPPORTED.error("the frontend protocol " + major + "." + minor);
    }
    Map<String, String> parameters = new LinkedHashMap<>();
    List<String> extensions = new ArrayList<>();
    for (String name = packet.string(); !name.isEmpty(); name = packet.string()) {
      String value = packet.string();
      if (name.startsWith(EXTENSION_PREFIX)) {
        extensions.add(name);
      } else {
        parameters.put(name, value);
      }
    }
    packet.requireEnd();
    if (minor > 0 || !extensions.isEmpty()) {
      link.outbox()
          .add(
              'v',
              body -> {
                body.int32(MAJOR_VERSION << Short.SIZE);
                body.int32(extensions.size());
                extensions.forEach(name -> Outbox.string(body, name));
              });
    }
    return parameters;
  }

  private LocalSession open(Map<String, String> parameters) throws IOException {
    String user = take(parameters, "user");
    if (user.isEmpty()) {
      throw WireError.NO_USER_NAME.error();
    }
    if (visit.tls().isRequired() && !link.isEncrypted()) {
      throw ServerError.TLS_REQUIRED.error();
    }
    new Scram(link, visit.tls()).authenticate(visit.claim(user));
    LocalSession session = visit.open(home -> home.connect(dialect, Map.of()));
    String database = take(parameters, "database");
    String wanted = database.isEmpty() ? user : database;
    // libpq and its kin name the user's database when they are given none.
    if (!session.startIn(wanted) && !wanted.equals(USUAL_DATABASE) && !wanted.equals(user)) {
      throw WireError.NO_DATABASE_TO_OPEN.error(wanted);
    }
    if (!List.of("", "false", "off", "no", "0").contains(take(parameters, "replication"))) {
      throw GeneralError.UNSUPPORTED.error("replication");
    }
    presetOptions(take(parameters, "options"), session.requests());
    parameters.forEach(session.requests()::preset);
    return session;
  }

  private static String take(Map<String, String> parameters, String name) {
    return Objects.requireNonNullElse(parameters.remove(name), "");
  }

  /**
   * Options are spelled as on the command line of PostgreSQL's server: {@code -c name=value} or
   * {@code --name=value}.
   */
  private static void presetOptions(String options, Requests session) {
    for (Iterator<String> words = words(options).iterator(); words.hasNext(); ) {
      String word = words.next();
      String setting =
          word.equals("-c") && words.hasNext()
              ? words.next()
              : word.startsWith("-c") || word.startsWith("--") ? word.substring(2) : "";
      List<String> parts = Splitter.on('=').limit(2).splitToList(setting);
      if (parts.size() < 2) {
        throw WireError.BAD_STARTUP_OPTION.error(word);
      }
      session.preset(parts.getFirst().replace('-', '_'), parts.getLast());
    }
  }

  /** Blanks part the words, unless a backslash comes first. */
  private static List<String> words(String options) {
    List<String> words = new ArrayList<>();
    StringBuilder word = new StringBuilder();
    boolean isEscaped = false;
    for (int i = 0; i <= options.length(); i++) {
      char c = i < options.length() ? options.charAt(i) : ' ';
      if (isEscaped ? i < options.length() : c != '\\' && !Character.isWhitespace(c)) {
        word.append(c);
      } else if (c != '\\' && !word.isEmpty()) {
        words.add(word.toString());
        word.setLength(0);
      }
      isEscaped = !isEscaped && c == '\\';
    }
    return words;
  }
}
