package io.tarn.analysis.ddl.standard;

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
import io.tarn.syntax.tree.Partitioning;
import io.tarn.syntax.tree.StoredExpression;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The partitions that Greenplum's syntax lists, whose tables are named after their parent. */
final class ClassicPartitions {
  private static final int MOST_PARTITIONS = 32_767;

  /** The parameter by which a dump names a partition's table. Its EVERY then cuts nothing. */
  private static final String OWN_NAME = "tablename";

  private final Context context;
  private final Table parent;
  private final Partitions partitions;
  private final Relations relations;

  /** A partition that is about to be made. */
  record Planned(
      String suffix,
      Facet.PartitionOf place,
      Map<String, String> parameters,
      List<Partitioning.Entry> subpartitions) {
    Planned within(PartitionBound bound) {
      return new Planned(
          suffix,
          new Facet.PartitionOf(place.parent(), bound, place.label(), place.every()),
          parameters,
          subpartitions);
    }
  }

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
    for (Partitioning.Entry entry : entries) {
      long bounded =
          planned.stream()
              .filter(each -> !(each.place().bound() instanceof PartitionBound.Rest))
              .count();
      planned.addAll(plan(entry, number -> Long.toString(first + bounded + number)));
    }
    return make(closed(planned, planned.stream().map(each -> each.place().bound()).toList()));
  }

  /** Adds partitions beside those that there are. One with no name gets a number that is free. */
  Command add(Partitioning.Entry entry) {
    List<Planned> planned =
        closed(
            plan(entry, _ -> unusedSuffix()),
            partitions.all().stream().map(PartitionKeys::boundOf).toList());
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

  /** A limit that is left out is that of the nearest partition on its side. */
  private List<Planned> closed(List<Planned> planned, List<PartitionBound> neighbours) {
    return planned.stream()
        .map(each ->
            each.place().bound() instanceof PartitionBound.Span span
                ? each.within(closed(span, neighbours))
                : each)
        .toList();
  }

  private PartitionBound.Span closed(PartitionBound.Span written, List<PartitionBound> neighbours) {
    boolean hasNoStart = written.from().contains(Bounds.LOWEST);
    boolean hasNoEnd = written.to().contains(Bounds.HIGHEST);
    BoundOrder order = partitions.bounds().order();
    PartitionBound.Span span = written;
    for (PartitionBound other : hasNoStart || hasNoEnd ? neighbours : List.<PartitionBound>of()) {
      if (other instanceof PartitionBound.Span taken && order.overlap(span, taken)) {
        if (hasNoStart && order.compareKeys(taken.to(), span.to()) < 0) {
          span =
              new PartitionBound.Span(
                  taken.to(), !taken.includesTo(), span.to(), span.includesTo());
        } else if (hasNoEnd && order.compareKeys(taken.from(), span.from()) > 0) {
          span =
              new PartitionBound.Span(
                  span.from(), span.includesFrom(), taken.from(), !taken.includesFrom());
        }
      }
    }
    return span;
  }

  /** With EVERY, an entry's label is numbered for each of its partitions. */
  private List<Planned> plan(Partitioning.Entry entry, IntFunction<String> unlabelled) {
    PartitionBound whole =
        ExpressionBinder.at(
            entry.position(),
            () -> partitions.bounds().declared(entry.bound(), Objects.toString(entry.label(), "")));
    StoredExpression every = entry.bound() instanceof Partitioning.Span span ? span.every() : null;
    Map<String, String> parameters = new LinkedHashMap<>();
    entry.options().forEach(option -> parameters.put(option.name(), option.text()));
    List<? extends PartitionBound> bounds =
        every == null || parameters.containsKey(OWN_NAME)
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
              parameters,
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
        planned.parameters().getOrDefault(OWN_NAME, nameFor(parent.name(), planned.suffix()));
    TableDraft draft = NewTables.draft(context, relations.fresh(parent.parent(), name));
    partitions.inherit(draft, planned.place());
    draft.note(Notes.PARTITION_SUFFIX, planned.suffix());
    Map<String, String> parameters =
        new LinkedHashMap<>(Notes.storageParameters(parent.identity()));
    parameters.putAll(planned.parameters());
    parameters.remove(OWN_NAME);
    parameters.forEach((parameter, value) -> NewTables.setParameter(draft, parameter, value));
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
