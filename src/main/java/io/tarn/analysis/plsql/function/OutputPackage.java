package io.tarn.analysis.plsql.function;

import io.tarn.ir.function.SessionFunction;
import io.tarn.ir.program.Command;
import io.tarn.ir.session.SessionState;
import io.tarn.ir.session.Setting;
import io.tarn.ir.type.Type;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** DBMS_OUTPUT. Each line goes to the client as a message, as soon as it is ended. */
final class OutputPackage {
  private static final String UNFINISHED = "unfinished line of output";

  private static final SessionFunction PUT =
      new SessionFunction(
          "put",
          true,
          false,
          (session, a) -> session.context().put(UNFINISHED, line(session, a[0])));

  private static final SessionFunction END_LINE =
      new SessionFunction("end_line", true, false, (session, a) -> line(session, a[0]));

  private OutputPackage() {}

  static void define(Declarations all) {
    all.procedure("dbms_output.put_line(item)", OutputPackage::endLine);
    all.procedure("dbms_output.new_line()", OutputPackage::endLine);
    all.procedure(
        "dbms_output.put(item)",
        call ->
            new Command.Evaluate(isOn(call) ? PUT.call(Type.VARCHAR, call.text(0)) : call.text(0)));
    all.procedure(
        "dbms_output.enable(buffer_size?)",
        _ -> new Command.Configure(Map.of(Setting.SERVER_OUTPUT, true)));
    all.procedure(
        "dbms_output.disable()", _ -> new Command.Configure(Map.of(Setting.SERVER_OUTPUT, false)));
  }

  private static boolean isOn(Given call) {
    return (Boolean) call.rules().context().setting(Setting.SERVER_OUTPUT);
  }

  private static Command endLine(Given call) {
    return isOn(call)
        ? new Command.Print(END_LINE.call(Type.VARCHAR, call.text(0)))
        : new Command.Evaluate(call.text(0));
  }

  /** Takes the unfinished line, and adds an item to it. */
  private static String line(SessionState session, @Nullable Object item) {
    return Objects.toString(session.context().remove(UNFINISHED), "") + Objects.toString(item, "");
  }
}
