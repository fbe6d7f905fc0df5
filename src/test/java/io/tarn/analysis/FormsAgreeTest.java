package io.tarn.analysis;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.tarn.analysis.lpsql.ImpalaTypes;
import io.tarn.analysis.lpsql.Lpsql;
import io.tarn.analysis.lpsql.ProceduralTypes;
import io.tarn.analysis.plsql.function.OracleFunctions;
import io.tarn.analysis.plsql.type.OracleTypes;
import io.tarn.analysis.postgres.PostgresTypes;
import io.tarn.analysis.rules.TypeRules;
import io.tarn.analysis.tsql.Tsql;
import io.tarn.analysis.tsql.TsqlTypes;
import io.tarn.engine.Engine;
import io.tarn.engine.EngineConnection;
import io.tarn.engine.duckdb.DuckDbEngine;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.calendar.MomentReading;
import io.tarn.ir.function.cast.Cast;
import io.tarn.ir.function.cast.Lengths;
import io.tarn.ir.function.format.CultureText;
import io.tarn.ir.function.numeric.LongSums;
import io.tarn.ir.function.numeric.Numerics;
import io.tarn.ir.function.text.Markup;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.schema.Database;
import io.tarn.ir.session.Setting;
import io.tarn.ir.type.Type;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds the Java body and the DuckDB SQL of every entry to the same values and the same errors. */
class FormsAgreeTest {
  private static final int ROWS = 120;
  private static final Random RANDOM = new Random(Long.getLong("seed", 1));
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

  /** Each of these has a call that no other has, by its SQL or its types. */
  private static final List<Expr> EXPRESSIONS = new ArrayList<>();

  private static final Set<String> SEEN = new HashSet<>();
  private static final Set<ScalarFunction> COVERED = new HashSet<>();

  @BeforeAll
  static void generate() {
    GeneratedCalls tsql = calls(TSQL, TSQL_TYPES);
    tsql.ofOperators();
    tsql.ofFunctions(Tsql.LANGUAGE.functions());
    GeneratedCalls impala = calls(new ImpalaTypes(), List.of(Type.Simple.BOOLEAN, Type.Int.INT8));
    impala.ofOperators();
    impala.ofFunctions(Lpsql.LANGUAGE.functions());
    calls(new ProceduralTypes(), List.of()).ofOperators();
    PostgresTypes postgres = new PostgresTypes(Setting::initial);
    calls(postgres, POSTGRES_TYPES).ofOperators();
    new SignatureCalls(postgres, FormsAgreeTest::keepIfNew).all();
    OracleTypes oracleRules = new OracleTypes(Setting::initial);
    GeneratedCalls oracle = calls(oracleRules, List.of(Type.Simple.NUMBER, Type.DATE_WITH_TIME));
    oracle.ofOperators();
    oracle.ofFunctions(OracleFunctions.LIBRARY);
    OracleCalls.all(oracleRules).forEach(FormsAgreeTest::keepIfNew);
    ArrayCalls.all(SHARED_TYPES).forEach(FormsAgreeTest::keepIfNew);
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

  @Test
  void everyEntryWithSqlIsTried() throws IllegalAccessException {
    Set<String> untried = new TreeSet<>();
    for (JavaClass holder : new ClassFileImporter().importPackages("io.tarn.ir.function")) {
      for (Field field : holder.reflect().getFields()) {
        Object value =
            Modifier.isStatic(field.getModifiers()) && field.trySetAccessible()
                ? field.get(null)
                : null;
        if (value instanceof Cast cast && COVERED.contains(cast.orNull())) {
          continue;
        }
        if ((value instanceof Cast cast ? cast.failing() : value) instanceof ScalarFunction entry
            && !entry.duckDbForm().equals(ScalarFunction.SqlForm.NONE)
            && !entry.isVolatile()
            && !COVERED.contains(entry)) {
          untried.add(holder.getSimpleName() + "." + field.getName());
        }
      }
    }
    assertEquals(Set.of(), untried, "GeneratedCalls makes no call for which these have SQL");
  }

  @Test
  void bothFormsGiveTheSame(@TempDir Path folder) {
    List<String> differences = new ArrayList<>();
    try (Engine engine = DuckDbEngine.start(folder);
        EngineConnection connection = engine.connect()) {
      for (Expr expr : EXPRESSIONS) {
        new Trial(connection, expr).difference(RANDOM, ROWS).ifPresent(differences::add);
      }
    }
    assertEquals("", String.join("\n", differences));
  }

  private static Type collated(String name) {
    return Type.Text.varchar(20).withCollation(TSQL.collation(name));
  }

  private static GeneratedCalls calls(TypeRules rules, List<Type> own) {
    return new GeneratedCalls(
        rules,
        Stream.concat(SHARED_TYPES.stream(), own.stream()).toList(),
        RANDOM,
        FormsAgreeTest::keepIfNew);
  }

  private static void keepIfNew(Expr expr) {
    List<Expr> parts = Trial.parts(expr);
    if (!parts.stream().allMatch(FormsAgreeTest::runsInBoth)
        || parts.stream().noneMatch(Column.class::isInstance)) {
      return;
    }
    boolean isNew = false;
    for (Expr part : parts) {
      if (part instanceof Expr.Call call
          && call.function().duckDbForm().templateFor(call) instanceof String sql) {
        isNew |= COVERED.add(call.function());
        isNew |=
            SEEN.add(sql + call.arguments().stream().limit(2).map(FormsAgreeTest::kind).toList());
      }
    }
    if (isNew) {
      EXPRESSIONS.add(expr);
    }
  }

  private static String kind(Expr argument) {
    return argument instanceof Expr.Constant
        ? "constant"
        : argument.type() instanceof Type.Text ? "text" : argument.type().toString();
  }

  private static boolean runsInBoth(Expr part) {
    return switch (part) {
      case Expr.Call call when call.function().isVolatile() -> false;
      case Expr.SessionCall _, Expr.Subquery _ -> false;
      default -> true;
    };
  }
}
