package io.tarn.engine.sql.form;

import io.tarn.engine.sql.Template;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.Templates;
import io.tarn.ir.function.cast.Cast;
import io.tarn.ir.plan.Expr;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The SQL of function entries for one engine. A form is a template in which {@code {0}} stands for
 * the first argument, and which gives exactly the call's type.
 */
public final class Forms {
  /** Stands where the entry's Java body is sure to raise an error. */
  public static final String ERROR = "{error}";

  /** Stands for the rare values that only the Java body handles, with a result or an error. */
  public static final String RARE = Templates.JAVA;

  private final Map<ScalarFunction, ScalarFunction.SqlForm> byEntry = new HashMap<>();

  /** The entries that are private to the layers above, or made for each statement. */
  private final Map<String, ScalarFunction.SqlForm> byName = new HashMap<>();

  private final Set<ScalarFunction> nullForErrors = new HashSet<>();

  public Forms(Vocabulary words) {
    Stream.of(
            new ArithmeticForms(words),
            new NumberCastForms(words),
            new NumericForms(words),
            new MathsForms(words),
            new CollationForms(words),
            new TextForms(words),
            new SliceForms(words),
            new MomentForms(words),
            new MomentTextForms(words),
            new CalendarForms(words),
            new ArrayForms(words),
            new FilledTextForms(words),
            new DatetimeForms(words),
            new InternalForms(words))
        .forEach(subject -> subject.addTo(this));
  }

  void add(ScalarFunction entry, ScalarFunction.SqlForm form) {
    byEntry.put(entry, form);
  }

  void add(ScalarFunction entry, String template) {
    add(entry, _ -> template);
  }

  /** The form must raise no error of its own. */
  void add(Cast cast, ScalarFunction.SqlForm form) {
    add(cast.failing(), form);
    add(cast.orNull(), form);
    nullForErrors.add(cast.orNull());
  }

  void add(String name, ScalarFunction.SqlForm form) {
    byName.put(name, form);
  }

  /** Null if the engine has no SQL for the call. */
  public @Nullable String template(Expr.Call call) {
    return byEntry
        .getOrDefault(
            call.function(),
            byName.getOrDefault(call.function().name(), ScalarFunction.SqlForm.NONE))
        .templateFor(call);
  }

  public Set<ScalarFunction> entries() {
    return byEntry.keySet();
  }

  public boolean givesNullForErrors(Expr.Call call) {
    return nullForErrors.contains(call.function());
  }

  /** Whether the call has SQL that answers for every value. */
  public boolean isAlwaysExact(Expr.Call call) {
    return template(call) instanceof String template && !new Template(template).has(RARE);
  }
}
