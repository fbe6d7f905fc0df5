package io.tarn.analysis.ddl.standard;

import io.tarn.analysis.Context;
import io.tarn.analysis.Language;
import io.tarn.analysis.TypeNames;
import io.tarn.analysis.ddl.Defining;
import io.tarn.analysis.rules.TypeRules;
import io.tarn.ir.error.Position;
import io.tarn.ir.error.RelationError;
import io.tarn.ir.error.Source;
import io.tarn.ir.function.AggregateFunction;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.program.Command;
import io.tarn.ir.program.Deferred;
import io.tarn.ir.program.DefinitionCommand;
import io.tarn.ir.schema.Counter;
import io.tarn.ir.schema.Facet;
import io.tarn.ir.schema.Identity;
import io.tarn.ir.schema.Sequence;
import io.tarn.ir.schema.Table;
import io.tarn.ir.schema.TableColumn;
import io.tarn.ir.text.PostgresText;
import io.tarn.ir.text.TypeIdentity;
import io.tarn.ir.type.Type;
import io.tarn.syntax.grammar.OptionGrammar;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.Option;
import io.tarn.syntax.tree.PostgresDdl;
import io.tarn.syntax.tree.TypeName;
import java.math.BigDecimal;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Creates and alters sequences, with PostgreSQL's defaults and limits. */
final class SequenceDefinitions {
  private final List<Option> options;

  private SequenceDefinitions(List<Option> options) {
    this.options = options;
    Set<String> seen = new HashSet<>();
    for (Option option : options) {
      if (!seen.add(option.name().replace("no ", ""))) {
        throw RelationError.MALFORMED_STATEMENT
            .error("conflicting or redundant options")
            .at(option.position());
      }
    }
  }

  static Command create(Context context, PostgresDdl.CreateSequence statement) {
    Relations relations = new Relations(context);
    long place = relations.placeFor(statement.name(), statement.temporary());
    if (relations.ifTaken(place, statement.name().last(), statement.ifNotExists())
        instanceof Command skipped) {
      return skipped;
    }
    Sequence sequence =
        defined(
            context,
            relations.fresh(place, statement.name().last()),
            Type.Int.INT64,
            statement.options());
    return new SequenceDefinitions(statement.options()).defining(context, sequence);
  }

  static Sequence defined(Context context, Identity identity, Type type, List<Option> options) {
    return new SequenceDefinitions(options).applied(context, identity, type, null);
  }

  static Command alter(Context context, Sequence old, List<Option> options) {
    SequenceDefinitions changes = new SequenceDefinitions(options);
    Sequence sequence =
        changes.applied(context, old.identity().modified(), old.type(), old.counter());
    if (!changes.says("restart")
        && context.uncached().session().currentValue(old) instanceof BigDecimal current) {
      requireWithin("RESTART", current.longValue(), sequence.counter());
    }
    return changes.defining(context, sequence);
  }

  /** Has a sequence go on after the furthest value that a column holds. */
  static Command continuing(Context context, Sequence sequence, Table table, TableColumn column) {
    Plan.Scan scan = Plan.Scan.of(table);
    Expr values =
        context
            .rules()
            .convert(
                scan.values().get(table.columns().indexOf(column)),
                Type.Int.INT64,
                TypeRules.Conversion.CAST);
    Counter counter = sequence.counter();
    Computed last =
        Computed.fresh(
            "",
            Expr.Aggregate.of(
                counter.step() > 0 ? AggregateFunction.MAX : AggregateFunction.MIN,
                Type.Int.INT64,
                values));
    return new Command.Late(
        List.of(
            new Expr.Subquery(
                new Plan.Aggregate(scan, List.of(), List.of(), List.of(last)), Type.Int.INT64)),
        found ->
            Deferred.of(
                new DefinitionCommand.Restart(
                    sequence,
                    found.getFirst().value() instanceof Long taken
                        ? taken + counter.step()
                        : counter.start(),
                    false)));
  }

  /** The options that define a sequence like another. */
  static List<Option> optionsOf(Sequence sequence) {
    Counter counter = sequence.counter();
    Position at = new Source(sequence.name(), "").at(0);
    List<Option> options =
        new ArrayList<>(counter.cycles() ? List.of(OptionGrammar.flag("cycle", at)) : List.of());
    Map.of(
            "start",
            counter.start(),
            "increment",
            counter.step(),
            "minvalue",
            counter.minimum(),
            "maxvalue",
            counter.maximum())
        .forEach((name, value) -> options.add(OptionGrammar.text(name, value.toString(), at)));
    return options;
  }

  /** Its first value is fixed now, since a later START WITH only says where RESTART begins. */
  static Command creating(Sequence sequence) {
    return Defining.together(
        List.of(
            Command.Define.put(sequence),
            new DefinitionCommand.Restart(sequence, sequence.counter().start(), false)));
  }

  private Command defining(Context context, Sequence sequence) {
    List<Command> steps =
        new ArrayList<>(
            List.of(
                context.names().byId(sequence.id()) == null
                    ? creating(sequence)
                    : Command.Define.put(sequence)));
    if (says("restart")) {
      Counter counter = sequence.counter();
      long first =
          !context.has(Language.Trait.ORACLE_DEFINITIONS) || says("start")
              ? counter.start()
              : counter.step() > 0 ? counter.minimum() : counter.maximum();
      long next = value("restart", first);
      requireWithin("RESTART", next, sequence.counter());
      steps.add(new DefinitionCommand.Restart(sequence, next, false));
    }
    if (Option.find(options, "owned by").map(Option::value).orElse(null)
        instanceof Expression.Reference(Name column, _)) {
      steps.addAll(owning(context, sequence, column));
    }
    return Defining.together(steps);
  }

