package io.tarn.analysis.dml;

import io.tarn.analysis.Context;
import io.tarn.analysis.Language;
import io.tarn.analysis.query.OpenFields;
import io.tarn.analysis.query.Range;
import io.tarn.analysis.type.DocumentRules;
import io.tarn.ir.error.ChangeError;
import io.tarn.ir.error.RelationError;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Plan;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.QueryBody;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The names in an INSERT's list that an open table does not declare. Their values go into its map
 * together.
 */
final class NewFields {
  private final Context context;
  private final List<Name> written;
  private final List<Boolean> isField;
  private final @Nullable Column holder;

  NewFields(Context context, Range target, List<Name> written) {
    this.context = context;
    this.written = written;
    Column open = OpenFields.holderOf(target);
    this.isField =
        written.stream()
            .map(name ->
                open != null
                    && target.fields().stream()
                        .noneMatch(field -> OpenFields.isNamed(context, field, name.last())))
            .toList();
    this.holder = isField.contains(true) ? open : null;
    Set<String> seen = new HashSet<>();
    for (int i = 0; holder != null && i < written.size(); i++) {
      if (isField.get(i) && !seen.add(written.get(i).last())) {
        throw (context.has(Language.Trait.STANDARD_INSERT)
                ? RelationError.COLUMN_REPEATED
                : ChangeError.COLUMN_ASSIGNED_TWICE)
            .error(written.get(i).last())
            .at(written.get(i).position());
      }
    }
  }

  boolean isEmpty() {
    return holder == null;
  }

  /** The declared columns of the list, and last the one that takes the fields. */
  List<Name> columns() {
    return holder == null
        ? written
        : Stream.concat(
                declared(written), Stream.of(Name.of(holder.name(), written.getFirst().position())))
            .toList();
  }

  private <T> Stream<T> declared(List<T> row) {
    if (row.size() != written.size()) {
      throw (row.size() < written.size()
              ? ChangeError.FEWER_VALUES_THAN_COLUMNS
              : ChangeError.MORE_VALUES_THAN_COLUMNS)
          .error(written.size(), row.size());
    }
    return IntStream.range(0, row.size()).filter(i -> !isField.get(i)).mapToObj(row::get);
  }

  /** Rows of VALUES for {@link #columns}. Each value keeps its own type. */
  QueryBody.Values packed(QueryBody.Values values) {
    if (holder == null) {
      return values;
    }
    List<List<Expression>> rows = new ArrayList<>();
    for (List<Expression> row : values.rows()) {
      List<Expression> cells = new ArrayList<>(declared(row).toList());
      cells.add(new Expression.FieldMap(names(), fields(row), row.getFirst().position()));
      rows.add(cells);
    }
    return new QueryBody.Values(rows, List.of(), values.position());
  }

  /** A query's rows for {@link #columns}. */
  Plan packed(Plan rows) {
    if (holder == null) {
      return rows;
    }
    List<Computed> outputs = new ArrayList<>(Computed.passing(declared(rows.columns()).toList()));
    outputs.add(
        Computed.fresh("", DocumentRules.map(context.rules(), names(), fields(rows.columns()))));
    return new Plan.Project(rows, outputs);
  }

  private List<String> names() {
    return fields(written).stream().map(Name::last).toList();
  }

  private <T> List<T> fields(List<T> row) {
    return IntStream.range(0, row.size()).filter(isField::get).mapToObj(row::get).toList();
  }
}
