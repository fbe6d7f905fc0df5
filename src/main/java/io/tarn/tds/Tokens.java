package io.tarn.tds;

import io.tarn.ir.Dialect;
import io.tarn.ir.error.Position;
import io.tarn.ir.error.SqlException;
import io.tarn.tds.value.CodePage;
import io.tarn.tds.value.WireType;
import io.tarn.tds.wire.MessageWriter;
import io.tarn.tds.wire.Packets;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Writes the tokens of which a reply is made. */
final class Tokens {
  static final int COLUMNS = 0x81;
  static final int ROW = 0xD1;

  /** Ends a statement of a batch. */
  static final int DONE = 0xFD;

  static final int DONE_PROCEDURE = 0xFE;
  static final int DONE_IN_PROCEDURE = 0xFF;

  static final int MORE = 0x01;
  static final int FAILED = 0x02;
  static final int COUNTED = 0x10;
  static final int ATTENTION = 0x20;

  private static final int RETURN_STATUS = 0x79;
  private static final int ERROR = 0xAA;
  private static final int INFO = 0xAB;
  private static final int RETURN_VALUE = 0xAC;
  private static final int LOGIN_ACCEPTED = 0xAD;
  private static final int FEATURES_ACCEPTED = 0xAE;
  private static final int CHANGE = 0xE3;

  private static final String SERVER = "tarn";

  /** A token's length has two bytes, which must also cover the names in it. */
  private static final int LONGEST_MESSAGE = 32_000;

  /** The kinds of ENVCHANGE. */
  enum Change {
    DATABASE(1),
    LANGUAGE(2),
    PACKET_SIZE(4),
    COLLATION(7),
    BEGIN(8),
    COMMIT(9),
    ROLLBACK(10),
    RESET(18);

    private final int id;

    Change(int id) {
      this.id = id;
    }
  }

  private final MessageWriter out;

  Tokens(MessageWriter out) {
    this.out = out;
  }

  /** 16.0.1000, which is SQL Server 2022. */
  static byte[] version() {
    return new byte[] {16, 0, 0x03, (byte) 0xE8};
  }

  /** Ends the reply to a login. */
  void welcome(LoginMessage login, int packetSize) {
    out.int8(LOGIN_ACCEPTED);
    out.measured(() -> {
      out.int8(1);
      out.int32(Integer.reverseBytes(login.version()));
      out.shortText("Microsoft SQL Server");
      out.bytes(version());
    });
    if (login.asksFor(LoginMessage.FEATURE_UTF8)) {
      out.int8(FEATURES_ACCEPTED);
      out.int8(LoginMessage.FEATURE_UTF8);
      out.int32(1);
      out.int8(1);
      out.int8(0xFF);
    }
    change(Change.PACKET_SIZE, Integer.toString(packetSize), Integer.toString(Packets.USUAL));
    end(0);
  }

  /** Ends a reply with an error. */
  void fail(SqlException error) {
    error(error);
    end(FAILED);
  }

  /** Ends a reply with a DONE of no statement's. */
  void end(int status) {
    done(DONE, status, 0, 0);
    out.endMessage();
  }

  void done(int token, int status, int command, long rows) {
    out.int8(token);
    out.int16(status);
    out.int16(command);
    out.int64(rows);
  }

  void error(SqlException error) {
    message(
        ERROR,
        error.wording().number(),
        error.state(),
        error.wording().severity(),
        error.text(Dialect.TSQL),
        Objects.toString(error.routine(), ""),
        error.position() instanceof Position place ? place.line() : 1);
  }

  void info(int number, String text) {
    message(INFO, number, 1, 0, text, "", 1);
  }

  private void message(
      int token, int number, int state, int severity, String text, String routine, int line) {
    out.int8(token);
    out.measured(() -> {
      out.int32(number);
      out.int8(state);
      out.int8(severity);
      out.longText(text.substring(0, Math.min(text.length(), LONGEST_MESSAGE)));
      out.shortText(SERVER);
      out.shortText(routine);
      out.int32(line);
    });
  }

  void returnStatus(int status) {
    out.int8(RETURN_STATUS);
    out.int32(status);
  }

  void returnValue(
      int place, String name, boolean ofFunction, WireType type, @Nullable Object value) {
    int start = out.mark();
    out.int8(RETURN_VALUE);
    out.int16(place);
    out.shortText(name);
    out.int8(ofFunction ? 2 : 1);
    out.int32(0);
    out.int16(0);
    type.describe(out);
    try {
      type.writeNullable(out, value);
    } catch (SqlException e) {
      out.takeBack(start);
      throw e;
    }
  }

  void change(Change kind, String value, String before) {
    change(
        kind,
        () -> {
          out.shortText(value);
          out.shortText(before);
        });
  }

  void changeCollation(CodePage page) {
    change(
        Change.COLLATION,
        () -> {
          out.int8(CodePage.COLLATION_BYTES);
          page.describe(out);
          out.int8(0);
        });
  }

  /** The descriptor is the new value as the transaction begins, and the old one as it ends. */
  void changeTransaction(Change kind, long descriptor) {
    change(
        kind,
        () -> {
          if (kind != Change.BEGIN) {
            out.int8(0);
          }
          out.int8(Long.BYTES);
          out.int64(descriptor);
          if (kind == Change.BEGIN) {
            out.int8(0);
          }
        });
  }

  private void change(Change kind, Runnable values) {
    out.int8(CHANGE);
    out.measured(() -> {
      out.int8(kind.id);
      values.run();
    });
  }
}
