package io.tarn.analysis.ddl.standard;

import io.tarn.analysis.Context;
import io.tarn.analysis.ddl.Defining;
import io.tarn.analysis.ddl.TableDraft;
import io.tarn.analysis.dml.Changes;
import io.tarn.analysis.dml.SlicedRows;
import io.tarn.ir.Dialect;
import io.tarn.ir.access.Privilege;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.StatementError;
import io.tarn.ir.eval.Bindings;
import io.tarn.ir.eval.Evaluator;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.program.Command;
import io.tarn.ir.program.DefinitionCommand;
import io.tarn.ir.program.JointWrites;
import io.tarn.ir.program.Write;
import io.tarn.ir.schema.Code;
import io.tarn.ir.schema.Facet;
import io.tarn.ir.schema.Table;
import io.tarn.ir.schema.TableColumn;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.Slice;
import io.tarn.syntax.tree.TableElement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Defines and changes Oracle's partitions. */
final class SliceChanges {
  private final Context context;
  private final Table table;
  private final SlicedRows slices;
  private final List<Facet.Sliced.Part> parts;

  SliceChanges(Context context, Table table) {
    this.context = context;
    this.table = table;
    this.slices = new SlicedRows(context, table);
    this.parts = new ArrayList<>(slices.scheme().slices());
  }

  static void define(TableDraft draft, TableElement.Sliced written) {
    Context context = draft.context();
    Dialect dialect = context.language().dialect();
    draft.add(
        new Facet.Sliced(
            dialect,
            written.ranges(),
            written.columns().stream()
                .map(name -> Relations.column(draft.table(), name).id())
                .toList(),
            written.interval() == null ? null : new Code(dialect, written.interval().text()),
            written.automatic(),
            written.slices().stream().map(slice -> part(context, slice)).toList()));
    new SliceChanges(context, draft.table()).check();
  }

  private static Facet.Sliced.Part part(Context context, Slice slice) {
    return new Facet.Sliced.Part(
        nameOr(context, slice.name()),
        slice.values().stream()
            .map(value -> new Code(context.language().dialect(), value.text()))
            .toList());
  }

  private static String nameOr(Context context, String name) {
    return name.isEmpty() ? "SYS_P" + context.uncached().newObjectId(false) : name;
  }

  /** Names differ, ranges rise, and no value is in two lists. */
  private void check() {
    Facet.Sliced scheme = slices.scheme();
    Set<String> names = new HashSet<>();
    for (int i = 0; i < parts.size(); i++) {
      Facet.Sliced.Part part = parts.get(i);
      if (!names.add(part.name())) {
        throw StatementError.PARTITION_REPEATED.error(part.name());
      } else if (scheme.ranges() && part.values().size() > scheme.columns().size()) {
        throw StatementError.PARTITION_VALUES.error();
      } else if (i > 0 && overlaps(i)) {
        throw StatementError.PARTITIONS_OVERLAP.error(part.name());
      }
    }
  }

  private boolean overlaps(int index) {
    List<Expr> own = slices.bound(parts.get(index));
    List<Expr> before = slices.bound(parts.get(index - 1));
    if (before.isEmpty()) {
      return true;
    } else if (slices.scheme().ranges()) {
      return before.size() == slices.scheme().columns().size()
          && !isTrue(slices.isBelow(before, own));
    }
    return own.stream()
        .anyMatch(value ->
            IntStream.range(0, index)
                .anyMatch(other -> isTrue(slices.holds(other, List.of(value)))));
  }

  private boolean isTrue(Expr test) {
    return Objects.equals(
        Evaluator.compile(test, List.of()).evaluate((Bindings) context.uncached()), true);
  }

  Command apply(Slice.Change change) {
    return switch (change) {
      case Slice.Add(List<Slice> added) -> {
        added.forEach(slice -> parts.add(part(context, slice)));
        yield redefined();
      }
      case Slice.Rename(Slice.Choice choice, String name) -> {
        int index = named(choice);
        parts.set(index, new Facet.Sliced.Part(name, parts.get(index).values()));
        yield redefined();
      }
      case Slice.Split split -> split(split);
      case Slice.Clear(List<Slice.Choice> chosen, boolean keeps) -> clear(chosen, keeps);
      case Slice.Exchange(Slice.Choice choice, Name other) ->
          exchange(choice, new Relations(context).table(other));
    };
  }

