package io.tarn.tds;

import io.tarn.ir.error.RoutineError;
import io.tarn.ir.result.Output;
import io.tarn.ir.session.CallArgument;
import io.tarn.ir.session.RemoteCalls;
import io.tarn.ir.type.Type;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The arguments of one of the sp_cursor procedures, which count by their places. */
record CursorCall(String procedure, List<CallArgument> arguments, List<@Nullable Object> values) {
  CursorCall {
    procedure = procedure.toLowerCase(Locale.ROOT);
  }

  long number(int place, long otherwise) {
    return place < values.size() && values.get(place) instanceof Long given ? given : otherwise;
  }

  boolean isOutput(int place) {
    return place < arguments.size()
        && arguments.get(place).passing() instanceof CallArgument.Single single
        && single.isOutput();
  }

  /** Gives an output its value, if the client has asked for it. */
  void answer(int place, long value) {
    if (isOutput(place)
        && ((CallArgument.Single) arguments.get(place).passing()).type() instanceof Type.Int) {
      values.set(place, value);
    }
  }

  /** Calls another procedure with the arguments at some places, and all from one on. */
  boolean pass(RemoteCalls calls, String other, List<Integer> chosen, int rest, Output output) {
    if (chosen.stream().anyMatch(place -> place >= arguments.size())) {
      throw RoutineError.TOO_FEW_ARGUMENTS.error(procedure);
    }
    List<Integer> places =
        Stream.concat(chosen.stream(), IntStream.range(rest, arguments.size()).boxed()).toList();
    RemoteCalls.Returned returned =
        calls.call(
            other,
            places.stream().map(arguments::get).toList(),
            places.stream().<@Nullable Object>map(values::get).toList(),
            output);
    for (int i = 0; returned != null && i < places.size(); i++) {
      values.set(places.get(i), returned.values().get(i));
    }
    return returned != null;
  }

  RemoteCalls.Returned returning(long status) {
    return new RemoteCalls.Returned(status, Type.Int.INT32, values);
  }
}
