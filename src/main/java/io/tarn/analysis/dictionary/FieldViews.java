package io.tarn.analysis.dictionary;

import io.tarn.analysis.Context;
import io.tarn.analysis.Language;
import io.tarn.analysis.Variables;
import io.tarn.analysis.query.FromBinder;
import io.tarn.analysis.query.Input;
import io.tarn.analysis.query.OpenFields;
import io.tarn.analysis.query.Scope;
import io.tarn.analysis.routine.Namesakes;
import io.tarn.ir.Dialect;
import io.tarn.ir.error.DocumentError;
import io.tarn.ir.function.SessionFunction;
import io.tarn.ir.function.jsonb.JsonOutput;
import io.tarn.ir.lake.FieldProfile;
import io.tarn.ir.lake.FileLayout;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.program.Deferred;
import io.tarn.ir.result.Notice;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.ExternalTable;
import io.tarn.ir.session.SessionState;
import io.tarn.ir.type.Type;
import io.tarn.syntax.Parser;
import io.tarn.syntax.tree.FromItem;
import io.tarn.syntax.tree.Name;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * {@code fields('table')} and {@code typed_view('table')}, which tell what the records of an open
 * table hold.
 */
public final class FieldViews {
  private FieldViews() {}

  /** A table that has records, as a query reads it. */
  private record Subject(CatalogObject table, Input rows) {
    /** Reading the fields takes the same right as reading the rows. */
    static Subject of(Context context, Name name) {
      Input rows =
          new FromBinder(context)
              .bind(new FromItem.Named(name, null, null, List.of(), name.position()), Scope.EMPTY);
      CatalogObject table = context.names().require(name);
      boolean hasFiles =
          table instanceof ExternalTable
              && Contents.of(rows.plan())
                  .plans()
                  .anyMatch(part ->
                      part instanceof Plan.FileScan scan
                          && scan.layout() instanceof FileLayout.Records);
      if (!hasFiles && OpenFields.holderOf(rows.ranges().getFirst()) == null) {
        throw DocumentError.NOT_OPEN.error(name);
      }
      return new Subject(table, rows);
    }

    static Subject named(Context context, @Nullable Object name) {
      return of(context, Parser.name(context.language().dialect(), String.valueOf(name)));
    }

    FieldProfile profile(SessionState session) {
      FieldProfile profile = session.environment().fields(rows.plan(), true);
      if (profile.lacksFields()) {
        session.notice(
            Notice.warning(
                "01000",
                "'" + table.name() + "' has more fields than can be listed; some are left out."));
      }
      return profile;
    }
  }

  /** What is known of a table's fields at once. */
  public static Deferred<FieldProfile> glance(Dialect dialect, Name table) {
    return Context.defer(
        Language.of(dialect),
        Variables.NONE,
        null,
        context -> context.uncached().fields(Subject.of(context, table).rows().plan(), false));
  }

  /** A user's object of the same name hides the function. */
  static boolean isCalled(Context context, Name name, String function) {
    return name.last().equalsIgnoreCase(function)
        && (name.qualifier().isEmpty() || name.qualifier().getLast().equalsIgnoreCase("tarn"))
        && context.names().callee(name) == null
        && Namesakes.of(context, name).isEmpty();
  }

  static Plan fields(Context context, Expr table) {
    context.uncached();
    return new Tabulation<FieldProfile.Field>()
        .text("field", FieldProfile.Field::name)
        .number("records", FieldProfile.Field::records)
        .text("types", field -> String.join(", ", field.kinds().keySet()))
        .number("nulls", field -> field.kinds().getOrDefault("null", 0L))
        .number("distinct_values", FieldProfile.Field::distinct)
        .column(
            "common_values",
            new Type.Document(Type.Document.Shape.MAP, Type.Int.INT64),
            FieldViews::common)
        .text("suggested_type", field -> TypedView.declaration(context, field.type()))
        .scan(
            List.of(table),
            (session, arguments) ->
                arguments[0] == null
                    ? Stream.empty()
                    : Subject.named(context, arguments[0]).profile(session).fields().stream());
  }

  private static String common(FieldProfile.Field field) {
    return field.common().entrySet().stream()
        .map(value -> JsonOutput.quoted(value.getKey()) + ":" + value.getValue())
        .collect(Collectors.joining(",", "{", "}"));
  }

  static Expr typedView(Context context, Expr table) {
    context.uncached();
    return SessionFunction.of(
            "typed_view",
            (session, arguments) -> {
              if (arguments[0] == null) {
                return null;
              }
              Subject subject = Subject.named(context, arguments[0]);
              return new TypedView(context, subject.table(), subject.rows().ranges().getFirst())
                  .text(subject.profile(session));
            })
        .call(Type.STRING, table);
  }
}
