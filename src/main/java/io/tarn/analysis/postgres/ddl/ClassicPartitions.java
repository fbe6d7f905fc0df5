package io.tarn.analysis.postgres.ddl;

import io.tarn.analysis.Context;
import io.tarn.analysis.ddl.Defining;
import io.tarn.analysis.ddl.Notes;
import io.tarn.analysis.ddl.TableDraft;
import io.tarn.analysis.dml.BoundOrder;
import io.tarn.analysis.dml.PartitionKeys;
import io.tarn.analysis.query.ExpressionBinder;
import io.tarn.ir.error.RelationError;
import io.tarn.ir.error.Source;
import io.tarn.ir.program.Command;
import io.tarn.ir.schema.Facet;
import io.tarn.ir.schema.PartitionBound;
import io.tarn.ir.schema.Table;
import io.tarn.syntax.Parser;
import io.tarn.syntax.tree.Option;
import io.tarn.syntax.tree.Partitioning;
import io.tarn.syntax.tree.StoredExpression;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The partitions that Greenplum's syntax lists, whose tables are named after their parent. */
final class ClassicPartitions {
  private static final int MOST_PARTITIONS = 32_767;

  private final Context context;
  private final Table parent;
  private final Partitions partitions;
  private final Relations relations;

  /** A partition that is about to be made. */
  record Planned(
      String suffix,
      Facet.PartitionOf place,
      List<Option> options,
      List<Partitioning.Entry> subpartitions) {}

  ClassicPartitions(Context context, Table parent) {
    this.context = context;
    this.parent = parent;
    this.partitions = new Partitions(context, parent);
    this.relations = new Relations(context);
  }

  /**
   * Makes the partitions of a table that has none. They are numbered with the default as the first.
   */
  Command create(List<Partitioning.Entry> entries) {
    List<Planned> planned = new ArrayList<>();
    int first =
        entries.stream().anyMatch(entry -> entry.bound() instanceof Partitioning.Rest) ? 2 : 1;
    for (int i = 0; i < entries.size(); i++) {
      long bounded =
          planned.stream()
              .filter(each -> !(each.place().bound() instanceof PartitionBound.Rest))
              .count();
      planned.addAll(plan(closed(entries, i), number -> Long.toString(first + bounded + number)));
    }
    return make(planned);
  }

  /** Adds partitions beside those that there are. One with no name gets a number that is free. */
  Command add(Partitioning.Entry entry) {
    List<Planned> planned = plan(entry, _ -> unusedSuffix());
    if (entry.bound() instanceof Partitioning.Span span
        && (span.from().isEmpty() || span.to().isEmpty())) {
      planned = List.of(upToNeighbours(planned.getFirst(), span));
    }
    List<Command> steps = new ArrayList<>();
    planned.forEach(each ->
        steps.add(
            partitions.makeRoom(each.place().bound(), nameFor(parent.name(), each.suffix()))));
    steps.add(make(planned));
    return Defining.together(steps);
  }

  String unusedSuffix() {
    return "r" + context.uncached().newObjectId(false);
  }

  /** A limit that is left out is that of the partition beside it in the list. */
  private static Partitioning.Entry closed(List<Partitioning.Entry> entries, int index) {
    Partitioning.Entry entry = entries.get(index);
    if (!(entry.bound() instanceof Partitioning.Span span)) {
      return entry;
    }
    if (span.from().isEmpty()
        && index > 0
        && entries.get(index - 1).bound() instanceof Partitioning.Span before) {
      span =
          new Partitioning.Span(
              before.to(), !before.includesTo(), span.to(), span.includesTo(), span.every());
    }
    if (span.to().isEmpty()
        && index + 1 < entries.size()
        && entries.get(index + 1).bound() instanceof Partitioning.Span after) {
      span =
          new Partitioning.Span(
              span.from(), span.includesFrom(), after.from(), !after.includesFrom(), span.every());
    }
    return new Partitioning.Entry(
        entry.label(), span, entry.options(), entry.subpartitions(), entry.position());
  }

  private Planned upToNeighbours(Planned planned, Partitioning.Span written) {
    BoundOrder order = partitions.bounds().order();
    PartitionBound.Span span = (PartitionBound.Span) planned.place().bound();
    for (Table other : partitions.all()) {
      if (PartitionKeys.boundOf(other) instanceof PartitionBound.Span taken
          && order.overlap(span, taken)) {
        if (written.from().isEmpty() && order.compareKeys(taken.to(), span.to()) < 0) {
          span =
              new PartitionBound.Span(
                  taken.to(), !taken.includesTo(), span.to(), span.includesTo());
        } else if (written.to().isEmpty() && order.compareKeys(taken.from(), span.from()) > 0) {
          span =
              new PartitionBound.Span(
                  span.from(), span.includesFrom(), taken.from(), !taken.includesFrom());
        }
      }
    }
    return new Planned(
        planned.suffix(),
        new Facet.PartitionOf(parent.id(), span, planned.place().label(), null),
        planned.options(),
        planned.subpartitions());
  }

