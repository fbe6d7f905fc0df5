package io.tarn.analysis;

import io.tarn.analysis.lpsql.ImpalaTypes;
import io.tarn.analysis.lpsql.Lpsql;
import io.tarn.analysis.lpsql.ProceduralTypes;
import io.tarn.analysis.plsql.function.OracleFunctions;
import io.tarn.analysis.plsql.type.OracleTypes;
import io.tarn.analysis.postgres.PostgresTypes;
import io.tarn.analysis.rules.TypeRules;
import io.tarn.analysis.tsql.Tsql;
import io.tarn.analysis.tsql.TsqlTypes;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.calendar.MomentReading;
import io.tarn.ir.function.cast.Lengths;
import io.tarn.ir.function.collection.Members;
import io.tarn.ir.function.format.CultureText;
import io.tarn.ir.function.numeric.LongSums;
import io.tarn.ir.function.numeric.Numerics;
import io.tarn.ir.function.text.Markup;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.schema.Database;
import io.tarn.ir.session.Setting;
import io.tarn.ir.type.Type;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Expressions from every dialect's rules that between them call the entries in each of their forms.
 */
public final class EntryCalls {
  private static final TypeRules TSQL = new TsqlTypes(Database.DEFAULT_COLLATION, Setting::initial);

  private static final List<Type> SHARED_TYPES =
      List.of(
          Type.Int.INT16,
          Type.Int.INT32,
          Type.Int.INT64,
          new Type.Decimal(4, 4),
          new Type.Decimal(12, 2),
          new Type.Decimal(18, 0),
          new Type.Decimal(25, 6),
          new Type.Decimal(38, 0),
          new Type.Decimal(38, 18),
          Type.Simple.REAL,
          Type.Simple.DOUBLE,
          Type.STRING,
          Type.Text.varchar(3),
          new Type.Text(5, true, false, null),
          Type.Simple.DATE,
          new Type.Timestamp(6),
          new Type.Binary(Type.UNLIMITED, false));

  private static final List<Type> TSQL_TYPES =
      List.of(
          Type.Simple.BIT,
          Type.Int.UINT8,
          Type.Money.MONEY,
          Type.Money.SMALL_MONEY,
          Type.Text.nvarchar(2),
          Type.Text.nvarchar(40),
          new Type.Text(3, true, true, null),
          collated("Latin1_General_CS_AS"),
          collated("Latin1_General_CI_AI"),
          collated("Latin1_General_BIN2"),
          new Type.Binary(2, true),
          Type.Simple.DATETIME,
          Type.Simple.SMALL_DATETIME,
          new Type.Timestamp(0),
          new Type.Time(0),
          new Type.Time(7),
          new Type.TimestampWithOffset(3),
          Type.Simple.UUID);

  private static final List<Type> POSTGRES_TYPES =
      List.of(
          Type.Simple.BOOLEAN,
          Type.Simple.NUMBER,
          Type.Simple.INTERVAL,
          new Type.Instant(6),
          Type.ObjectId.OID);

  private final Random random;
  private final Function<Expr.Call, @Nullable String> variant;
  private final List<Expr> expressions = new ArrayList<>();
  private final Set<String> seen = new HashSet<>();
  private final Set<ScalarFunction> covered = new HashSet<>();

  /** The function names what a call tests, or gives null if it has no SQL. */
  public EntryCalls(Random random, Function<Expr.Call, @Nullable String> variant) {
    this.random = random;
    this.variant = variant;
    generate();
  }

  /** Each of these has a variant that none before it has. */
  public List<Expr> expressions() {
    return expressions;
  }

  public Set<ScalarFunction> covered() {
    return covered;
  }

