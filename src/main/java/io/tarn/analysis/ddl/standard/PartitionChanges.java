package io.tarn.analysis.ddl.standard;

import io.tarn.analysis.Context;
import io.tarn.analysis.ddl.Defining;
import io.tarn.analysis.ddl.ExistingRows;
import io.tarn.analysis.ddl.ForeignKeyDefinitions;
import io.tarn.analysis.ddl.Moves;
import io.tarn.analysis.ddl.Notes;
import io.tarn.analysis.dml.BoundOrder;
import io.tarn.analysis.dml.Changes;
import io.tarn.analysis.dml.PartitionKeys;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.RelationError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.program.Command;
import io.tarn.ir.schema.ExternalTable;
import io.tarn.ir.schema.Facet;
import io.tarn.ir.schema.PartitionBound;
import io.tarn.ir.schema.Table;
import io.tarn.syntax.tree.Alteration;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.Partitioning;
import io.tarn.syntax.tree.StoredExpression;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Binds the actions of ALTER TABLE on partitions. Only SPLIT rewrites files. */
final class PartitionChanges {
  private final Context context;
  private final Table parent;
  private final Partitions partitions;
  private final ClassicPartitions classic;
  private final Relations relations;

  private PartitionChanges(Context context, Table parent) {
    this.context = context;
    this.parent = parent;
    this.partitions = new Partitions(context, parent);
    this.classic = new ClassicPartitions(context, parent);
    this.relations = new Relations(context);
  }

  static Command bind(Context context, Table parent, Alteration.OfPartitions action) {
    List<Command> steps =
        new ArrayList<>(List.of(new PartitionChanges(context, parent).apply(action)));
    if (action instanceof Alteration.Detach || action instanceof Alteration.Exchange) {
      // The rows that leave may be those that others refer to.
      for (ForeignKeyDefinitions.Referrer referrer :
          ForeignKeyDefinitions.referrersOfRows(Defining.catalog(context), parent)) {
        steps.add(
            PostgresDefinitions.later(
                context,
                referrer.table(),
                (later, now) ->
                    Defining.together(ExistingRows.checks(later, now, List.of(referrer.key())))));
      }
    }
    return Defining.together(steps);
  }

  private Command apply(Alteration.OfPartitions action) {
    return switch (action) {
      case Alteration.Attach(Name name, var bound) ->
          partitions.attach(
              relations.table(name),
              new Facet.PartitionOf(
                  parent.id(), partitions.bounds().declared(bound, name.last()), null, null));
      case Alteration.Detach(Name name) -> partitions.detach(relations.table(name));
      case Alteration.Within(var selector, Alteration inner) ->
          new TableChanges(context, require(selector), false).apply(inner);
      case Alteration.AddPartition(var entry) -> {
        requireFreeLabel(entry.label());
        yield classic.add(entry);
      }
      case Alteration.DropPartition drop -> drop(drop);
      case Alteration.TruncatePartition(var selector) ->
          Upkeep.truncate(context, List.of(require(selector)), List.of(), false, false);
      case Alteration.RenamePartition(var selector, String label) ->
          rename(require(selector), label);
      case Alteration.Exchange(var selector, Name name) -> {
        if (relations.require(name) instanceof ExternalTable) {
          throw GeneralError.UNSUPPORTED.error("an external table as a partition");
        }
        yield exchange(require(selector), relations.table(name));
      }
      case Alteration.Split split -> split(require(split.partition()), split);
      case Alteration.SetTemplate(String template) -> setTemplate(template);
    };
  }

  private static Facet.PartitionOf placeOf(Table partition) {
    return Objects.requireNonNull(partition.facet(Facet.PartitionOf.class));
  }

  private Optional<Table> find(Partitioning.Selector selector) {
    List<Table> all = partitions.all();
    return switch (selector) {
      case Partitioning.TheDefault _ -> partitions.rest();
      case Partitioning.ByLabel(String label) ->
          all.stream().filter(each -> label.equals(placeOf(each).label())).findFirst();
      case Partitioning.ByRank(int rank) ->
          rank == 0
              ? Optional.empty()
              : all.stream()
                  .filter(each -> placeOf(each).bound() instanceof PartitionBound.Span)
                  .skip(rank - 1L)
                  .findFirst();
      case Partitioning.ByKey(var written) -> {
        List<PartitionBound.Datum> key = partitions.bounds().key(written);
        yield all.stream()
            .filter(each -> partitions.bounds().order().holds(placeOf(each).bound(), key))
            .findFirst();
      }
    };
  }

  private Table require(Partitioning.Selector selector) {
    return find(selector).orElseThrow(() -> missing(selector));
  }

