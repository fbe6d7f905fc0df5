package io.tarn.analysis.query;

import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import com.google.common.hash.Hashing;
import com.google.common.io.BaseEncoding;
import io.tarn.analysis.Context;
import io.tarn.analysis.Language;
import io.tarn.analysis.ddl.KeyDefinitions;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.arithmetic.Numbers;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.result.ValueText;
import io.tarn.ir.schema.Constraint;
import io.tarn.ir.schema.Table;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.Name;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Oracle's ROWID for a table with a primary key, from which it is computed, so that it outlasts a
 * statement.
 */
public final class RowAddresses {
  public static final String NAME = "ROWID";

  private static final int LENGTH = 18;
  private static final Pattern MENTION = Pattern.compile(NAME, Pattern.CASE_INSENSITIVE);
  private static final CharMatcher DIGITS = CharMatcher.inRange('0', '9');

  /**
   * A whole number keeps its order, which is mostly that of insertion, as Oracle's addresses are.
   */
  private static final ScalarFunction ADDRESS =
      ScalarFunction.specialised(
          "row_address",
          call ->
              values -> {
                String key =
                    IntStream.range(0, values.length)
                        .mapToObj(i -> ValueText.of(values[i], call.arguments().get(i).type()))
                        .collect(Collectors.joining("\0"));
                return Numbers.isNumber(call.arguments().getFirst().type())
                        && key.length() <= LENGTH
                        && DIGITS.matchesAllOf(key)
                    ? Strings.padStart(key, LENGTH, '0')
                    : "A"
                        + BaseEncoding.base64()
                            .encode(Hashing.murmur3_128().hashUnencodedChars(key).asBytes())
                            .substring(0, LENGTH - 1);
              });

  private RowAddresses() {}

  static boolean isWanted(Context context, Name table) {
    return context.has(Language.Trait.PSEUDOCOLUMNS)
        && MENTION.matcher(table.position().source().text()).find();
  }

  /** Null if the table has no primary key. */
  public static @Nullable Expr of(Table table, List<Column> row) {
    return KeyDefinitions.primaryKey(table)
        .filter(Constraint.Index::enforces)
        .map(key ->
            key.columns().stream()
                .<Expr>map(id -> row.get(table.columns().indexOf(table.column(id))))
                .toList())
        .map(key -> new Expr.Call(ADDRESS, key, Type.Text.varchar(LENGTH)))
        .orElse(null);
  }
}
