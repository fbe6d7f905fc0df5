package io.tarn.analysis.routine;

import com.google.common.collect.Iterables;
import io.tarn.analysis.Context;
import io.tarn.analysis.Definitions;
import io.tarn.analysis.Units;
import io.tarn.analysis.block.Computing;
import io.tarn.analysis.postgres.Overloads;
import io.tarn.analysis.query.ExpressionBinder;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.SignatureError;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.program.Command;
import io.tarn.ir.program.Target;
import io.tarn.ir.schema.Routine;
import io.tarn.ir.schema.RoutineHeader;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.Ddl;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.ParameterDefinition;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Binds the calls between PostgreSQL's procedures and those of the other dialects, either way. */
public final class ProcedureCalls {
  private ProcedureCalls() {}

  /**
   * Binds CALL.
   *
   * @param targets gives the variable that an argument names, if any; null where the outputs go to
   *     the client as a row
   */
  public static Command bind(
      Context context,
      Expression.Call call,
      @Nullable Function<Expression, @Nullable Target> targets) {
    Resolution.Given given =
        Resolution.Given.of(call.arguments(), ExpressionBinder.procedural(context)::bind);
    Overloads.Use use = given.use("procedure", call.name());
    Resolution found =
        Resolution.find(context, Namesakes.of(context, call.name()), List.of(), given, use, null);
    if (found == null) {
      if (ofOtherDialect(context, call.name(), given, targets) instanceof Command other) {
        return other;
      }
      throw use.unmatched().at(call.position());
    } else if (found.routine().kind() != Routine.Kind.PROCEDURE) {
      throw SignatureError.OTHER_KIND_OF_ROUTINE
          .error(Namesakes.title(found.routine()) + " is not a procedure")
          .withHint("To call a function, use SELECT.");
    }
    List<RoutineHeader.Parameter> parameters = Resolution.passed(found.routine());
    List<Command.Argument> arguments = new ArrayList<>();
    for (int i = 0; i < parameters.size(); i++) {
      boolean needsTarget = targets != null && parameters.get(i).mode().isOutput();
      Target target =
          targets != null && needsTarget && found.written().get(i) instanceof Expression written
              ? targets.apply(written)
              : null;
      if (needsTarget && target == null) {
        String name = parameters.get(i).name();
        throw SignatureError.BAD_CALL.error(
            "procedure parameter %s is an output parameter but corresponding argument is not writable"
                .formatted(name.isEmpty() ? i + 1 : "\"" + name + "\""));
      }
      arguments.add(new Command.Argument(null, found.arguments().get(i), target, false));
    }
    return new Command.Call(
        context.permits().stored(found.routine(), null),
        arguments,
        null,
        List.of(),
        targets == null);
  }

  /** That dialect's own rules match the arguments with the parameters, and convert them. */
  private static @Nullable Command ofOtherDialect(
      Context context,
      Name name,
      Resolution.Given given,
      @Nullable Function<Expression, @Nullable Target> targets) {
    int positional = given.values().size() - given.labels().size();
    if (Units.ofCallee(context, name) instanceof Units units) {
      List<Command.Argument> arguments =
          IntStream.range(0, given.values().size())
              .mapToObj(i ->
                  new Command.Argument(
                      i < positional ? null : given.labels().get(i - positional),
                      given.values().get(i),
                      targets == null ? null : targets.apply(given.written().get(i)),
                      false))
              .toList();
      return units.call(context, name, arguments, null, targets == null);
    }
    if (!(context.names().callee(name) instanceof Routine routine
        && Definitions.of(routine, routine.code()) instanceof Ddl.CreateProcedure definition)) {
      return null;
    }
    List<Command.Argument> arguments = new ArrayList<>();
    for (int i = 0; i < given.values().size(); i++) {
      Expr value = given.values().get(i);
      String label = i < positional ? null : given.labels().get(i - positional);
      ParameterDefinition parameter = parameter(definition.parameters(), i, label);
      arguments.add(
          new Command.Argument(
              label == null || parameter == null ? label : parameter.name(),
              value.type() == Type.Simple.UNKNOWN ? Computing.settled(context, value) : value,
              targets == null
                      || parameter == null
                      || parameter.mode() == ParameterDefinition.Mode.IN
                  ? null
                  : targets.apply(given.written().get(i)),
              false));
    }
    return new Command.Call(
        context.permits().stored(routine, null), arguments, null, List.of(), targets == null);
  }

  private static @Nullable ParameterDefinition parameter(
      List<ParameterDefinition> parameters, int place, @Nullable String label) {
    return label == null
        ? Iterables.get(parameters, place, null)
        : parameters.stream()
            .filter(each -> unsigned(each.name()).equalsIgnoreCase(unsigned(label)))
            .findFirst()
            .orElse(null);
  }

  private static String unsigned(String name) {
    return name.startsWith("@") ? name.substring(1) : name;
  }

  /** Binds another dialect's call; null if no routine with a header has the name. */
  public static @Nullable Command fromOtherDialect(
      Context context, Name name, List<Command.Argument> written, @Nullable Target status) {
    List<Routine> namesakes = Namesakes.of(context, name);
    if (namesakes.isEmpty()) {
      return null;
    }
    // Each argument stands for itself by its place, so that its variable can be found again.
    List<Expression> places = new ArrayList<>();
    List<Expr> values = new ArrayList<>();
    List<String> labels = new ArrayList<>();
    for (int i = 0; i < written.size(); i++) {
      if (written.get(i).value() instanceof Expr value) {
        places.add(
            new Expression.Literal(
                Expression.Literal.Kind.INTEGER, Integer.toString(i), name.position()));
        values.add(value);
        if (written.get(i).name() instanceof String label) {
          labels.add(unsigned(label).toLowerCase(Locale.ROOT));
        }
      } else if (written.stream()
          .skip(i)
          .anyMatch(later -> later.value() != null && later.name() == null)) {
        throw GeneralError.UNSUPPORTED.error(
            "DEFAULT before other arguments of a PostgreSQL routine");
      }
    }
    Resolution.Given given = new Resolution.Given(places, values, labels, false);
    Overloads.Use use = given.use("procedure", name);
    Resolution found = Resolution.find(context, namesakes, List.of(), given, use, null);
    if (found == null || found.routine().kind() == Routine.Kind.TABLE_FUNCTION) {
      throw use.unmatched().at(name.position());
    }
    List<Command.Argument> arguments = new ArrayList<>();
    for (int i = 0; i < found.arguments().size(); i++) {
      Command.Argument original =
          found.written().get(i) instanceof Expression.Literal place
              ? written.get(Integer.parseInt(place.text()))
              : null;
      arguments.add(
          new Command.Argument(
              null,
              found.arguments().get(i),
              original == null ? null : original.variable(),
              original != null && original.wantsOutput()));
    }
    return new Command.Call(
        context.permits().stored(found.routine(), null), arguments, status, List.of());
  }
}
