package io.tarn.ir.program;

import io.tarn.ir.plan.Plan;
import java.util.List;

/**
 * A statement whose WITH clause changes tables. All its parts see the tables as they were before
 * it.
 *
 * @param main a {@link Write} or a {@link Command.Query}
 */
public record JointWrites(List<Part> parts, Command main) implements Command {
  /** A change, and what stands for its RETURNING rows in the plans that follow. */
  public record Part(Write write, Plan.PreviousRows returned) {}
}
