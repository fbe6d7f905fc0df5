package io.tarn.analysis.routine;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import io.tarn.analysis.postgres.PostgresTypes;
import io.tarn.analysis.postgres.function.Definition;
import io.tarn.analysis.postgres.function.PostgresFunctions;
import io.tarn.analysis.rules.BuiltIn;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.session.Setting;
import io.tarn.ir.type.Type;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Binds a call of each built-in that {@link Footprint} takes as stable, to see that it is. */
final class FootprintTest {
  private static final PostgresFunctions LIBRARY = PostgresFunctions.LIBRARY;
  private static final PostgresTypes RULES = new PostgresTypes(Setting::initial);

  /** These cannot be bound without a statement or a user's type. None is volatile. */
  private static final String UNBOUND =
      """
      _pg_truetypid _pg_truetypmod bool bpchar cidr coalesce count date decode enum_first enum_last
      enum_range float4 float8 greatest inet int2 int4 int8 json_extract_path json_extract_path_text
      json_populate_record json_populate_recordset json_to_record json_to_recordset
      jsonb_extract_path jsonb_extract_path_text jsonb_populate_record jsonb_populate_recordset
      jsonb_to_record jsonb_to_recordset least mode money name nullif numeric nvl oid
      percentile_cont percentile_disc regclass regtype row_to_json text varchar
      """;

  @Test
  void knowsEveryVolatileBuiltIn() {
    List<String> unbound = Splitter.onPattern("\\s").omitEmptyStrings().splitToList(UNBOUND);
    assertThat(LIBRARY.names()).containsAll(unbound);
    assertThat(LIBRARY.names())
        .filteredOn(name -> !Footprint.mayBeVolatile(name) && !unbound.contains(name))
        .allSatisfy(name -> assertThat(isVolatile(name)).as("%s is volatile", name).isFalse());
  }

  @Test
  void seesVolatilityInABoundCall() {
    assertThat(List.of("clock_timestamp", "pg_sleep", "gp_truncate_error_log"))
        .allMatch(FootprintTest::isVolatile);
  }

  private static boolean isVolatile(String name) {
    assertThat(LIBRARY.definitions(name)).as("the signatures of %s", name).isNotEmpty();
    return LIBRARY.definitions(name).stream()
        .filter(each -> each.kind() == BuiltIn.Kind.SCALAR || each.kind() == BuiltIn.Kind.SET)
        .map(each -> LIBRARY.call(RULES, name, arguments(each)))
        .anyMatch(call -> Contents.of(call).isVolatile());
  }

  private static List<Expr> arguments(Definition definition) {
    return definition.candidate().parameters().stream()
        .<Expr>map(parameter -> Column.fresh("", concrete(parameter.type())))
        .toList();
  }

  private static Type concrete(Type type) {
    if (type == Type.Pseudo.ARRAY || type == Type.Pseudo.COMPATIBLE_ARRAY) {
      return new Type.Array(Type.STRING);
    }
    return type instanceof Type.Pseudo ? Type.STRING : type;
  }
}
