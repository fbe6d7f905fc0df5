package io.tarn.analysis.dictionary;

import io.tarn.analysis.Context;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.schema.Database;
import io.tarn.ir.schema.Namespace;
import io.tarn.ir.session.SessionState;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A view that lists something about each object of a database. As a function, it does so for one
 * object.
 */
record ObjectView<T>(
    Tabulation<T> listing, BiFunction<SessionState, Described, Stream<T>> entries) {
  /** Starts a listing with the schema and name of the object that each entry belongs to. */
  static <T> Tabulation<T> listing(String noun, Function<T, Described> owner) {
    return new Tabulation<T>()
        .text("schema_name", entry -> owner.apply(entry).schema())
        .text(noun + "_name", entry -> owner.apply(entry).name());
  }

  Plan ofAll(Context context, Database database) {
    return listing.scan(session ->
        session.catalog().children(database.id(), Namespace.SCHEMA).stream()
            .flatMap(schema ->
                Stream.of(Namespace.OBJECT, Namespace.ROUTINE)
                    .flatMap(
                        space -> session.rights().visible().children(schema.id(), space).stream()))
            .flatMap(object -> entries.apply(session, new Described(context, object))));
  }

  Plan ofOne(Context context, Expr name) {
    return listing.scan(
        List.of(name),
        (session, arguments) ->
            Dictionary.named(context, arguments[0])
                .flatMap(object -> entries.apply(session, object)));
  }
}