  private void generate() {
    GeneratedCalls tsql = calls(TSQL, TSQL_TYPES);
    tsql.ofOperators();
    tsql.ofFunctions(Tsql.LANGUAGE.functions());
    GeneratedCalls impala = calls(new ImpalaTypes(), List.of(Type.Simple.BOOLEAN, Type.Int.INT8));
    impala.ofOperators();
    impala.ofFunctions(Lpsql.LANGUAGE.functions());
    calls(new ProceduralTypes(), List.of()).ofOperators();
    PostgresTypes postgres = new PostgresTypes(Setting::initial);
    calls(postgres, POSTGRES_TYPES).ofOperators();
    new SignatureCalls(postgres, this::keepIfNew).all();
    OracleTypes oracleRules = new OracleTypes(Setting::initial);
    GeneratedCalls oracle = calls(oracleRules, List.of(Type.Simple.NUMBER, Type.DATE_WITH_TIME));
    oracle.ofOperators();
    // The scale of Oracle's NUMBER means nothing, so its functions are compared by their keys.
    new GeneratedCalls(
            oracleRules,
            oracle.types(),
            oracle.random(),
            call ->
                keepIfNew(call.type() == Type.Simple.NUMBER ? oracleRules.equalityKey(call) : call))
        .ofFunctions(OracleFunctions.LIBRARY);
    OracleCalls.all(oracleRules).forEach(this::keepIfNew);
    ArrayCalls.all(SHARED_TYPES).forEach(this::keepIfNew);
    // These are made by clauses or settings, or need arguments that chance seldom gives.
    Expr text = Column.fresh("", Type.STRING);
    keepIfNew(Markup.ENCLOSE.call(Type.STRING, Expr.string("<"), text, Expr.string(">")));
    keepIfNew(Lengths.CONCATENATE_PRESENT.call(Type.STRING, text, Column.fresh("", Type.STRING)));
    Expr number = Column.fresh("", Type.Simple.NUMBER);
    for (int place = 0; place < LongSums.GROUPS; place++) {
      keepIfNew(LongSums.GROUP.call(Type.Int.INT64, number, Expr.integer(place)));
    }
    for (Type dividend : List.of(Type.Int.INT64, new Type.Decimal(12, 2), new Type.Decimal(4, 4))) {
      for (Type divisor : List.of(Type.Int.INT16, new Type.Decimal(9, 3))) {
        for (Type result :
            List.of(Type.Int.INT32, new Type.Decimal(20, 2), new Type.Decimal(7, 6))) {
          keepIfNew(
              Numerics.FIT_QUOTIENT.call(
                  result, Column.fresh("", dividend), Column.fresh("", divisor)));
        }
      }
    }
    keepIfNew(LongSums.REST.call(number.type(), number));
    keepIfNew(
        Members.ADOPTED.call(
            new Type.Array(Type.Int.INT32, new Type.Collection("numbers", null, 0)),
            Column.fresh("", new Type.Array(Type.Int.INT32))));
    keepIfNew(
        Numerics.WITH_SCALE.call(
            number.type(), Column.fresh("", new Type.Decimal(12, 2)), Expr.integer(2)));
    for (Type type : List.of(Type.Simple.DATE, new Type.Timestamp(6))) {
      Expr now = new Expr.Constant(Instant.EPOCH, new Type.Instant(6));
      keepIfNew(MomentReading.READ.call(type, text, now, Expr.string("dmy"), Expr.string("UTC")));
    }
    keepIfNew(Markup.XML_CONTENT.call(Type.STRING, text));
    keepIfNew(Markup.XML_FRAGMENT.call(Type.STRING, text));
    for (String pattern : List.of("yyyy-MM-dd HH:mm:ss.fff", "dddd, MMMM dd yy", "ddd MMM hh tt")) {
      Expr moment = Column.fresh("", new Type.Timestamp(6));
      keepIfNew(
          CultureText.FORMAT.call(Type.STRING, moment, Expr.string(pattern), Expr.string("en-US")));
    }
  }

  private static Type collated(String name) {
    return Type.Text.varchar(20).withCollation(TSQL.collation(name));
  }

  private GeneratedCalls calls(TypeRules rules, List<Type> own) {
    return new GeneratedCalls(
        rules,
        Stream.concat(SHARED_TYPES.stream(), own.stream()).toList(),
        random,
        this::keepIfNew);
  }

  public void keepIfNew(Expr expr) {
    List<Expr> parts = Trial.parts(expr);
    if (!parts.stream().allMatch(EntryCalls::runsInBoth)
        || parts.stream().noneMatch(Column.class::isInstance)) {
      return;
    }
    boolean isNew = false;
    for (Expr part : parts) {
      if (part instanceof Expr.Call call && variant.apply(call) instanceof String sql) {
        isNew |= covered.add(call.function());
        isNew |= seen.add(sql);
      }
    }
    if (isNew) {
      expressions.add(expr);
    }
  }

  private static boolean runsInBoth(Expr part) {
    return switch (part) {
      case Expr.Call call when call.function().isVolatile() -> false;
      case Expr.SessionCall _, Expr.Subquery _ -> false;
      default -> true;
    };
  }
}
