package io.tarn.runtime;

import io.tarn.analysis.Language;
import io.tarn.analysis.program.ClientStatement;
import io.tarn.analysis.program.Programs;
import io.tarn.ir.Dialect;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.SessionError;
import io.tarn.ir.error.Source;
import io.tarn.ir.function.calendar.DateInput;
import io.tarn.ir.program.Program;
import io.tarn.ir.session.NamedValue;
import io.tarn.ir.text.PostgresText;
import io.tarn.ir.text.TypeIdentity;
import io.tarn.ir.type.Type;
import io.tarn.tables.StatementScope;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs one batch of a client's, with values for its parameters. */
final class GivenValues {
  /** That of the parameters whose types a statement can tell. */
  private static final String PREPARED_SIGN = "$";

  private final Connection connection;
  private final Source text;
  private final List<NamedValue> values;

  GivenValues(Connection connection, Source text, List<NamedValue> values) {
    this.connection = connection;
    this.text = text;
    this.values = values;
  }

  /** Makes each value a variable of the batch. */
  void runAsVariables() {
    Frame top;
    try (StatementScope _ = connection.tables().beginStatement()) {
      Program program =
          Programs.batchWith(connection.dialect(), text, values).bind(connection.frame()).value();
      top = new Frame(connection, new Executable(program), null, null);
    }
    for (int i = 0; i < values.size(); i++) {
      top.set(i, values.get(i).value(), values.get(i).type());
    }
    connection.clock().stampRequest();
    connection.batches().runAtTop(top);
  }

  /** Runs each statement by itself, with the values as its constants. */
  void runAsStatements() {
    Dialect dialect = connection.dialect();
    if (Language.of(dialect).parameterSign().equals(PREPARED_SIGN)) {
      runAsPrepared();
      return;
    }
    List<Type> types = values.stream().map(NamedValue::type).toList();
    connection
        .client()
        .runAll(
            ClientStatement.parse(dialect, text).stream()
                .map(statement -> new Prepared(dialect, text, statement.taking(values), types))
                .toList(),
            values.stream().<@Nullable Object>map(NamedValue::value).toList(),
            false);
  }

  /** Prepares the statement, whose use of a string or a NULL decides its type. */
  private void runAsPrepared() {
    List<Type> given = new ArrayList<>();
    for (NamedValue each : values) {
      if (!each.name().equals(Integer.toString(given.size() + 1))) {
        throw GeneralError.UNSUPPORTED
            .error("named parameters in this dialect")
            .withHint("Give a list of values for $1, $2 and so on.");
      }
      given.add(
          each.value() == null || each.value() instanceof String
              ? Type.Simple.UNKNOWN
              : each.type());
    }
    Client client = connection.client();
    List<Type> types = client.prepare("", connection.dialect(), text, given).parameters();
    if (types.size() > values.size()) {
      throw SessionError.UNTYPED_PARAMETER.error(values.size() + 1);
    }
    DateInput dates = DateInput.under(connection.settings());
    List<@Nullable Object> typed = new ArrayList<>();
    for (int i = 0; i < types.size(); i++) {
      Object value = values.get(i).value();
      typed.add(
          value instanceof String written
              ? PostgresText.read(written, TypeIdentity.asSent(types.get(i), Type.STRING), dates)
              : value);
    }
    client.runUnnamed(typed);
  }
}
