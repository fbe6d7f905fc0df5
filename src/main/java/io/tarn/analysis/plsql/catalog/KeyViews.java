package io.tarn.analysis.plsql.catalog;

import io.tarn.analysis.ddl.Notes;
import io.tarn.ir.schema.Constraint;
import io.tarn.ir.schema.Table;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The dictionary's views of constraints and indexes. */
final class KeyViews {
  private record Rule(Owned owner, Table table, Constraint constraint) {
    String name() {
      return Owned.shown(constraint.name());
    }

    List<Integer> columns() {
      return switch (constraint) {
        case Constraint.Index index -> index.columns();
        case Constraint.ForeignKey key -> key.columns();
        case Constraint.Check _, Constraint.Default _ -> List.of();
      };
    }

    /** Null for what is not a constraint to Oracle. */
    @Nullable String type() {
      return switch (constraint) {
        case Constraint.Index index ->
            index.kind() == Constraint.Index.Kind.PRIMARY_KEY
                ? "P"
                : index.kind() == Constraint.Index.Kind.UNIQUE_CONSTRAINT ? "U" : null;
        case Constraint.ForeignKey _ -> "R";
        case Constraint.Check _ -> "C";
        case Constraint.Default _ -> null;
      };
    }

    boolean isEnabled() {
      return switch (constraint) {
        case Constraint.Index index -> index.enforces();
        case Constraint.ForeignKey key -> key.enabled();
        case Constraint.Check check -> check.enabled();
        case Constraint.Default _ -> true;
      };
    }

    /** The key that a foreign key refers to. */
    Optional<Rule> parent() {
      return constraint instanceof Constraint.ForeignKey key
              && owner.session().catalog().byId(key.parent()) instanceof Table parent
          ? indexesOf(Owned.of(owner.session(), parent))
              .filter(each -> Set.copyOf(each.columns()).equals(Set.copyOf(key.parentColumns())))
              .findFirst()
          : Optional.empty();
    }
  }

  private record Part(Rule rule, int place) {
    int id() {
      return rule.columns().get(place);
    }

    String column() {
      return Owned.shown(rule.table.column(id()).name());
    }
  }

  private KeyViews() {}

  private static Stream<Rule> rulesOf(Owned owner) {
    return owner
        .as(Table.class)
        .flatMap(table ->
            table.constraints().stream().map(constraint -> new Rule(owner, table, constraint)));
  }

  private static Stream<Rule> constraintsOf(Owned owner) {
    return rulesOf(owner).filter(rule -> rule.type() != null);
  }

  private static Stream<Rule> indexesOf(Owned owner) {
    return rulesOf(owner)
        .filter(rule ->
            rule.constraint instanceof Constraint.Index index
                && !index.has(Constraint.Index.Trait.STATISTICS));
  }

  static Stream<String> indexNames(Owned owner) {
    return indexesOf(owner).map(Rule::name);
  }

  private static Stream<Part> parts(Rule rule) {
    return IntStream.range(0, rule.columns().size()).mapToObj(place -> new Part(rule, place));
  }

  /** Even the USER_ view has an owner. */
  static DictionaryView<?> constraints() {
    return new DictionaryView<>(KeyViews::constraintsOf)
        .owner("owner", true)
        .text("constraint_name", Rule::name)
        .text("constraint_type", Rule::type)
        .name("table_name")
        .text("search_condition", KeyViews::condition)
        .text("search_condition_vc", KeyViews::condition)
        .text("r_owner", rule -> rule.parent().map(parent -> parent.owner.owner()).orElse(null))
        .text("r_constraint_name", rule -> rule.parent().map(Rule::name).orElse(null))
        .text(
            "delete_rule",
            rule ->
                rule.constraint instanceof Constraint.ForeignKey key
                    ? key.onDelete().name().replace('_', ' ')
                    : null)
        .flag("status", "ENABLED/DISABLED", Rule::isEnabled)
        .flag(
            "deferrable",
            "DEFERRABLE/NOT DEFERRABLE",
            rule -> rule.table.deferralOf(rule.constraint) != null)
        .flag(
            "generated",
            "GENERATED NAME/USER NAME",
            rule -> rule.name().startsWith("SYS_C") || Notes.isSystemNamed(rule.constraint))
        .text(
            "index_name", rule -> rule.constraint instanceof Constraint.Index ? rule.name() : null);
  }

  private static @Nullable String condition(Rule rule) {
    return rule.constraint instanceof Constraint.Check check
        ? rule.owner.text(check.condition())
        : null;
  }

  static DictionaryView<?> constraintColumns() {
    return new DictionaryView<>(owner -> constraintsOf(owner).flatMap(KeyViews::parts))
        .owner("owner", true)
        .text("constraint_name", part -> part.rule.name())
        .name("table_name")
        .text("column_name", Part::column)
        .number("position", part -> part.place + 1);
  }

  static DictionaryView<?> indexes(boolean withOwner) {
    return new DictionaryView<>(KeyViews::indexesOf)
        .owner("owner", withOwner)
        .text("index_name", Rule::name)
        .flag("index_type", "FUNCTION-BASED NORMAL/NORMAL", rule -> rule.columns().isEmpty())
        .ofOwner("table_owner", Owned::owner)
        .name("table_name")
        .flag(
            "uniqueness",
            "NONUNIQUE/UNIQUE",
            rule -> index(rule).kind() == Constraint.Index.Kind.PLAIN)
        .flag("status", "UNUSABLE/VALID", rule -> index(rule).has(Constraint.Index.Trait.DISABLED))
        .text("partitioned", _ -> "NO");
  }

  static DictionaryView<?> indexColumns(boolean withOwner) {
    return new DictionaryView<>(owner -> indexesOf(owner).flatMap(KeyViews::parts))
        .owner("index_owner", withOwner)
        .text("index_name", part -> part.rule.name())
        .owner("table_owner", withOwner)
        .name("table_name")
        .text("column_name", Part::column)
        .number("column_position", part -> part.place + 1)
        .flag(
            "descend",
            "DESC/ASC",
            part -> index(part.rule).layout().descending().contains(part.id()));
  }

  private static Constraint.Index index(Rule rule) {
    return (Constraint.Index) rule.constraint;
  }
}
