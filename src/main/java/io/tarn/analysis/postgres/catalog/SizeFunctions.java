package io.tarn.analysis.postgres.catalog;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Iterables;
import com.google.common.primitives.Doubles;
import io.tarn.analysis.postgres.function.Signatures;
import io.tarn.ir.error.CatalogError;
import io.tarn.ir.function.arithmetic.Numbers;
import io.tarn.ir.schema.Database;
import io.tarn.ir.text.NumberText;
import io.tarn.ir.text.TypeIdentity;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;

/**
 * The sizes of tables and databases, which are those of their committed files. An index takes no
 * space.
 */
final class SizeFunctions {
  private static final List<String> UNITS = List.of("bytes", "kB", "MB", "GB", "TB", "PB");
  private static final BigDecimal STEP = BigDecimal.valueOf(1024);
  private static final BigDecimal TEN_STEPS = BigDecimal.valueOf(10 * 1024);

  private SizeFunctions() {}

  static void define(Signatures all) {
    CatalogFunctions.define(
        all,
        "pg_table_size|pg_total_relation_size(regclass) int8; pg_relation_size(regclass, text = main) int8",
        given ->
            given
                .relation()
                .map(each ->
                    given.values().size() == 1 || given.text(1).equals("main")
                        ? each.bytes()
                        : 0L));
    CatalogFunctions.define(
        all, "pg_indexes_size(regclass) int8", given -> given.relation().map(_ -> 0L));
    CatalogFunctions.define(
        all, "pg_database_size(name) int8; pg_database_size(oid) int8", SizeFunctions::ofDatabase);
    all.java(
        "pg_size_pretty(int8) text; pg_size_pretty(numeric) text",
        a -> pretty(Numbers.exact(a[0])));
    all.java("pg_size_bytes(text) int8", a -> bytes((String) a[0]));
  }

  private static long ofDatabase(CatalogFunctions.Given given) {
    Survey survey = given.survey();
    Object wanted = given.values().getFirst();
    Database database =
        survey
            .databases()
            .filter(each ->
                wanted instanceof String name
                    ? each.name().equalsIgnoreCase(name)
                    : TypeIdentity.oidOfObject(each.id()) == given.oid(0))
            .findFirst()
            .orElseThrow(() -> CatalogError.NO_DATABASE_NAMED.error(wanted));
    return survey.tablesOf(database).mapToLong(survey::bytesOf).sum();
  }

  /** A size moves to the next unit once it is ten of those. */
  private static String pretty(BigDecimal bytes) {
    BigDecimal size = bytes;
    int unit = 0;
    while (size.abs().compareTo(TEN_STEPS) >= 0 && unit + 1 < UNITS.size()) {
      size = bytes.divide(STEP.pow(++unit), 0, RoundingMode.HALF_UP);
    }
    return size.toPlainString() + " " + UNITS.get(unit);
  }

  private static long bytes(String text) {
    String number = CharMatcher.forPredicate(Character::isLetter).trimTrailingFrom(text.strip());
    String unit = text.strip().substring(number.length());
    int steps = unit.isEmpty() ? 0 : Iterables.indexOf(UNITS, unit::equalsIgnoreCase);
    if (steps < 0
        || !(Doubles.tryParse(number.strip()) instanceof Double size)
        || !(Math.abs(size) < Math.scalb(1.0, Long.SIZE - 1 - 10 * steps))) {
      throw CatalogError.INVALID_SIZE.error(text);
    }
    return NumberText.numeric(number)
        .multiply(STEP.pow(steps))
        .setScale(0, RoundingMode.HALF_UP)
        .longValue();
  }
}