  /** The table that has a sequence, if one does. */
  static Optional<Table> ownerOf(Context context, Sequence sequence) {
    return new Relations(context)
        .tablesIn(sequence.parent())
        .filter(table -> ownership(table, sequence).isPresent())
        .findFirst();
  }

  static Optional<Facet.OwnedSequence> ownership(Table table, Sequence sequence) {
    return table.facets(Facet.OwnedSequence.class).stream()
        .filter(owned -> owned.sequence() == sequence.id())
        .findFirst();
  }

  private static List<Command> owning(Context context, Sequence sequence, Name column) {
    List<Command> steps = new ArrayList<>();
    ownerOf(context, sequence)
        .ifPresent(owner -> {
          Facet.OwnedSequence owned = ownership(owner, sequence).orElseThrow();
          if (owned.role() != Facet.OwnedSequence.Role.NONE) {
            throw RelationError.FEATURE_NOT_SUPPORTED.error(
                "cannot change ownership of identity sequence");
          }
          steps.add(TableChanges.editing(context, owner, draft -> draft.remove(owned)));
        });
    if (!column.qualifier().isEmpty()) {
      Table table = new Relations(context).table(new Name(column.qualifier(), column.position()));
      if (table.parent() != sequence.parent()) {
        throw RelationError.NOT_IN_PREREQUISITE_STATE.error(
            "sequence must be in same schema as table it is linked to");
      }
      Facet owned =
          new Facet.OwnedSequence(
              Relations.column(table, column.last()).id(),
              sequence.id(),
              Facet.OwnedSequence.Role.NONE);
      steps.add(TableChanges.editing(context, table, draft -> draft.add(owned)));
    } else if (!column.last().equals("none")) {
      throw RelationError.MALFORMED_STATEMENT
          .error("invalid OWNED BY option")
          .withHint("Specify OWNED BY table.column or OWNED BY NONE.");
    }
    return steps;
  }

  /** A limit that was that of the old type follows a new type. */
  private Sequence applied(
      Context context, Identity identity, Type oldType, @Nullable Counter old) {
    Type type =
        Option.find(options, "as")
            .map(as ->
                TypeNames.resolve(
                    context,
                    TypeName.of(Objects.toString(as.text()), as.position()),
                    TypeRules.TypeUse.DECLARATION))
            .orElse(oldType);
    if (!(type instanceof Type.Int range) || !(oldType instanceof Type.Int oldRange)) {
      throw RelationError.INVALID_SETTING.error(
          "sequence type must be smallint, integer, or bigint");
    }
    long step = value("increment", old == null ? 1 : old.step());
    if (step == 0 || value("cache", 1) < 1) {
      throw RelationError.INVALID_SETTING.error(
          step == 0
              ? "INCREMENT must not be zero"
              : "CACHE (" + value("cache", 1) + ") must be greater than zero");
    }
    long maximum =
        limit(
            "maxvalue",
            range,
            old == null || says("no maxvalue")
                ? (step > 0 ? range.maximum() : -1)
                : old.maximum() == oldRange.maximum() ? range.maximum() : old.maximum());
    long minimum =
        limit(
            "minvalue",
            range,
            old == null || says("no minvalue")
                ? (step > 0 ? 1 : range.minimum())
                : old.minimum() == oldRange.minimum() ? range.minimum() : old.minimum());
    if (minimum >= maximum) {
      throw RelationError.INVALID_SETTING.error(
          "MINVALUE (" + minimum + ") must be less than MAXVALUE (" + maximum + ")");
    }
    long start = value("start", old != null ? old.start() : step > 0 ? minimum : maximum);
    Counter counter =
        new Counter(
            start,
            step,
            minimum,
            maximum,
            says("cycle") || (old != null && old.cycles() && !says("no cycle")));
    requireWithin("START", start, counter);
    return new Sequence(identity, type, counter);
  }

  private long limit(String option, Type.Int range, long otherwise) {
    long limit = value(option, otherwise);
    if (!range.holds(limit)) {
      throw RelationError.INVALID_SETTING.error(
          option.toUpperCase(Locale.ROOT)
              + " ("
              + limit
              + ") is out of range for sequence data type "
              + TypeIdentity.name(range));
    }
    return limit;
  }

  private static void requireWithin(String option, long value, Counter counter) {
    if (value < counter.minimum() || value > counter.maximum()) {
      String limit =
          value < counter.minimum()
              ? "less than MINVALUE (" + counter.minimum()
              : "greater than MAXVALUE (" + counter.maximum();
      throw RelationError.INVALID_SETTING.error(
          option + " value (" + value + ") cannot be " + limit + ")");
    }
  }

  private boolean says(String option) {
    return Option.find(options, option).isPresent();
  }

  private long value(String option, long otherwise) {
    return Option.find(options, option)
        .map(Option::text)
        .map(text -> (Long) PostgresText.read(text, Type.Int.INT64, ZoneOffset.UTC))
        .orElse(otherwise);
  }
}