  /** -1 for a partition that INTERVAL or AUTOMATIC would have made. */
  private int indexOf(Slice.Choice choice) {
    if (choice.key().isEmpty()) {
      return slices.indexOf(choice);
    }
    List<Expr> key = slices.keyOf(choice);
    return IntStream.range(0, slices.scheme().slices().size())
        .filter(index -> isTrue(slices.holds(index, key)))
        .findFirst()
        .orElse(-1);
  }

  private int named(Slice.Choice choice) {
    int index = indexOf(choice);
    if (index < 0) {
      throw GeneralError.UNSUPPORTED.error(
          "renaming or splitting a partition that no statement has defined");
    }
    return index;
  }

  private Command redefined() {
    Facet.Sliced old = slices.scheme();
    TableDraft draft = TableDraft.altering(context, table);
    draft.remove(old);
    draft.add(
        new Facet.Sliced(
            old.dialect(),
            old.ranges(),
            old.columns(),
            old.interval(),
            old.automatic(),
            List.copyOf(parts)));
    new SliceChanges(context, draft.table()).check();
    return Command.Define.put(draft.table());
  }

  private Command split(Slice.Split split) {
    int index = named(split.slice());
    Facet.Sliced.Part whole = parts.get(index);
    Facet.Sliced.Part first = part(context, split.first());
    List<Code> rest = whole.values();
    if (!slices.scheme().ranges()) {
      rest = rest.stream().filter(value -> !first.values().contains(value)).toList();
      if (rest.isEmpty() != whole.values().isEmpty()) {
        throw StatementError.PARTITIONS_OVERLAP.error(first.name());
      }
    }
    parts.set(index, new Facet.Sliced.Part(nameOr(context, split.second()), rest));
    parts.add(index, first);
    return redefined();
  }

  private Write removal(Table from, List<Slice.Choice> chosen) {
    return Changes.remove(
        context,
        from,
        row ->
            chosen.isEmpty()
                ? Expr.TRUE
                : Expr.or(chosen.stream().map(each -> slices.test(each, row)).toList()));
  }

  private Command clear(List<Slice.Choice> chosen, boolean keeps) {
    Command removal = removal(table, chosen);
    if (keeps) {
      return removal;
    }
    parts.removeAll(
        chosen.stream().map(this::indexOf).filter(index -> index >= 0).map(parts::get).toList());
    Facet.Sliced scheme = slices.scheme();
    if (parts.isEmpty()
        || (scheme.interval() != null && !parts.contains(scheme.slices().getLast()))) {
      throw StatementError.LAST_PARTITION.error();
    }
    return Defining.together(List.of(removal, redefined()));
  }

  private Command exchange(Slice.Choice choice, Table other) {
    context.permits().requireOwn(Privilege.CONTROL, other);
    if (other.facet(Facet.Sliced.class) != null
        || !table.columns().stream()
            .map(TableColumn::type)
            .toList()
            .equals(other.columns().stream().map(TableColumn::type).toList())) {
      throw StatementError.EXCHANGE_COLUMNS.error();
    }
    Plan.Scan incoming = Plan.Scan.of(other);
    Command verify =
        new DefinitionCommand.Verify(
            new Plan.Filter(incoming, new Expr.Not(slices.test(choice, incoming.values()))),
            StatementError.EXCHANGE_ROWS::error);
    List<JointWrites.Part> first =
        Stream.of(
                removal(table, List.of(choice)),
                removal(other, List.of()),
                Changes.move(context, other, slices.chosen(Plan.Scan.of(table), choice)))
            .map(write -> JointWrites.Part.of(write, false))
            .toList();
    return Defining.together(
        List.of(verify, new JointWrites(first, Changes.move(context, table, Plan.Scan.of(other)))));
  }
}
