package io.tarn.runtime;

import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.session.OutputLine;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Logs what one connection's routines print, under the outermost call that is running. */
final class CallOutput {
  private final OutputLog log;
  private @Nullable Frame running;
  private long call;
  private long lines;

  CallOutput(OutputLog log) {
    this.log = log;
  }

  List<OutputLine> lines() {
    return log.lines();
  }

  @SuppressWarnings("ReferenceEquality")
  void record(Frame frame, String text) {
    CatalogObject printer = null;
    Frame outermost = null;
    for (Frame at = frame; at != null; at = at.caller()) {
      if (at.module() != null) {
        printer = printer == null ? at.module() : printer;
        outermost = at;
      }
    }
    if (printer == null || outermost == null) {
      return;
    }
    if (outermost != running) {
      running = outermost;
      call = log.newCall();
      lines = 0;
    }
    String called = Objects.requireNonNull(outermost.module()).name();
    log.add(
        new OutputLine(
            call,
            ++lines,
            System.currentTimeMillis(),
            frame.connection().connectionId(),
            called,
            printer.name(),
            OutputLog.shortened(text),
            frame.connection().impersonation().login()));
  }
}
