package io.tarn.analysis.plsql.unit;

import com.google.common.base.Splitter;
import io.tarn.analysis.Context;
import io.tarn.analysis.block.Computing;
import io.tarn.analysis.block.Reports;
import io.tarn.ir.error.BlockError;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.eval.Bindings;
import io.tarn.ir.eval.Evaluation;
import io.tarn.ir.eval.Evaluator;
import io.tarn.ir.function.collection.Members;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.program.Command;
import io.tarn.ir.schema.Schema;
import io.tarn.ir.session.SessionState;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.Expression;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Binds the calls of DBMS_SQL. */
final class SqlPackage {
  private static final String PREFIX = "dbms_sql.";

  /** The names of each routine's parameters. */
  private static final Map<String, List<String>> PARAMETERS =
      Stream.of(
              "open_cursor security_level",
              "is_open c",
              "execute c",
              "fetch_rows c",
              "execute_and_fetch c exact",
              "last_row_count",
              "to_refcursor cursor_number",
              "to_cursor_number rc",
              "native",
              "v6",
              "v7",
              "parse c statement language_flag",
              "close_cursor c",
              "bind_variable c name value out_value_size",
              "define_column c position column column_size",
              "column_value c position value",
              "variable_value c name value",
              "describe_columns c col_cnt desc_t",
              "describe_columns2 c col_cnt desc_t",
              "describe_columns3 c col_cnt desc_t")
          .map(heading -> Splitter.on(' ').splitToList(heading))
          .collect(
              Collectors.toMap(
                  words -> PREFIX + words.getFirst(), words -> words.subList(1, words.size())));

  private final Context context;
  private final String name;
  private final Map<Integer, Expression> written;

  @FunctionalInterface
  private interface Operation {
    @Nullable Object apply(
        SessionState session, NumberedCursor cursor, @Nullable Object[] arguments);
  }

  private SqlPackage(Context context, String fullName, List<Expression> arguments) {
    this.context = context;
    this.name = fullName.substring(PREFIX.length());
    this.written =
        Mistakes.arranged(fullName, Objects.requireNonNull(PARAMETERS.get(fullName)), arguments);
  }

  /** Null unless it is one of the package's functions or constants. */
  static @Nullable Expr function(Context context, String name, List<Expression> arguments) {
    return PARAMETERS.containsKey(name) && context.isProcedural()
        ? new SqlPackage(context, name, arguments).function()
        : null;
  }

  /** Null unless it is one of the package's procedures. */
  static @Nullable Command procedure(Context context, String name, List<Expression> arguments) {
    return PARAMETERS.containsKey(name)
            && new SqlPackage(context, name, arguments).procedure() instanceof Expr call
        ? new Command.Evaluate(call)
        : null;
  }

  private @Nullable Expr function() {
    Type count = Type.Int.INT64;
    return switch (name) {
      case "v6", "native", "v7" -> Expr.integer(List.of("v6", "native", "v7").indexOf(name));
      case "open_cursor" -> onAll(Type.Int.INT32, (all, _) -> all.add(null));
      case "is_open" -> onAll(Type.Simple.BOOLEAN, (all, a) -> all.has(a[0]), integer(0));
      case "last_row_count" -> onAll(count, (all, _) -> all.lastRowCount());
      case "execute" -> onCursor(count, (session, cursor, _) -> cursor.execute(session));
      case "fetch_rows" -> onCursor(count, (session, cursor, _) -> cursor.fetch(session) ? 1L : 0L);
      case "execute_and_fetch" ->
          onCursor(
              count,
              SqlPackage::executeAndFetch,
              written.containsKey(1) ? Computing.condition(context, given(1)) : Expr.FALSE);
      case "to_refcursor" ->
          clearing(onAll(Type.Simple.DYNAMIC, (all, a) -> all.remove(a[0]).rows(), integer(0)));
      case "to_cursor_number" ->
          onAll(
              Type.Int.INT32,
              (all, a) -> all.add(Attributes.open(a[0])),
              Fitting.convert(context, value(0), Type.Simple.DYNAMIC));
      default -> null;
    };
  }

