package io.tarn.analysis.postgres.catalog;

import com.google.common.base.Strings;
import io.tarn.analysis.Language;
import io.tarn.analysis.ddl.Notes;
import io.tarn.analysis.ddl.Placement;
import io.tarn.analysis.ddl.StoredExpressions;
import io.tarn.analysis.dml.TableCode;
import io.tarn.analysis.postgres.Quoting;
import io.tarn.analysis.query.ColumnNames;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.schema.Code;
import io.tarn.ir.schema.Constraint;
import io.tarn.ir.schema.Table;
import io.tarn.ir.schema.TableColumn;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.Name;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A row of pg_index. */
record IndexEntry(RelationEntry relation, Constraint.Index index) {
  private static final int DESCENDING_WITH_NULLS_FIRST = 3;

  static Stream<IndexEntry> of(RelationEntry relation) {
    return relation.index() instanceof Constraint.Index index
        ? Stream.of(new IndexEntry(relation, index))
        : Stream.empty();
  }

  Table table() {
    return (Table) Objects.requireNonNull(relation.object());
  }

  boolean isUnique() {
    return index.kind() != Constraint.Index.Kind.PLAIN;
  }

  boolean isConstraint() {
    return Placement.isObject(index);
  }

  String method() {
    return Objects.requireNonNullElse(
        Survey.note(table(), Notes.ofConstraint(index.id(), "method")), "btree");
  }

  /** The ids of the columns of its key, with 0 for an expression. */
  List<Integer> keys() {
    List<Code> expressions = index.layout().expressions();
    if (expressions.isEmpty()) {
      return index.columns().isEmpty()
          ? table().columns().stream().map(TableColumn::id).toList()
          : index.columns();
    }
    return expressions.stream()
        .map(code ->
            StoredExpressions.parse(table(), code) instanceof Expression.Reference(Name name, _)
                ? table().column(name.last()).map(TableColumn::id).orElse(0)
                : 0)
        .toList();
  }

  private List<Integer> parts() {
    return Stream.concat(keys().stream(), index.layout().included().stream()).toList();
  }

  List<Integer> numbers() {
    return parts().stream().map(id -> id == 0 ? 0 : relation.numberOf(id)).toList();
  }

  List<Integer> options() {
    return keys().stream()
        .map(id -> index.layout().descending().contains(id) ? DESCENDING_WITH_NULLS_FIRST : 0)
        .toList();
  }

  List<TableColumn> columns() {
    List<Integer> parts = parts();
    return IntStream.range(0, parts.size())
        .mapToObj(i ->
            parts.get(i) == 0
                ? computed(index.layout().expressions().get(i))
                : TableColumn.plain(
                    0,
                    table().column(parts.get(i)).name(),
                    table().column(parts.get(i)).type(),
                    ""))
        .toList();
  }

  private TableColumn computed(Code code) {
    Expr value =
        new TableCode(relation.survey().context(), table())
            .value(code, Plan.Scan.of(table()).values());
    String name = ColumnNames.of(StoredExpressions.parse(table(), code), value);
    return TableColumn.plain(0, name.startsWith("?") ? "expr" : name, value.type(), "");
  }

  /** The parts that are expressions, as a list; null if there are none. */
  @Nullable String expressions() {
    List<Integer> keys = keys();
    return Strings.emptyToNull(
        IntStream.range(0, keys.size())
            .filter(i -> keys.get(i) == 0)
            .mapToObj(this::part)
            .collect(Collectors.joining(", ")));
  }

  /** A part's column or expression, by its index from 0; empty if there is no such part. */
  String part(int place) {
    List<Integer> parts = parts();
    if (place < 0 || place >= parts.size()) {
      return "";
    }
    return parts.get(place) == 0
        ? ExpressionTexts.keyPart(table(), index.layout().expressions().get(place))
        : relation.namesOf(List.of(parts.get(place)));
  }

  @Nullable String predicate() {
    return index.filter() instanceof Code code ? ExpressionTexts.enclosed(code) : null;
  }

  String included() {
    return index.layout().included().isEmpty()
        ? ""
        : " INCLUDE (" + relation.namesOf(index.layout().included()) + ")";
  }

  String nullsClash() {
    return isUnique() && hasClashingNulls() ? " NULLS NOT DISTINCT" : "";
  }

  boolean hasClashingNulls() {
    return index.kind() != Constraint.Index.Kind.PRIMARY_KEY
        && isUnique()
        && (index.has(Constraint.Index.Trait.NULLS_CLASH)
            || Language.of(index.dialect()).has(Language.Trait.KEYS_TAKE_NULL_AS_A_VALUE));
  }

  /** Its CREATE INDEX. */
  String definition(boolean pretty) {
    RelationEntry table = relation.table();
    List<Integer> options = options();
    return "CREATE %sINDEX %s ON %s%s USING %s (%s)%s%s%s"
        .formatted(
            isUnique() ? "UNIQUE " : "",
            Quoting.identifier(index.name()),
            table.kind() == 'p' ? "ONLY " : "",
            pretty ? table.shortName() : table.space().qualify(table.name()),
            method(),
            IntStream.range(0, options.size())
                .mapToObj(i -> part(i) + (options.get(i) == 0 ? "" : " DESC"))
                .collect(Collectors.joining(", ")),
            included(),
            nullsClash(),
            predicate() instanceof String condition
                ? " WHERE " + ExpressionTexts.shown(condition, pretty)
                : "");
  }
}