  private SqlException missing(Partitioning.Selector selector) {
    String which =
        switch (selector) {
          case Partitioning.TheDefault _ -> "DEFAULT partition";
          case Partitioning.ByLabel(String label) -> "partition \"" + label + "\"";
          case Partitioning.ByRank(int rank) -> "partition for rank " + rank;
          case Partitioning.ByKey(var key) ->
              partitions.bounds().key(key).stream()
                  .map(PartitionBound.Datum::text)
                  .collect(Collectors.joining(", ", "partition for value (", ")"));
        };
    return RelationError.UNDEFINED_OBJECT.error(
        which + " of relation \"" + parent.name() + "\" does not exist");
  }

  private void requireFreeLabel(@Nullable String label) {
    if (label != null && find(new Partitioning.ByLabel(label)).isPresent()) {
      throw RelationError.MEMBER_TAKEN.error(
          "partition \"" + label + "\" of relation \"" + parent.name() + "\"");
    }
  }

  private Command drop(Alteration.DropPartition statement) {
    if (!(find(statement.partition()).orElse(null) instanceof Table partition)) {
      return PostgresDefinitions.skipOrFail(statement.ifExists(), missing(statement.partition()));
    }
    if (partitions.all().size() == 1) {
      throw RelationError.STILL_NEEDED
          .error("partition \"" + partition.name() + "\"", "it is the only one")
          .withHint("Use DROP TABLE to remove the table with its last partition.");
    }
    Removal removal = new Removal(context);
    removal.add(partition);
    return removal.command(statement.cascade());
  }

  private Command rename(Table partition, String label) {
    requireFreeLabel(label);
    Facet.PartitionOf old = placeOf(partition);
    return Defining.together(
        List.of(
            TableChanges.editing(
                context,
                partition,
                draft -> {
                  draft.remove(old);
                  draft.add(new Facet.PartitionOf(old.parent(), old.bound(), label, old.every()));
                  draft.note(Notes.PARTITION_SUFFIX, label);
                }),
            PostgresDefinitions.later(
                context,
                partition,
                (later, now) ->
                    ObjectChanges.rename(later, now, classic.nameFor(parent.name(), label)))));
  }

  /**
   * The two tables swap their names and places. Rows are always checked, since changes find them by
   * their keys.
   */
  private Command exchange(Table partition, Table table) {
    if (partition.isPartitioned() || table.isPartitioned()) {
      throw RelationError.WRONG_OBJECT_TYPE.error(
          "cannot EXCHANGE PARTITION for relation \""
              + parent.name()
              + "\" -- partition has children");
    }
    if (table.kind() != partition.kind()) {
      throw GeneralError.UNSUPPORTED.error("exchanging a temporary table with a stored one");
    }
    String parked = Relations.fitted(partition.name(), "_" + classic.unusedSuffix());
    return Defining.together(
        List.of(
            partitions.detach(partition),
            moving(partition, partition.parent(), parked, null),
            moving(
                table,
                partition.parent(),
                partition.name(),
                partition.identity().properties().get(Notes.PARTITION_SUFFIX)),
            moving(partition, table.parent(), table.name(), null),
            PostgresDefinitions.later(
                context,
                table,
                (later, now) ->
                    new Partitions(
                            later, Objects.requireNonNull(Partitions.parentOf(later, partition)))
                        .attach(now, placeOf(partition)))));
  }

  private Command moving(Table table, long schema, String name, @Nullable String suffix) {
    return PostgresDefinitions.later(
        context,
        table,
        (later, now) ->
            Moves.move(
                later,
                Moves.withIdentity(now, Notes.with(now.identity(), Notes.PARTITION_SUFFIX, suffix)),
                schema,
                name));
  }

