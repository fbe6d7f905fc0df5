package io.tarn.ir.program;

import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Plan;
import java.util.List;

/**
 * A statement that makes several changes, as in its WITH clause. All its parts see the tables as
 * they were before it.
 *
 * @param main a {@link Write} or a {@link Command.Query}
 */
public record JointWrites(List<Part> parts, Command main) implements Command {
  /**
   * A change, and what stands for its RETURNING rows in the plans that follow.
   *
   * @param isCounted whether its rows add to those that the main change reports
   */
  public record Part(Write write, Plan.PreviousRows returned, boolean isCounted) {
    public static Part of(Write write, boolean isCounted) {
      List<Column> columns =
          write.returned().isEmpty()
              ? List.of()
              : Computed.columnsOf(write.returned().getFirst().values());
      return new Part(write, Write.placeholder(columns), isCounted);
    }
  }
}
