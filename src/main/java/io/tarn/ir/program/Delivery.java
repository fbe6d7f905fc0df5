package io.tarn.ir.program;

import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Expr;
import java.util.List;
import java.util.function.Function;

/** Runs a statement whose rows go somewhere other than to the client. */
public record Delivery(Command source, Sink destination) implements Command {
  /** Where rows go. A function of their columns is applied once for each set of columns. */
  public sealed interface Sink {}

  /** How many rows variables expect. */
  public enum Expectation {
    /** The first row counts, and no row is one of NULLs. */
    ANY,
    /** The first row counts, and no row changes nothing. */
    IF_ANY,
    AT_MOST_ONE,
    EXACTLY_ONE,
    /** As ANY, but the variables stay as they are once a cursor's rows have run out. */
    EACH_OF_A_LOOP;

    public boolean refusesSecond() {
      return this == AT_MOST_ONE || this == EXACTLY_ONE;
    }
  }

  /**
   * Variables take a row.
   *
   * @param detail text for the error of there being too few rows or too many
   */
  public record IntoVariables(
      Function<List<Column>, List<Command.Assign>> assignments,
      Expectation expectation,
      Expr detail)
      implements Sink {}

  /** The rows join the {@link ResultRows} in a variable. */
  public record IntoResult(int slot, Function<List<Column>, List<Expr>> conversion)
      implements Sink {}

  /** The rows are only counted. */
  public record Nowhere() implements Sink {}
}
