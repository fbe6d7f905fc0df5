package io.tarn.analysis.postgres.catalog;

import io.tarn.analysis.ddl.Placement;
import io.tarn.analysis.ddl.StoredExpressions;
import io.tarn.ir.schema.Constraint;
import io.tarn.ir.schema.Facet;
import io.tarn.ir.schema.Namespace;
import io.tarn.ir.schema.Table;
import io.tarn.ir.schema.TableColumn;
import io.tarn.ir.schema.TypeShape;
import io.tarn.ir.schema.UserType;
import io.tarn.ir.text.TypeIdentity;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A row of pg_constraint: a key, a foreign key or a check of a table, or a check of a domain.
 *
 * @param table for a domain, an entry of its own with the oid 0
 */
record ConstraintEntry(RelationEntry table, Constraint constraint) {
  static Stream<ConstraintEntry> of(RelationEntry table) {
    return table
        .constraints(Constraint.class)
        .filter(each -> !(each instanceof Constraint.Default) && Placement.isObject(each))
        .map(each -> new ConstraintEntry(table, each));
  }

  static Stream<ConstraintEntry> ofDomains(Survey survey) {
    return survey
        .objects(Namespace.TYPE)
        .flatMap(object -> {
          List<TypeShape.Check> checks =
              ((UserType) object).shape() instanceof TypeShape.Domain domain
                  ? domain.checks()
                  : List.of();
          RelationEntry owner =
              new RelationEntry(
                  survey, 0, survey.spaceOf(object), object.name(), 'd', object, null);
          return IntStream.range(0, checks.size())
              .mapToObj(i ->
                  new ConstraintEntry(
                      owner,
                      new Constraint.Check(
                          i, checks.get(i).name(), checks.get(i).condition(), true)));
        });
  }

  static Optional<ConstraintEntry> withOid(Survey survey, long oid) {
    if (oid >= TypeEntry.FIRST_MEMBER_OID) {
      return ofDomains(survey).filter(each -> each.oid() == oid).findFirst();
    }
    return survey
        .tableWith(oid)
        .flatMap(table -> of(table).filter(each -> each.oid() == oid).findFirst());
  }

  long oid() {
    return domain() == 0
        ? TypeIdentity.oidOfObject(constraint.id())
        : TypeEntry.memberOid(domain(), constraint.id());
  }

  /** The oid of its domain, or 0. */
  long domain() {
    return table.object() instanceof UserType type ? TypeEntry.oidOf(type.id()) : 0;
  }

  String name() {
    return constraint.name();
  }

  /** Its contype. */
  char kind() {
    return switch (constraint) {
      case Constraint.Index index -> index.kind() == Constraint.Index.Kind.PRIMARY_KEY ? 'p' : 'u';
      case Constraint.ForeignKey _ -> 'f';
      case Constraint.Check _, Constraint.Default _ -> 'c';
    };
  }

  Optional<Constraint.ForeignKey> foreignKey() {
    return constraint instanceof Constraint.ForeignKey key ? Optional.of(key) : Optional.empty();
  }

  Optional<RelationEntry> parent() {
    return foreignKey().flatMap(key -> table.other(key.parent()));
  }

  /** The index that it is, or that of the key to which it refers. */
  Optional<Constraint.Index> index() {
    if (constraint instanceof Constraint.ForeignKey key) {
      return parent().stream()
          .flatMap(parent -> parent.constraints(Constraint.Index.class))
          .filter(index ->
              index.kind() != Constraint.Index.Kind.PLAIN
                  && Set.copyOf(index.columns()).equals(Set.copyOf(key.parentColumns())))
          .findFirst();
    }
    return constraint instanceof Constraint.Index index ? Optional.of(index) : Optional.empty();
  }

  Table owner() {
    return Objects.requireNonNull(table.asTable());
  }

  /** The ids of the columns that it constrains. */
  List<Integer> columns() {
    return switch (constraint) {
      case Constraint.Index index -> index.columns();
      case Constraint.ForeignKey key -> key.columns();
      case Constraint.Default fallback -> List.of(fallback.column());
      case Constraint.Check check ->
          StoredExpressions.columnsIn(owner(), check.condition()).stream()
              .map(TableColumn::id)
              .toList();
    };
  }

  Optional<Facet.Deferrable> deferral() {
    return domain() != 0
        ? Optional.empty()
        : owner().facets(Facet.Deferrable.class).stream()
            .filter(each -> each.constraint() == constraint.id())
            .findFirst();
  }

  boolean isDeferred() {
    return deferral().filter(Facet.Deferrable::initiallyDeferred).isPresent();
  }

  boolean isValidated() {
    return !(constraint instanceof Constraint.Check check && check.untrusted())
        && foreignKey().filter(Constraint.ForeignKey::untrusted).isEmpty();
  }

  @Nullable String condition() {
    return constraint instanceof Constraint.Check check
        ? ExpressionTexts.enclosed(check.condition())
        : null;
  }

  String definition(boolean pretty) {
    String rule =
        switch (constraint) {
          case Constraint.Index index -> {
            IndexEntry entry = new IndexEntry(table.entryOf(index), index);
            yield (kind() == 'p' ? "PRIMARY KEY" : "UNIQUE" + entry.nullsClash())
                + " ("
                + table.namesOf(columns())
                + ")"
                + entry.included();
          }
          case Constraint.ForeignKey key ->
              "FOREIGN KEY (%s) REFERENCES %s%s%s"
                  .formatted(
                      table.namesOf(key.columns()),
                      parent()
                          .map(parent ->
                              parent.shortName() + "(" + parent.namesOf(key.parentColumns()) + ")")
                          .orElse(""),
                      action(" ON UPDATE ", key.onUpdate()),
                      action(" ON DELETE ", key.onDelete()));
          default ->
              "CHECK (" + ExpressionTexts.shown(Objects.requireNonNull(condition()), pretty) + ")";
        };
    return rule
        + (deferral().isPresent() ? " DEFERRABLE" : "")
        + (isDeferred() ? " INITIALLY DEFERRED" : "")
        + (isValidated() ? "" : " NOT VALID");
  }

  private static String action(String event, Constraint.ForeignKey.Action action) {
    return action == Constraint.ForeignKey.Action.NO_ACTION ? "" : event + words(action);
  }

  static String words(Constraint.ForeignKey.Action action) {
    return action.name().replace('_', ' ');
  }
}
