package io.tarn.runtime;

import io.tarn.analysis.Language;
import io.tarn.analysis.program.ClientStatement;
import io.tarn.analysis.program.Declarations;
import io.tarn.analysis.program.Programs;
import io.tarn.ir.Dialect;
import io.tarn.ir.error.Source;
import io.tarn.ir.program.Program;
import io.tarn.ir.type.Type;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One statement of a client's, parsed once. In a dialect that runs batches whole, it is a batch.
 */
final class Prepared {
  private final Dialect dialect;
  private final Source text;
  private final @Nullable ClientStatement statement;
  private final List<Type> parameters;
  private final @Nullable Site<Program, Executable> program;

  Prepared(
      Dialect dialect, Source text, @Nullable ClientStatement statement, List<Type> parameters) {
    this.dialect = dialect;
    this.text = text;
    this.statement = statement;
    this.parameters = parameters;
    this.program =
        statement != null
            ? Routines.site(statement.program(parameters))
            : standsAlone()
                ? Routines.site(Programs.batch(dialect, text, new Declarations()))
                : null;
  }

  /** Whether a batch of it shares no variables with other batches, and so can be compiled once. */
  boolean standsAlone() {
    return !Language.of(dialect).has(Language.Trait.CONNECTION_VARIABLES);
  }

  Dialect dialect() {
    return dialect;
  }

  Source text() {
    return text;
  }

  /** Null for a batch, and for text that has no statement. */
  @Nullable ClientStatement statement() {
    return statement;
  }

  /** The types of {@code $1} and those after it. */
  List<Type> parameters() {
    return parameters;
  }

  /** A frame that is ready to run the statement. */
  Frame frame(Connection connection, List<@Nullable Object> values) {
    Executable executable = Objects.requireNonNull(program).resolve(connection.frame());
    Frame frame = new Frame(connection, executable, null, null);
    for (int i = 0; i < values.size(); i++) {
      frame.set(
          i,
          Language.of(dialect).statements().resolved(connection, values.get(i), parameters.get(i)),
          parameters.get(i));
    }
    return frame;
  }
}
