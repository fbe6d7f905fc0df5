package io.tarn.engine.sql.cluster;

import io.tarn.engine.sql.form.Word;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.eval.Bindings;
import io.tarn.ir.eval.Evaluator;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.type.Type;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a statement leaves to Java: its errors, and the rare values for which its SQL is not exact.
 * The engine fails with a tag and the operands. Java then computes the expression, which either
 * raises the dialect's own error, or gives a value that the engine could not, and so is a refusal.
 */
class Deferrals {
  private static final String TAG = "tarn:";
  private static final Pattern TAGGED = Pattern.compile(TAG + "([0-9]{1,9})(?=\\[)");

  private record Deferred(Expr value, List<Column> operands) {}

  private final Grammar grammar;
  private final List<Deferred> deferred = new ArrayList<>();

  Deferrals(Grammar grammar) {
    this.grammar = grammar;
  }

  /** SQL of the expression's type that fails. It takes the SQL of each column that it reads. */
  String raise(Expr value, List<Column> operands, List<String> sql) {
    deferred.add(new Deferred(value, operands));
    String message =
        "concat('%s%d', %s)"
            .formatted(
                TAG, deferred.size() - 1, new Transfer(grammar).together(sql, typesOf(operands)));
    return grammar.cast(grammar.word(Word.RAISE, message), value.type());
  }

  SqlException explain(SQLException failure) {
    String message = grammar.raised(failure);
    Matcher tag = TAGGED.matcher(message == null ? "" : message);
    if (message == null || !tag.lookingAt() || Integer.parseInt(tag.group(1)) >= deferred.size()) {
      return grammar.classify(failure);
    }
    Deferred met = deferred.get(Integer.parseInt(tag.group(1)));
    try {
      Evaluator.compile(met.value(), met.operands())
          .evaluate(
              Bindings.NONE,
              Transfer.values(message.substring(tag.end()), typesOf(met.operands())));
    } catch (SqlException e) {
      return e;
    }
    return grammar.refusal(
        met.value() instanceof Expr.Call call
            ? "the function " + call.function().name() + " on a value that it met"
            : "a value that it met");
  }

  private static List<Type> typesOf(List<Column> columns) {
    return columns.stream().map(Column::type).toList();
  }
}
