package io.tarn.analysis.postgres.catalog;

import io.tarn.analysis.ddl.Notes;
import io.tarn.analysis.dictionary.ObjectColumns;
import io.tarn.analysis.postgres.Quoting;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Code;
import io.tarn.ir.schema.Constraint;
import io.tarn.ir.schema.Counter;
import io.tarn.ir.schema.ExternalTable;
import io.tarn.ir.schema.Facet;
import io.tarn.ir.schema.Sequence;
import io.tarn.ir.schema.Table;
import io.tarn.ir.schema.TableColumn;
import io.tarn.ir.schema.Trigger;
import io.tarn.ir.schema.UserType;
import io.tarn.ir.schema.View;
import io.tarn.ir.session.TableFacts;
import io.tarn.ir.text.TypeIdentity;
import io.tarn.ir.type.ObjectName;
import io.tarn.ir.type.Type;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A row of pg_class.
 *
 * @param kind its relkind
 * @param object for an index its table; null for a system relation
 */
public record RelationEntry(
    Survey survey,
    long oid,
    Space space,
    String name,
    char kind,
    @Nullable CatalogObject object,
    Constraint.@Nullable Index index) {
  /** A row of pg_attribute. */
  public record Attribute(RelationEntry relation, int number, TableColumn column) {
    Optional<Constraint.Default> fallback() {
      return relation
          .constraints(Constraint.Default.class)
          .filter(each -> each.column() == column.id())
          .findFirst();
    }

    /**
     * What pg_attrdef has: its default, unless it is an identity column, or else the expression
     * that it always holds.
     */
    @Nullable String expression() {
      if (column.computed() instanceof Code code) {
        return ExpressionTexts.enclosed(code);
      }
      return identity().isEmpty()
          ? fallback()
              .map(each -> ExpressionTexts.fallback(relation.survey, each.value(), column.type()))
              .orElse(null)
          : null;
    }

    /**
     * Its attidentity. T-SQL's IDENTITY takes no values from INSERT, as GENERATED ALWAYS does not.
     */
    String identity() {
      if (column.identity() != null) {
        return "a";
      }
      return ownedSequence()
          .map(owned -> owned.role() == Facet.OwnedSequence.Role.IDENTITY_ALWAYS ? "a" : "d")
          .orElse("");
    }

    @Nullable Counter counter() {
      return ownedSequence()
          .map(owned ->
              relation.survey.catalog().byId(owned.sequence()) instanceof Sequence sequence
                  ? sequence.counter()
                  : null)
          .orElse(column.identity());
    }

    private Optional<Facet.OwnedSequence> ownedSequence() {
      return relation.asTable() instanceof Table table
          ? table.identityOf(column)
          : Optional.empty();
    }

    long typeOid() {
      return TypeEntry.oidOf(column.type(), column.aliasType());
    }

    @Nullable String comment() {
      int key = relation.object instanceof View ? number : column.id();
      return relation.index == null
          ? Survey.note(relation.object, Notes.ofColumn(key, Notes.COMMENT))
          : null;
    }
  }

  static Optional<RelationEntry> of(Survey survey, CatalogObject object) {
    char kind =
        switch (object) {
          case Table table ->
              table.isPartitioned()
                  ? 'p'
                  : table.facet(Facet.Materialized.class) == null ? 'r' : 'm';
          case View _ -> 'v';
          case Sequence _ -> 'S';
          case ExternalTable _ -> 'f';
          case UserType type when TypeEntry.kindOf(type) == 'c' -> 'c';
          default -> 0;
        };
    return kind == 0
        ? Optional.empty()
        : Optional.of(
            new RelationEntry(
                survey,
                TypeIdentity.oidOfObject(object.id()),
                survey.spaceOf(object),
                object.name(),
                kind,
                object,
                null));
  }

  static RelationEntry of(Survey survey, CatalogViews.Listed listed) {
    return new RelationEntry(
        survey,
        listed.oid(),
        listed.space(),
        listed.name(),
        listed.oid() < CatalogViews.FIRST_VIEW_OID ? 'r' : 'v',
        null,
        null);
  }

  /** The oid before it is that of the constraint, if it is one. */
  static long oidOf(Constraint.Index index) {
    return TypeIdentity.oidOfObject(index.id()) + 1;
  }

  public boolean isOneOf(String kinds) {
    return kinds.indexOf(kind) >= 0;
  }

  /** Null for an index, and for whatever is no table. */
  public @Nullable Table asTable() {
    return index == null && object instanceof Table table ? table : null;
  }

  public <T extends Facet> @Nullable T facet(Class<T> sort) {
    return asTable() instanceof Table table ? table.facet(sort) : null;
  }

  Stream<Facet.OwnedSequence> sequences() {
    return asTable() instanceof Table table
        ? table.facets(Facet.OwnedSequence.class).stream()
        : Stream.empty();
  }

  <T extends Constraint> Stream<T> constraints(Class<T> sort) {
    return asTable() instanceof Table table ? table.constraints(sort).stream() : Stream.empty();
  }

  Stream<RelationEntry> indexes() {
    return constraints(Constraint.Index.class)
        .filter(each -> !each.has(Constraint.Index.Trait.STATISTICS))
        .map(this::entryOf);
  }

  RelationEntry entryOf(Constraint.Index own) {
    return new RelationEntry(
        survey, oidOf(own), space, own.name(), kind == 'p' ? 'I' : 'i', object, own);
  }

  /** The table of an index. */
  RelationEntry table() {
    return of(survey, Objects.requireNonNull(object)).orElseThrow();
  }

  Optional<RelationEntry> other(long id) {
    return survey.unrestricted().relation(TypeIdentity.oidOfObject(id));
  }

  Stream<Trigger> triggers() {
    return object == null || index != null
        ? Stream.empty()
        : survey.catalog().dependents(object.id()).stream()
            .filter(Trigger.class::isInstance)
            .map(Trigger.class::cast);
  }

  public List<Table> partitions() {
    return asTable() instanceof Table table && table.isPartitioned()
        ? survey.catalog().partitions(table)
        : List.of();
  }

  boolean hasChildren() {
    return asTable() instanceof Table table && survey.catalog().descendants(table).count() > 1;
  }

  /** The table that it is a partition of. */
  public Optional<RelationEntry> parent() {
    return facet(Facet.PartitionOf.class) instanceof Facet.PartitionOf place
        ? other(place.parent())
        : Optional.empty();
  }

  public Stream<Attribute> attributes() {
    List<TableColumn> columns = columns();
    return IntStream.range(0, columns.size())
        .mapToObj(i -> new Attribute(this, i + 1, columns.get(i)));
  }

  private List<TableColumn> columns() {
    if (index != null) {
      return new IndexEntry(this, index).columns();
    }
    return switch (object) {
      case null ->
          Objects.requireNonNull(CatalogViews.withOid(oid)).view().get().columns().stream()
              .map(column -> TableColumn.plain(0, column.name(), column.type(), ""))
              .toList();
      case Table table -> table.columns();
      case UserType type when TypeEntry.resolve(survey, type) instanceof Type.Row row ->
          row.fields().stream()
              .map(field -> TableColumn.plain(0, field.name(), field.type(), ""))
              .toList();
      case View _ ->
          ObjectColumns.of(survey.session(), object).stream()
              .map(column -> TableColumn.plain(column.id(), column.name(), column.type(), ""))
              .toList();
      default -> ObjectColumns.of(survey.session(), object);
    };
  }

  /** The attnum of a table's column, by its id. Dropped columns leave no gaps. */
  public int numberOf(int column) {
    Table table = (Table) Objects.requireNonNull(object);
    return table.columns().indexOf(table.column(column)) + 1;
  }

  /** The names of a table's columns as a list in SQL, by their ids. */
  String namesOf(List<Integer> columns) {
    Table table = (Table) Objects.requireNonNull(object);
    return columns.stream()
        .map(id -> Quoting.identifier(table.column(id).name()))
        .collect(Collectors.joining(", "));
  }

  /** Whether its name alone finds it. */
  boolean isVisible() {
    if (index != null) {
      return space.isTemporary() || survey.searchPath().contains(space);
    }
    return survey.relation(Survey.name(name)).filter(found -> found.oid == oid).isPresent();
  }

  /** Its name in SQL, with the schema only if that is needed. */
  public String shortName() {
    return isVisible() ? Quoting.identifier(name) : space.qualify(name);
  }

  ObjectName asValue() {
    return new ObjectName(oid, shortName());
  }

  @Nullable String comment() {
    return Survey.note(
        object,
        index == null ? Notes.COMMENT : Notes.ofConstraint(index.id(), "index " + Notes.COMMENT));
  }

  long rows() {
    return survey.filesOf(asTable()).stream().mapToLong(TableFacts.DataFile::rows).sum();
  }

  long bytes() {
    return survey.bytesOf(asTable());
  }
}
