package io.tarn.ir.program;

import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Plan;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A statement that makes several changes, as in its WITH clause. All its parts see the tables as
 * they were before it.
 *
 * @param main a {@link Write} or a {@link Command.Query}
 */
public record JointWrites(@Nullable Source source, List<Part> parts, Command main)
    implements Command {
  public JointWrites(List<Part> parts, Command main) {
    this(null, parts, main);
  }

  /** Rows that are computed first and once, and what stands for them in the changes. */
  public record Source(Plan rows, Plan.PreviousRows placeholder) {}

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
