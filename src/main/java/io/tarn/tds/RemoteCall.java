package io.tarn.tds;

import io.tarn.ir.error.GeneralError;
import io.tarn.ir.session.CallArgument;
import io.tarn.ir.session.RemoteCalls;
import io.tarn.ir.type.Type;
import io.tarn.tds.value.Sample;
import io.tarn.tds.value.WireType;
import io.tarn.tds.value.WireTypes;
import io.tarn.tds.wire.Malformed;
import io.tarn.tds.wire.MessageReader;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One call of an RPC message: a routine's name, and each argument with its type and value. */
final class RemoteCall {
  /** The procedures that a client may name by a number, from 1. */
  private static final List<String> NUMBERED =
      List.of(
          "sp_cursor",
          "sp_cursoropen",
          "sp_cursorprepare",
          "sp_cursorexecute",
          "sp_cursorprepexec",
          "sp_cursorunprepare",
          "sp_cursorfetch",
          "sp_cursoroption",
          "sp_cursorclose",
          "sp_executesql",
          "sp_prepare",
          "sp_execute",
          "sp_prepexec",
          "sp_prepexecrpc",
          "sp_unprepare");

  private static final int BY_NUMBER = 0xFFFF;
  private static final int NEXT_CALL = 0xFF;
  private static final int OUTPUT = 0x01;
  private static final int DEFAULT = 0x02;
  private static final int ENCRYPTED = 0x08;
  private static final int MOST_ARGUMENTS = 2100;
  private static final int MOST_SHORT_BYTES = 8000;

  private final String routine;
  private final List<CallArgument> arguments = new ArrayList<>();
  private final List<@Nullable Object> values = new ArrayList<>();

  /** Reads all the calls of a message. None runs unless all can be read. */
  static List<RemoteCall> readAll(MessageReader in, WireTypes types) {
    List<RemoteCall> calls = new ArrayList<>();
    do {
      calls.add(new RemoteCall(in, types));
    } while (!in.atEnd() && in.unsigned8() == NEXT_CALL && !in.atEnd());
    return calls;
  }

  private RemoteCall(MessageReader in, WireTypes types) {
    int length = in.unsigned16();
    routine =
        length == BY_NUMBER ? numbered(in.unsigned16()) : in.unicode(length * Character.BYTES);
    // Its options ask for a new plan, or for less metadata; a client accepts being given neither.
    in.skip(Short.BYTES);
    while (!in.atEnd() && in.peek() != NEXT_CALL) {
      if (arguments.size() == MOST_ARGUMENTS) {
        throw GeneralError.LIMIT_EXCEEDED.error("the arguments of a call", MOST_ARGUMENTS);
      }
      readArgument(in, types);
    }
  }

  private static String numbered(int number) {
    if (number < 1 || number > NUMBERED.size()) {
      throw new Malformed("no procedure has the number " + number);
    }
    return NUMBERED.get(number - 1);
  }

  private void readArgument(MessageReader in, WireTypes types) {
    String name = in.shortText();
    int status = in.unsigned8();
    if ((status & ENCRYPTED) != 0) {
      throw GeneralError.UNSUPPORTED.error("Always Encrypted");
    }
    CallArgument.Passing passing;
    if (in.peek() == TableArgument.ID) {
      TableArgument table = TableArgument.read(in, types);
      passing = table.passing();
      values.add(table.rows());
    } else {
      WireType type = types.read(in, WireTypes.Place.ARGUMENT);
      values.add(type.read(in));
      boolean isOutput = (status & OUTPUT) != 0;
      passing =
          new CallArgument.Single(
              isOutput ? type.type() : widened(type.type(), values.getLast()), isOutput);
    }
    boolean isOmitted = (status & (DEFAULT | OUTPUT)) == DEFAULT;
    arguments.add(new CallArgument(name, isOmitted ? new CallArgument.Omitted() : passing));
  }

  /** Drivers take a length from each value, and a call is compiled for each list of types. */
  private static Type widened(Type type, @Nullable Object value) {
    return switch (type) {
      case Type.Text text when text.length() != Type.UNLIMITED -> {
        int most = text.national() ? MOST_SHORT_BYTES / Character.BYTES : MOST_SHORT_BYTES;
        boolean fits = !(value instanceof String given) || given.length() <= most;
        yield new Type.Text(fits ? most : Type.UNLIMITED, false, text.national(), null);
      }
      case Type.Binary binary when binary.length() != Type.UNLIMITED -> {
        boolean fits = !(value instanceof byte[] given) || given.length <= MOST_SHORT_BYTES;
        yield new Type.Binary(fits ? MOST_SHORT_BYTES : Type.UNLIMITED, false);
      }
      default -> type;
    };
  }

  void run(Surroundings surroundings, Reply reply) {
    reply.beginCall();
    RemoteCalls.Returned returned =
        ServerCursors.handles(routine)
            ? surroundings
                .cursors()
                .call(new CursorCall(routine, arguments, values), surroundings.types(), reply)
            : surroundings.calls().call(routine, arguments, values, reply);
    reply.endCall(
        returned == null ? null : tokens -> writeValues(returned, surroundings.types(), tokens));
  }

  /** Outputs go back in the types in which they came. */
  private void writeValues(RemoteCalls.Returned returned, WireTypes types, Tokens tokens) {
    Type resultType = returned.resultType();
    if (resultType == Type.Int.INT32 || resultType == Type.Simple.DYNAMIC) {
      tokens.returnStatus(returned.result() instanceof Long status ? status.intValue() : 0);
    } else {
      tokens.returnValue(
          0,
          "",
          true,
          types.choose(resultType, "", Sample.of(returned.result())),
          returned.result());
    }
    for (int i = 0; i < arguments.size(); i++) {
      if (arguments.get(i).passing() instanceof CallArgument.Single(Type type, boolean isOutput)
          && isOutput) {
        Object value = returned.values().get(i);
        tokens.returnValue(
            i, arguments.get(i).name(), false, types.choose(type, "", Sample.of(value)), value);
      }
    }
  }
}