  private @Nullable Expr procedure() {
    Type none = Type.Simple.NULL;
    return switch (name) {
      case "parse" -> {
        Schema home = DynamicSql.home(context);
        yield onCursor(
            none,
            doing((session, cursor, a) -> cursor.parse(session, String.valueOf(a[1]), home)),
            DynamicSql.text(context, given(1)));
      }
      case "close_cursor" ->
          clearing(
              onAll(
                  none,
                  (all, a) -> {
                    all.remove(a[0]).close();
                    return null;
                  },
                  integer(0)));
      case "bind_variable" -> {
        Expr value = DynamicSql.input(context, given(2));
        yield onCursor(
            none,
            doing((_, cursor, a) -> cursor.bind(a[1], new Expr.Constant(a[2], value.type()))),
            text(1),
            value);
      }
      case "define_column" ->
          onCursor(
              none,
              doing((_, cursor, a) ->
                  cursor.define(number(a[1]), a[2] == null ? Integer.MAX_VALUE : number(a[2]))),
              integer(1),
              written.containsKey(3) ? integer(3) : Expr.nullOf(Type.Int.INT32));
      case "column_value" ->
          output(
              integer(1),
              (cursor, position) -> cursor.column(number(position)),
              (cursor, a) -> cursor.cut(number(a[0]), a[1]));
      case "variable_value" -> output(text(1), NumberedCursor::valueOf, (_, a) -> a[1]);
      case "describe_columns", "describe_columns2", "describe_columns3" -> {
        Type all = Objects.requireNonNull(SuppliedTypes.named("dbms_sql.desc_tab")).type();
        Expr described =
            onCursor(
                all,
                (session, cursor, _) ->
                    cursor.columns(session).stream().map(SqlPackage::description).toList());
        yield Expr.Let.of(
            described,
            columns ->
                Place.inTurn(
                    List.of(
                        place(1).storing(Members.COUNT.call(Type.Int.INT32, columns)),
                        place(2).storing(columns))));
      }
      default -> null;
    };
  }

  private interface Deed {
    void apply(SessionState session, NumberedCursor cursor, @Nullable Object[] arguments);
  }

  private static Operation doing(Deed deed) {
    return (session, cursor, arguments) -> {
      deed.apply(session, cursor, arguments);
      return null;
    };
  }

  private static int number(@Nullable Object value) {
    return value instanceof Long whole ? whole.intValue() : 0;
  }

  private Expression given(int place) {
    if (written.get(place) instanceof Expression argument) {
      return argument;
    }
    throw Mistakes.wrongArguments(name.toUpperCase(Locale.ROOT));
  }

  private Expr value(int place) {
    return Computing.value(context, given(place));
  }

  private Expr integer(int place) {
    return Fitting.integer(context, given(place));
  }

  private Expr text(int place) {
    return Fitting.convert(context, value(place), Type.VARCHAR);
  }

  private Place place(int place) {
    return Place.of(context, given(place));
  }

  private Expr onAll(
      Type result,
      BiFunction<NumberedCursor.Numbering, @Nullable Object[], @Nullable Object> body,
      Expr... arguments) {
    return Reports.effect(name, (session, a) -> body.apply(NumberedCursor.Numbering.of(session), a))
        .call(result, arguments);
  }

  /** The first argument is the cursor's number. */
  private Expr onCursor(Type result, Operation body, Expr... further) {
    return new Expr.SessionCall(
        Reports.effect(
            name,
            (session, a) -> body.apply(session, NumberedCursor.Numbering.of(session).get(a[0]), a)),
        Stream.concat(Stream.of(integer(0)), Stream.of(further)).toList(),
        result);
  }

