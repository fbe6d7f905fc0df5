package io.tarn.analysis.session;

import com.google.common.collect.Streams;
import io.tarn.analysis.Context;
import io.tarn.analysis.TypeNames;
import io.tarn.analysis.Variables;
import io.tarn.analysis.program.ClientStatement;
import io.tarn.analysis.program.Statements;
import io.tarn.analysis.query.ExpressionBinder;
import io.tarn.analysis.rules.TypeRules;
import io.tarn.ir.error.SessionError;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.program.Command;
import io.tarn.ir.program.Deferred;
import io.tarn.ir.program.SessionCommand;
import io.tarn.ir.session.PreparedText;
import io.tarn.ir.session.Setting;
import io.tarn.ir.session.Settings;
import io.tarn.syntax.Parser;
import io.tarn.syntax.tree.SessionStatement;
import io.tarn.syntax.tree.Statement;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Binds the statements about the connection. */
public final class SessionStatements {
  private SessionStatements() {}

  public static Command bind(Context context, SessionStatement statement) {
    return switch (statement) {
      case SessionStatement.Begin begin -> new SessionCommand.Begin(modes(begin));
      case SessionStatement.End(boolean commits, boolean chains, _) ->
          new SessionCommand.End(commits, chains);
      case SessionStatement.Save(String name, _) -> new SessionCommand.Save(name);
      case SessionStatement.Leave(String name, boolean undoes, _) ->
          new SessionCommand.Leave(name, undoes);
      case SessionStatement.Configure configure -> configure(configure);
      case SessionStatement.Reset(String name, _) ->
          name == null ? SettingFunctions.resetAll() : SettingFunctions.set(name, null, false);
      case SessionStatement.Show(String name, _) -> SettingFunctions.show(name);
      case SessionStatement.Prepare prepare ->
          new SessionCommand.Prepare(
              prepare.name(),
              new PreparedText(
                  prepare.text(),
                  prepare.types().stream()
                      .map(type -> TypeNames.resolve(context, type, TypeRules.TypeUse.CAST))
                      .toList()));
      case SessionStatement.Execute execute -> execute(context, execute);
      case SessionStatement.Deallocate(String name, _) -> new SessionCommand.Deallocate(name);
      case SessionStatement.Discard discard ->
          switch (discard.what()) {
            case "plans" -> Command.NOTHING;
            case "sequences" -> new SessionCommand.ForgetSequences();
            default -> new SessionCommand.Discard(!discard.what().equals("all"));
          };
      case SessionStatement.Store store -> StoredSettings.store(context, store);
      case SessionStatement.Unlisten _ -> Command.NOTHING;
    };
  }

  private static Map<Setting, Object> modes(SessionStatement.Begin begin) {
    Settings settings = Settings.INITIAL;
    for (Map.Entry<String, String> mode : begin.modes().entrySet()) {
      settings = NamedSettings.with(settings, mode.getKey(), mode.getValue());
    }
    return settings.transactionModes();
  }

  private static Command configure(SessionStatement.Configure statement) {
    List<Command> steps =
        statement.values().entrySet().stream()
            .map(each ->
                SettingFunctions.set(
                    each.getKey(),
                    NamedSettings.valueOf(each.getKey(), each.getValue()),
                    statement.local()))
            .toList();
    return steps.size() == 1
        ? steps.getFirst()
        : new Command.Steps(steps.stream().map(Deferred::of).toList());
  }

  private static Command execute(Context context, SessionStatement.Execute execute) {
    PreparedText prepared =
        context.observe(environment -> environment.session().prepared().get(execute.name()));
    if (prepared == null) {
      throw SessionError.UNKNOWN_PREPARED.error(execute.name());
    }
    if (prepared.parameters().size() != execute.arguments().size()) {
      throw SessionError.PREPARED_ARGUMENTS.error(execute.name());
    }
    ExpressionBinder binder = ExpressionBinder.procedural(context);
    List<Expr> arguments =
        Streams.zip(
                execute.arguments().stream(),
                prepared.parameters().stream(),
                (value, type) -> binder.convert(value, type, TypeRules.Conversion.ASSIGN))
            .toList();
    Statement statement =
        Parser.batch(context.language().dialect(), prepared.text(), Set.of()).getFirst();
    return arguments.stream().allMatch(Expr.Constant.class::isInstance)
        ? bind(context, statement, arguments)
        : new Command.Late(
            arguments, values -> context.defer(later -> bind(later, statement, values)));
  }

  private static Command bind(Context context, Statement statement, List<? extends Expr> values) {
    Variables parameters =
        name -> {
          int index = ClientStatement.indexOf(name);
          return index < 0 || index >= values.size()
              ? null
              : new Variables.Inlined(values.get(index));
        };
    return Statements.bind(context.seeing(parameters), statement);
  }
}
