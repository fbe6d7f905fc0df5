package io.tarn.runtime.memory;

/**
 * A part of a running query. It reads and sets the registers, and runs the step after it once for
 * each of its rows.
 */
@FunctionalInterface
interface Step {
  /** Returns false if no more rows are wanted. */
  boolean run();
}
