package io.tarn.pgwire;

import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.WireError;
import io.tarn.ir.function.calendar.DateInput;
import io.tarn.ir.session.Requests;
import io.tarn.ir.text.BinaryInput;
import io.tarn.ir.text.PostgresText;
import io.tarn.ir.text.TypeIdentity;
import io.tarn.ir.type.Type;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Answers the messages that run SQL, and keeps a client's portals. An error is thrown.
 *
 * <pre>
 * client      server
 * Query       a {@link Reply}
 * Parse       ParseComplete
 * Bind        BindComplete
 * Describe    ParameterDescription for a statement; RowDescription or NoData
 * Execute     a {@link Reply}, which PortalSuspended may end
 * Close       CloseComplete
 * </pre>
 */
final class Portals {
  private static final String UNNAMED = "";

  private final Requests session;
  private final Outbox outbox;
  private final Function<Layout, Reply> replies;
  private final Map<String, PreparedQuery> statements = new HashMap<>();
  private final Map<String, BoundPortal> portals = new HashMap<>();
  private @Nullable BoundPortal undescribed;
  private String sql = "";

  Portals(Requests session, Outbox outbox, Function<Layout, Reply> replies) {
    this.session = session;
    this.outbox = outbox;
    this.replies = replies;
  }

  /** The text that the latest message was about. */
  String sql() {
    return sql;
  }

  void query(Message message) {
    sql = message.string();
    message.requireEnd();
    closePortal(UNNAMED);
    closeStatement(UNNAMED);
    Reply reply = replies.apply(new Layout.Announced());
    var _ = session.request(sql, reply);
    reply.finish();
  }

  void parse(Message message) {
    String name = message.string();
    sql = message.string();
    List<Type> types = new ArrayList<>();
    for (int left = message.int16(); left > 0; left--) {
      types.add(parameterType(Integer.toUnsignedLong(message.int32())));
    }
    message.requireEnd();
    if (name.isEmpty()) {
      closeStatement(UNNAMED);
    }
    statements.put(name, new PreparedQuery(session.prepare(name, sql, types), sql));
    outbox.add('1');
  }

  /** A user's type is found again from the parameter's use. */
  private static Type parameterType(long oid) {
    if (oid == 0 || !TypeIdentity.isBuiltIn(oid)) {
      return Type.Simple.UNKNOWN;
    }
    if (TypeIdentity.type(oid, TypeIdentity.NO_MODIFIER) instanceof Type type
        && !(TypeIdentity.innermost(type) instanceof Type.Pseudo)) {
      return type;
    }
    throw GeneralError.UNSUPPORTED.error("a parameter of the type whose oid is " + oid);
  }

  /** SQL's PREPARE and DEALLOCATE share these names, so the session knows best what one means. */
  @SuppressWarnings("ReferenceEquality")
  private PreparedQuery statement(String name) {
    Requests.Described described = session.prepared(name);
    PreparedQuery known = statements.get(name);
    if (known == null || known.described() != described) {
      known = new PreparedQuery(described, "");
      statements.put(name, known);
    }
    sql = known.sql();
    return known;
  }

  void bind(Message message) {
    String name = message.string();
    String statementName = message.string();
    PreparedQuery statement = statement(statementName);
    List<@Nullable Object> values =
        values(message, statementName, statement.described().parameters());
    Formats formats = Formats.read(message);
    message.requireEnd();
    if (!name.isEmpty() && portals.containsKey(name)) {
      throw WireError.PORTAL_EXISTS.error(name);
    }
    closePortal(name);
    portals.put(name, new BoundPortal(session, statement, values, formats));
    outbox.add('2');
  }

  private List<@Nullable Object> values(Message message, String statement, List<Type> types) {
    Formats formats = Formats.read(message);
    int count = message.int16();
    formats.requireFor(count, "bind message has %d parameter formats but %d parameters");
    if (count != types.size()) {
      throw Message.malformed(
          "bind message supplies %d parameters, but prepared statement \"%s\" requires %d"
              .formatted(count, statement, types.size()));
    }
    List<@Nullable Object> values = new ArrayList<>(count);
    for (int i = 0; i < count; i++) {
      values.add(
          message.field() instanceof ByteBuffer bytes
              ? value(bytes, formats.isBinary(i), types.get(i))
              : null);
    }
    return values;
  }

  private Object value(ByteBuffer bytes, boolean isBinary, Type declared) {
    Type type = TypeIdentity.asSent(declared, isBinary ? Type.ObjectId.OID : Type.STRING);
    DateInput dates = DateInput.under(session.settings());
    return isBinary
        ? BinaryInput.read(bytes, type, dates.zone())
        : PostgresText.read(BinaryInput.text(bytes), type, dates);
  }

  void describe(Message message) {
    boolean isStatement = namesStatement(message);
    String name = message.string();
    message.requireEnd();
    if (isStatement) {
      PreparedQuery statement = statement(name);
      statement.describeParameters(outbox);
      statement.describeResult(Formats.TEXT, outbox);
    } else {
      BoundPortal portal = portal(name);
      undescribed = portal.describe(outbox) ? portal : null;
    }
  }

  /** Answers a Describe that has been waiting for its portal to run. */
  void settleDescription() {
    if (undescribed != null) {
      undescribed.settle(outbox);
      undescribed = null;
    }
  }

  void execute(Message message) {
    String name = message.string();
    int mostRows = Math.max(0, message.int32());
    message.requireEnd();
    if (!Objects.equals(portals.get(name), undescribed)) {
      settleDescription();
    }
    BoundPortal portal = portal(name);
    sql = portal.statement().sql();
    portal.execute(mostRows, replies.apply(portal), outbox);
  }

  private BoundPortal portal(String name) {
    if (portals.get(name) instanceof BoundPortal portal) {
      return portal;
    }
    throw WireError.UNKNOWN_WIRE_PORTAL.error(name);
  }

  void close(Message message) {
    boolean isStatement = namesStatement(message);
    String name = message.string();
    message.requireEnd();
    if (isStatement) {
      closeStatement(name);
    } else {
      closePortal(name);
    }
    outbox.add('3');
  }

  private static boolean namesStatement(Message message) {
    char kind = message.int8();
    if (kind != 'S' && kind != 'P') {
      throw Message.malformed("invalid message subtype " + (int) kind);
    }
    return kind == 'S';
  }

  private void closeStatement(String name) {
    statements.remove(name);
    session.close(name);
  }

  private void closePortal(String name) {
    if (portals.remove(name) instanceof BoundPortal portal) {
      portal.close();
    }
  }

  void closeAll() {
    portals.values().forEach(BoundPortal::close);
    portals.clear();
  }
}
