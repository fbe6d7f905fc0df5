package io.tarn.analysis.plsql.type;

import io.tarn.analysis.type.ExactNumbers;
import io.tarn.ir.function.Templates;
import io.tarn.ir.function.arithmetic.Numbers;
import io.tarn.ir.function.cast.NumberReading;
import io.tarn.ir.function.model.DateModels;
import io.tarn.ir.function.model.NumberModels;
import io.tarn.ir.function.temporal.DateAssembly;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.session.Setting;
import io.tarn.ir.type.Type;
import java.time.LocalDateTime;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The conversions between text and numbers or dates, which go by format models. */
public final class ModelCasts {
  private static final Expr ANY_DAY =
      new Expr.Constant(LocalDateTime.of(2000, 1, 1, 0, 0), Type.DATE_WITH_TIME);

  private static final Pattern DIGITS_ONLY =
      Pattern.compile("(?i)(?=.)(I?YYYY?)?(MM|Q|IW|WW)?(DD)?(HH24)?(MI)?(SS)?");

  private final OracleTypes rules;

  ModelCasts(OracleTypes rules) {
    this.rules = rules;
  }

  /** By the connection's own models. */
  public Expr converted(Expr value, Type target) {
    return converted(value, target, null, rules.setting(Setting.NUMERIC_CHARACTERS));
  }

  /**
   * Writes a number or a date if the target is text, and otherwise reads text.
   *
   * @param symbols the decimal character, the group separator and any currency, as a constant
   */
  public Expr converted(Expr value, Type target, @Nullable Expr model, Expr symbols) {
    Family family = Family.of(target instanceof Type.Text ? value.type() : target);
    if (family == Family.DATETIME) {
      return target instanceof Type.Text
          ? writeDate(value, model, symbols)
          : readDate(rules.asText(value), target, model);
    }
    Expr procedural = rules.isProcedural() ? Expr.TRUE : Expr.FALSE;
    if (target instanceof Type.Text) {
      return model == null
          ? NumberModels.WRITE.call(Type.VARCHAR, ExactNumbers.narrowed(value), symbols, procedural)
          : NumberModels.WRITE.call(
              Type.VARCHAR, rules.asNumber(value), symbols, procedural, model);
    }
    if (model == null && isDateKey(value)) {
      return rules.asNumber(NumberReading.READ_PLAIN.call(false, Type.Int.INT64, value));
    }
    Type type = Numbers.isFloating(target) ? Type.Simple.DOUBLE : Type.Simple.NUMBER;
    return model == null
        ? NumberModels.READ.call(type, rules.asText(value), symbols, procedural)
        : NumberModels.READ.call(type, rules.asText(value), symbols, procedural, model);
  }

  /**
   * Warehouses number their days by {@code TO_CHAR(d, 'YYYYMMDD')}, which is known to be a short
   * integer.
   */
  private static boolean isDateKey(Expr text) {
    return text instanceof Expr.Call call
        && call.function().equals(DateModels.WRITE)
        && Templates.constant(call, 1) instanceof String model
        && DIGITS_ONLY.matcher(model).matches();
  }

  private Expr writeDate(Expr value, @Nullable Expr model, Expr symbols) {
    return DateModels.WRITE.call(
        Type.VARCHAR,
        value,
        model == null ? usualModel(value.type()) : model,
        symbols,
        rules.setting(Setting.TIME_ZONE));
  }

  private Expr readDate(Expr text, Type target, @Nullable Expr given) {
    Expr model = given == null ? usualModel(target) : given;
    boolean needsToday =
        !(model instanceof Expr.Constant(String known, _)) || DateModels.needsToday(known);
    Expr today =
        needsToday
            ? rules.implicit(
                DateAssembly.NOW.call(OracleTypes.ZONED_TIMESTAMP), Type.DATE_WITH_TIME)
            : ANY_DAY;
    return DateModels.READ.call(target, text, model, today, rules.setting(Setting.TIME_ZONE));
  }

  private Expr usualModel(Type type) {
    return rules.setting(
        type instanceof Type.TimestampWithOffset
            ? Setting.ZONED_TIMESTAMP_MODEL
            : type.equals(Type.DATE_WITH_TIME) ? Setting.DATE_MODEL : Setting.TIMESTAMP_MODEL);
  }
}
