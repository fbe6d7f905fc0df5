package io.tarn.analysis;

import io.tarn.analysis.lpsql.ProceduralTypes;
import io.tarn.analysis.rules.Arguments;
import io.tarn.analysis.rules.BuiltIn;
import io.tarn.analysis.rules.FunctionLibrary;
import io.tarn.analysis.rules.TypeRules;
import io.tarn.analysis.rules.TypeRules.Conversion;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.error.TypeError;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Comparison;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.SortKey;
import io.tarn.ir.session.Setting;
import io.tarn.ir.type.Interval;
import io.tarn.ir.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Applies a dialect's operators, conversions and functions to columns and constants of many types.
 */
record GeneratedCalls(
    TypeRules rules, List<Type> types, RandomGenerator random, Consumer<Expr> found) {
  private static final int TRIES = 400;

  private static final List<String> WORDS =
      List.of(
          "year",
          "quarter",
          "month",
          "dayofyear",
          "day",
          "week",
          "iso_week",
          "weekday",
          "hour",
          "minute",
          "second",
          "millisecond",
          "microsecond");

  private static final List<String> PATTERNS =
      List.of(
          "",
          "a",
          "a ",
          "a%",
          "%b",
          "%B%",
          "_",
          "a_",
          "%[a-c]%",
          "[^0-9]%",
          "a[_]b%",
          "a\\_b%",
          "%é%",
          "%'%",
          ",",
          "yyyy-MM-dd");

  private static final List<Integer> STYLES =
      List.of(0, 1, 2, 12, 23, 101, 103, 106, 107, 108, 112, 120, 121, 126);

  /** An argument; a bare word has no value. */
  private record Operand(@Nullable String word, Expr value) {}

  void ofOperators() {
    for (Type type : types) {
      attempt(() -> rules.negate(column(type)));
      attempt(() -> rules.bitNot(column(type)));
      attempt(() -> rules.orderKey(column(type)));
      WORDS.forEach(
          unit -> attempt(() -> rules.addInterval(column(type), column(Type.Int.INT32), unit)));
      for (Type other : types) {
        pair(type, other);
      }
      for (int style : STYLES) {
        attempt(() ->
            rules.convert(
                column(type), Type.Text.varchar(30), Conversion.CAST, Expr.integer(style)));
        attempt(
            () -> rules.convert(column(Type.STRING), type, Conversion.CAST, Expr.integer(style)));
      }
      for (TypeRules.Match kind : TypeRules.Match.values()) {
        PATTERNS.forEach(pattern ->
            attempt(() -> rules.match(kind, column(type), rules.text(pattern, false), null)));
      }
      for (String text : List.of("", "a", "Abc", "12", "a-b", "É")) {
        attempt(() -> rules.compare(Comparison.EQUAL, column(type), rules.text(text, false)));
        attempt(() -> rules.compare(Comparison.LESS, column(type), rules.text(text, false)));
      }
    }
  }

  void ofFunctions(FunctionLibrary library) {
    for (String name : library.names()) {
      BuiltIn function = Objects.requireNonNull(library.find(name));
      int fewest = function.fewestArguments();
      int most = Math.min(function.mostArguments(), fewest + 2);
      for (int i = 0; function.kind() == BuiltIn.Kind.SCALAR && i < (most == 0 ? 1 : TRIES); i++) {
        List<Operand> operands = operands(random.nextInt(fewest, most + 1));
        attempt(() -> function.rule().bind(new Call(name, operands, rules)));
      }
    }
  }

  private void pair(Type left, Type right) {
    for (TypeRules.Operator operator : TypeRules.Operator.values()) {
      attempt(() -> rules.apply(operator, column(left), column(right)));
      attempt(() -> rules.apply(operator, column(left), rules.number("3")));
    }
    for (Conversion conversion : Conversion.values()) {
      attempt(() -> rules.convert(column(left), right, conversion));
    }
    attempt(() -> rules.compare(Comparison.EQUAL, column(left), column(right)));
    attempt(() -> rules.compare(Comparison.LESS, column(left), column(right)));
  }

  /** Many functions need most of their arguments to be of one kind, so a call leans to one type. */
  private List<Operand> operands(int count) {
    Type leaning = pick(List.of(pick(types), pick(types), Type.STRING, Type.Int.INT32));
    boolean startsWithWord = random.nextInt(3) == 0;
    List<Operand> operands = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      Expr value =
          switch (random.nextInt(8)) {
            case 0 -> column(pick(types));
            case 1 -> column(Type.Int.INT32);
            case 2 -> rules.number(Integer.toString(random.nextInt(4)));
            case 3 -> rules.text(pick(random.nextBoolean() ? PATTERNS : WORDS), false);
            default -> column(leaning);
          };
      operands.add(new Operand(i == 0 && startsWithWord ? pick(WORDS) : null, value));
    }
    return operands;
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static Expr column(Type type) {
    return Column.fresh("", type);
  }

  private void attempt(Supplier<Expr> binding) {
    Expr bound;
    try {
      bound = binding.get();
    } catch (SqlException _) {
      // Most combinations of types are refused.
      return;
    }
    found.accept(bound);
  }

  private record Call(String name, List<Operand> operands, TypeRules rules) implements Arguments {
    @Override
    public int count() {
      return operands.size();
    }

    @Override
    public Expr get(int index) {
      if (index >= count()) {
        // The parser gives some functions their arguments in pairs.
        throw TypeError.ARGUMENT_COUNT.error(name, index + 1);
      }
      return rules.seen(operands.get(index).value());
    }

    @Override
    public @Nullable String word(int index) {
      return operands.get(index).word();
    }

    @Override
    public boolean isProcedural() {
      return rules instanceof ProceduralTypes;
    }

    @Override
    public boolean respectsNulls() {
      return false;
    }

    @Override
    public @Nullable Interval interval(int index) {
      return null;
    }

    @Override
    public @Nullable Expr cursorVariable(String name) {
      return null;
    }

    @Override
    public boolean isDefault(int index) {
      return false;
    }

    @Override
    public boolean star() {
      return false;
    }

    @Override
    public boolean distinct() {
      return false;
    }

    @Override
    public boolean ignoresNulls() {
      return false;
    }

    @Override
    public List<SortKey> withinGroup() {
      return List.of();
    }

    @Override
    public Object setting(Setting setting) {
      return setting.initial();
    }
  }
}