  /**
   * The old table is set aside, its rows go through the parent into two new ones, and it is
   * dropped.
   */
  private Command split(Table partition, Alteration.Split statement) {
    if (partition.isPartitioned()) {
      throw RelationError.WRONG_OBJECT_TYPE
          .error("cannot split partition with child partitions")
          .withHint("Try splitting the child partitions.");
    }
    Facet.PartitionOf old = placeOf(partition);
    List<PartitionBound> halves = halves(old.bound(), statement.cut());
    List<@Nullable String> labels = labels(partition, statement.into());
    boolean ofDefault = old.bound() instanceof PartitionBound.Rest;
    if (ofDefault) {
      partitions
          .all()
          .forEach(other ->
              partitions.requireApart(
                  other.equals(partition)
                      ? new PartitionBound.Listed(List.of())
                      : halves.getFirst(),
                  Objects.toString(labels.getFirst(), ""),
                  other));
    }
    List<ClassicPartitions.Planned> planned = new ArrayList<>();
    for (int i = 0; i < 2; i++) {
      String label = labels.get(i);
      planned.add(
          new ClassicPartitions.Planned(
              label == null ? classic.unusedSuffix() : label,
              new Facet.PartitionOf(parent.id(), halves.get(i), label, null),
              Notes.storageParameters(partition.identity()),
              List.of()));
    }
    return Defining.together(
        List.of(
            partitions.detach(partition),
            moving(
                partition,
                partition.parent(),
                Relations.fitted(partition.name(), "_" + classic.unusedSuffix()),
                null),
            PostgresDefinitions.later(
                context, parent, (later, now) -> new ClassicPartitions(later, now).make(planned)),
            PostgresDefinitions.later(
                context,
                parent,
                (later, now) -> {
                  Plan.Scan rows = Plan.Scan.of(partition);
                  return Changes.move(
                      later,
                      now,
                      Plan.select(rows, PartitionKeys.asRowOf(now, partition, rows.values())));
                }),
            PostgresDefinitions.later(
                context,
                partition,
                (later, now) -> {
                  Removal removal = new Removal(later);
                  removal.add(now);
                  return removal.command(false);
                })));
  }

  /**
   * The labels of the part that is cut off, and of the part that remains. A default one keeps its
   * own.
   */
  private List<@Nullable String> labels(Table partition, List<Partitioning.Selector> into) {
    boolean ofDefault = placeOf(partition).bound() instanceof PartitionBound.Rest;
    List<@Nullable String> labels = new ArrayList<>();
    for (Partitioning.Selector half : into) {
      boolean isOwn = find(half).filter(partition::equals).isPresent();
      if (!isOwn && half instanceof Partitioning.ByLabel(String label)) {
        requireFreeLabel(label);
        labels.add(label);
      } else if (!isOwn) {
        throw RelationError.INVALID_TABLE_DEFINITION.error(
            "a partition after INTO must be new, or the one that is split");
      } else if (!ofDefault) {
        labels.add(placeOf(partition).label());
      }
    }
    if (into.isEmpty()) {
      labels.addAll(Collections.nCopies(ofDefault ? 1 : 2, null));
    }
    if (ofDefault) {
      labels.add(placeOf(partition).label());
    }
    if (labels.size() != 2) {
      throw RelationError.INVALID_TABLE_DEFINITION.error(
          ofDefault
              ? "default partition name missing from INTO clause"
              : "INTO must name two partitions");
    }
    return labels;
  }

  private List<PartitionBound> halves(PartitionBound whole, Partitioning.Bound cut) {
    BoundOrder order = partitions.bounds().order();
    if (whole instanceof PartitionBound.Rest) {
      return List.of(partitions.bounds().declared(cut, ""), whole);
    }
    if (whole instanceof PartitionBound.Span span
        && cut instanceof Partitioning.Listed(var written)) {
      List<PartitionBound.Datum> at = partitions.bounds().key(written);
      if (order.holds(span, at) && order.compareKeys(at, span.from()) > 0) {
        return List.of(
            new PartitionBound.Span(span.from(), span.includesFrom(), at, false),
            new PartitionBound.Span(at, true, span.to(), span.includesTo()));
      }
    } else if (whole instanceof PartitionBound.Listed(var keys)
        && partitions.bounds().declared(cut, "") instanceof PartitionBound.Listed moved) {
      List<List<PartitionBound.Datum>> kept =
          keys.stream().filter(key -> !order.holds(moved, key)).toList();
      if (!kept.isEmpty() && kept.size() + moved.keys().size() == keys.size()) {
        return List.of(new PartitionBound.Listed(kept), moved);
      }
    }
    throw RelationError.INVALID_OBJECT_DEFINITION.error(
        "AT clause parameter is not a member of the target partition specification");
  }

  private Command setTemplate(String template) {
    if (!(classic.levelBelow() instanceof Partitioning below)) {
      throw RelationError.INVALID_TABLE_DEFINITION.error(
          "relation \"" + parent.name() + "\" does not have a level of subpartitions");
    }
    String keys =
        below.keys().stream()
            .map(StoredExpression::text)
            .collect(Collectors.joining(", ", " (", ")"));
    String text =
        "SUBPARTITION BY "
            + below.strategy()
            + keys
            + " SUBPARTITION TEMPLATE "
            + template
            + " "
            + Objects.toString(below.belowText(), "");
    Facet.Partitioned old = Objects.requireNonNull(parent.facet(Facet.Partitioned.class));
    return TableChanges.editing(
        context,
        parent,
        draft -> {
          draft.remove(old);
          draft.add(new Facet.Partitioned(old.strategy(), old.keys(), text));
        });
  }
}
