package io.tarn.analysis.plsql.catalog;

import io.tarn.analysis.Context;
import io.tarn.analysis.dictionary.Described;
import io.tarn.analysis.plsql.function.EnvironmentFunctions;
import io.tarn.ir.Dialect;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Code;
import io.tarn.ir.schema.ExternalTable;
import io.tarn.ir.schema.Facet;
import io.tarn.ir.schema.Schema;
import io.tarn.ir.schema.Table;
import io.tarn.ir.session.SessionState;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An object of a schema, as Oracle's dictionary names it. */
record Owned(SessionState session, String owner, CatalogObject object) {
  /**
   * Names match without case, so one that was written in lower case is shown as Oracle's code
   * expects it.
   */
  static String shown(String name) {
    return name.equals(name.toLowerCase(Locale.ROOT)) ? name.toUpperCase(Locale.ROOT) : name;
  }

  static Owned of(SessionState session, CatalogObject object) {
    return new Owned(
        session,
        session.catalog().byId(object.parent()) instanceof Schema schema
            ? EnvironmentFunctions.owner(session, schema)
            : "",
        object);
  }

  String name() {
    return shown(object.name());
  }

  Context context() {
    return Context.outsideStatements(session, Dialect.PLSQL);
  }

  String kind() {
    return isTable() ? "TABLE" : new Described(context(), object).kind();
  }

  /** The query of a materialized view, which is a table too. */
  Stream<Code> materializedQuery() {
    return as(Table.class)
        .flatMap(table -> table.facets(Facet.Materialized.class).stream())
        .map(Facet.Materialized::query);
  }

  /** Null for a reader who may not see the object's code. */
  @Nullable String text(Code code) {
    return session.rights().shown(object, code.text());
  }

  @Nullable String note(String key) {
    return object.identity().properties().get(key);
  }

  <T extends CatalogObject> Stream<T> as(Class<T> kind) {
    return Stream.of(object).filter(kind::isInstance).map(kind::cast);
  }

  boolean isTable() {
    return object instanceof Table || object instanceof ExternalTable;
  }
}
