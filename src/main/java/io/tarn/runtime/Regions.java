package io.tarn.runtime;

import io.tarn.ir.session.FastPaths;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a program that have run often enough to be compiled. One may start at any
 * instruction, so a loop that is already running moves into compiled code.
 */
final class Regions {
  private static final int RUNS_BEFORE_BYTECODE = 2000;

  /** A region that gives up so often is made anew, for what has changed since it was compiled. */
  private static final int MOST_FAILURES = 200;

  private static final int MOST_VAIN_ATTEMPTS = 2;

  private final @Nullable Compiled[] regions;
  private final int[] runs;
  private final byte[] attempts;

  /** Whether an instruction that does more than compute has been found to be one. */
  private final boolean[] interpreted;

  private static final class Compiled {
    private final Binding<TraceCode.Region> binding;
    private int failures;

    Compiled(Binding<TraceCode.Region> binding) {
      this.binding = binding;
    }
  }

  Regions(int instructions) {
    regions = new Compiled[instructions];
    runs = new int[instructions];
    attempts = new byte[instructions];
    interpreted = new boolean[instructions];
  }

  /** Runs what is compiled from an instruction on, and returns the next one to interpret. */
  int runFrom(Frame frame, int place) {
    if (interpreted[place]) {
      return place;
    }
    FastPaths mode = frame.connection().compilation();
    Compiled region = regions[place];
    if (region == null) {
      warm(frame, place, mode);
      return place;
    }
    if (mode == FastPaths.OFF) {
      return place;
    }
    int next =
        region.binding.fits(frame) ? region.binding.ready().run(frame, frame.depth()) : ~place;
    if (next < 0 && ++region.failures == MOST_FAILURES) {
      regions[place] = null;
    }
    return next < 0 ? ~next : next;
  }

  /** Each further attempt at one place waits four times as long as the last. */
  private void warm(Frame frame, int place, FastPaths mode) {
    if (++runs[place] < mode.runsBefore(RUNS_BEFORE_BYTECODE, attempts[place])) {
      return;
    }
    runs[place] = 0;
    attempts[place]++;
    Trace trace = new Trace(frame, place, false);
    if (trace.computes()) {
      regions[place] = new Compiled(trace.binding(TraceCode.region(trace, place)));
      // The instructions that it covers need no regions of their own, unless they stay hot.
      trace.steps().keySet().forEach(covered -> runs[covered] = 0);
    } else {
      interpreted[place] = attempts[place] >= MOST_VAIN_ATTEMPTS;
    }
  }
}
