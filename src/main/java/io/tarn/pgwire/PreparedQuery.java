package io.tarn.pgwire;

import io.tarn.ir.result.Shape;
import io.tarn.ir.session.Requests;
import io.tarn.ir.text.TypeIdentity;
import io.tarn.ir.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A prepared statement, and the columns that its client last heard of. */
final class PreparedQuery {
  private final Requests.Described described;
  private final String sql;
  private @Nullable List<Type.Field> lastDescribed;

  PreparedQuery(Requests.Described described, String sql) {
    this.described = described;
    this.sql = sql;
  }

  Requests.Described described() {
    return described;
  }

  String sql() {
    return sql;
  }

  Shape shape() {
    return described.shape();
  }

  /** Drivers keep a description, and ask for no other when they run the statement again. */
  @Nullable List<Type.Field> lastDescribed() {
    return lastDescribed;
  }

  void noteDescribed(List<Type.Field> columns) {
    lastDescribed = columns;
  }

  void describeParameters(Outbox outbox) {
    outbox.add(
        't',
        body -> {
          body.int16(described.parameters().size());
          described.parameters().forEach(type -> body.int32(TypeIdentity.oid(type)));
        });
  }

  void describeResult(Formats formats, Outbox outbox) {
    lastDescribed = null;
    if (shape().kind() == Shape.Kind.ONE_RESULT) {
      outbox.add('T', body -> formats.describe(shape().columns(), body));
    } else {
      outbox.add('n');
    }
  }
}