  /** With EVERY, an entry's label is numbered for each of its partitions. */
  private List<Planned> plan(Partitioning.Entry entry, IntFunction<String> unlabelled) {
    PartitionBound whole =
        ExpressionBinder.at(
            entry.position(),
            () -> partitions.bounds().declared(entry.bound(), Objects.toString(entry.label(), "")));
    StoredExpression every = entry.bound() instanceof Partitioning.Span span ? span.every() : null;
    List<? extends PartitionBound> bounds =
        every == null
            ? List.of(whole)
            : partitions
                .bounds()
                .steps((PartitionBound.Span) whole, every.expression(), MOST_PARTITIONS);
    String step = every == null ? null : partitions.bounds().stepText(every.expression());
    List<Planned> planned = new ArrayList<>();
    for (PartitionBound bound : bounds) {
      String label =
          entry.label() == null || bounds.size() == 1
              ? entry.label()
              : entry.label() + "_" + (planned.size() + 1);
      Facet.PartitionOf place = new Facet.PartitionOf(parent.id(), bound, label, step);
      planned.add(
          new Planned(
              label == null ? unlabelled.apply(planned.size()) : label,
              place,
              entry.options(),
              entry.subpartitions()));
    }
    return planned;
  }

  /** Creates partitions, which must not overlap each other, and then those below them. */
  Command make(List<Planned> planned) {
    List<Command> steps = new ArrayList<>();
    List<Table> made = new ArrayList<>();
    for (Planned each :
        planned.stream()
            .sorted(Comparator.comparing(one -> one.place().bound(), partitions.bounds().order()))
            .toList()) {
      Table table = table(each);
      // Spans are in order, so one can only overlap the one before it.
      boolean isSpan = each.place().bound() instanceof PartitionBound.Span;
      made.subList(isSpan ? Math.max(0, made.size() - 1) : 0, made.size())
          .forEach(other -> partitions.requireApart(each.place().bound(), table.name(), other));
      made.add(table);
      steps.add(
          new Command.Steps(
              List.of(
                  context.defer(later -> {
                    new Relations(later).ifTaken(table.parent(), table.name(), false);
                    return Command.Define.put(table);
                  }))));
      if (levelBelow() instanceof Partitioning below) {
        List<Partitioning.Entry> entries =
            each.subpartitions().isEmpty() ? below.partitions() : each.subpartitions();
        if (entries.isEmpty()) {
          throw RelationError.INVALID_TABLE_DEFINITION.error(
              "no partitions specified at depth " + (level() + 1));
        }
        steps.add(
            PostgresDefinitions.later(
                context, table, (later, now) -> new ClassicPartitions(later, now).create(entries)));
      }
    }
    return Defining.together(steps);
  }

  private Table table(Planned planned) {
    String name =
        Option.find(planned.options(), "tablename")
            .map(Option::text)
            .orElse(nameFor(parent.name(), planned.suffix()));
    TableDraft draft = NewTables.draft(context, relations.fresh(parent.parent(), name));
    partitions.inherit(draft, planned.place());
    draft.note(Notes.PARTITION_SUFFIX, planned.suffix());
    Notes.storageParameters(parent.identity())
        .forEach((parameter, value) -> NewTables.setParameter(draft, parameter, value));
    planned.options().stream()
        .filter(option -> !option.name().equals("tablename"))
        .forEach(option -> NewTables.setParameter(draft, option.name(), option.text()));
    if (levelBelow() instanceof Partitioning below) {
      Partitions.divide(draft, below);
    }
    return draft.table();
  }

  @Nullable Partitioning levelBelow() {
    String text = Objects.requireNonNull(parent.facet(Facet.Partitioned.class)).levelsBelow();
    return text == null ? null : Parser.subpartitioning(new Source(parent.name(), text));
  }

  private int level() {
    int level = 1;
    for (Table above = Partitions.parentOf(context, parent);
        above != null;
        above = Partitions.parentOf(context, above)) {
      level++;
    }
    return level;
  }

  String nameFor(String parentName, String suffix) {
    return Relations.fitted(parentName, "_" + level() + "_prt_" + suffix);
  }

  /** Renames the partitions that are named after their parent, which takes a new name. */
  Command follow(String parentName) {
    List<Command> steps = new ArrayList<>();
    for (Table child : partitions.all()) {
      if (child.identity().properties().get(Notes.PARTITION_SUFFIX) instanceof String suffix
          && !child.name().equals(nameFor(parentName, suffix))) {
        steps.add(
            PostgresDefinitions.later(
                context,
                child,
                (later, now) -> ObjectChanges.rename(later, now, nameFor(parentName, suffix))));
      }
    }
    return Defining.together(steps);
  }
}