  /** The variable that held the cursor's number becomes NULL. */
  private Expr clearing(Expr call) {
    Column result = Column.fresh("", call.type());
    return new Expr.Let(
        result,
        call,
        Place.inTurn(List.of(place(0).storing(Expr.nullOf(Type.Simple.NULL)), result)));
  }

  private static Object executeAndFetch(
      SessionState session, NumberedCursor cursor, @Nullable Object[] arguments) {
    cursor.execute(session);
    boolean found = cursor.fetch(session);
    if (Objects.equals(arguments[1], true) && (!found || cursor.rows().next() != null)) {
      throw (found ? BlockError.SEVERAL_ROWS_FOR_INTO : BlockError.NO_ROW_FOR_INTO).error();
    }
    return found ? 1L : 0L;
  }

  /** Gives the last argument a value whose type is known only when the call runs. */
  private Expr output(
      Expr which,
      BiFunction<NumberedCursor, @Nullable Object, Expr.Constant> source,
      BiFunction<NumberedCursor, @Nullable Object[], @Nullable Object> finish) {
    Place target = place(2);
    Type wanted = DeclaredType.unconstrained(target.type().type());
    Map<Type, Evaluation> conversions = new ConcurrentHashMap<>();
    return target.storing(
        onCursor(
            wanted,
            (session, cursor, a) -> {
              Expr.Constant found = source.apply(cursor, a[1]);
              Evaluation conversion =
                  conversions.computeIfAbsent(
                      found.type(),
                      type -> {
                        Column given = Column.fresh("", type);
                        return Evaluator.compile(
                            Fitting.convert(context, given, wanted), List.of(given));
                      });
              Bindings bindings =
                  new Bindings() {
                    @Override
                    public SessionState session() {
                      return session;
                    }
                  };
              return finish.apply(
                  cursor,
                  new @Nullable Object[] {
                    a[1], conversion.evaluate(bindings, new @Nullable Object[] {found.value()})
                  });
            },
            which));
  }

  /** In the order of {@link SuppliedTypes#DESCRIPTION}, with Oracle's numbers for the types. */
  private static List<?> description(Column column) {
    record Facts(long code, long length, long precision, long scale) {}
    Facts facts =
        switch (column.type()) {
          case Type.Text text when text.equals(Type.STRING) -> new Facts(112, 4000, 0, 0);
          case Type.Text text ->
              new Facts(
                  text.padded() ? 96 : 1,
                  text.length() == Type.UNLIMITED ? 4000 : text.length(),
                  0,
                  0);
          case Type.Decimal(int precision, int scale) -> new Facts(2, 22, precision, scale);
          case Type.Int _ -> new Facts(2, 22, 38, 0);
          case Type.Simple.NUMBER -> new Facts(2, 22, 0, -127);
          case Type.Simple.REAL -> new Facts(100, 4, 0, 0);
          case Type.Simple.DOUBLE -> new Facts(101, 8, 0, 0);
          case Type date when date.equals(Type.DATE_WITH_TIME) || date == Type.Simple.DATE ->
              new Facts(12, 7, 0, 0);
          case Type.Timestamp stamp -> new Facts(180, 11, 0, stamp.scale());
          case Type.TimestampWithOffset stamp -> new Facts(181, 13, 0, stamp.scale());
          case Type.Instant stamp -> new Facts(231, 11, 0, stamp.scale());
          case Type.Binary bytes ->
              bytes.length() == Type.UNLIMITED
                  ? new Facts(113, 4000, 0, 0)
                  : new Facts(23, bytes.length(), 0, 0);
          default ->
              throw GeneralError.UNSUPPORTED.error(
                  "describing the type of the column " + column.name());
        };
    boolean isText = column.type() instanceof Type.Text;
    return Arrays.asList(
        facts.code(),
        facts.length(),
        column.name(),
        (long) column.name().length(),
        null,
        0L,
        facts.precision(),
        facts.scale(),
        isText ? 873L : 0L,
        isText ? 1L : 0L,
        true);
  }
}
