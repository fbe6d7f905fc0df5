package io.tarn.analysis.dml;

import com.google.common.io.BaseEncoding;
import io.tarn.analysis.Context;
import io.tarn.ir.function.arithmetic.Numbers;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.program.Command;
import io.tarn.ir.program.Deferred;
import io.tarn.ir.schema.Code;
import io.tarn.ir.schema.Facet;
import io.tarn.ir.schema.Table;
import io.tarn.ir.session.CursorState;
import io.tarn.ir.type.Type;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The partitions that INTERVAL and AUTOMATIC imply. Nothing records them: one is listed while it
 * has rows, and its name spells a key that lies in it, so that name still works once it is empty.
 */
public final class ImpliedSlices {
  private static final String PREFIX = "SYS_P0";
  private static final DateTimeFormatter MOMENT =
      DateTimeFormatter.ofPattern("uuuuMMddHHmmss", Locale.ROOT);
  private static final DateTimeFormatter SHOWN =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT);
  private static final String MIDNIGHT = "000000";

  private ImpliedSlices() {}

  /** Those that have rows now, in order, as they would be defined. */
  public static List<Facet.Sliced.Part> of(Context context, Table table) {
    SlicedRows slices = new SlicedRows(context, table);
    Facet.Sliced scheme = slices.scheme();
    if (scheme.interval() == null && !scheme.automatic()) {
      return List.of();
    }
    Type type = table.column(scheme.columns().getFirst()).type();
    Deferred<Command> query = Deferred.of(new Command.Query(slices.implied()));
    CursorState rows = context.uncached().running().open(query, true);
    try {
      List<Facet.Sliced.Part> parts = new ArrayList<>();
      for (@Nullable Object[] row = rows.next(); row != null; row = rows.next()) {
        parts.add(
            new Facet.Sliced.Part(
                name(row[0]), List.of(new Code(scheme.dialect(), literal(row[1], type)))));
      }
      return parts;
    } finally {
      rows.release();
    }
  }

  private static String name(@Nullable Object key) {
    return PREFIX
        + switch (key) {
          case null -> "";
          case LocalDateTime moment -> MOMENT.format(moment).replaceFirst(MIDNIGHT + "$", "");
          case Number number -> plain(number).replace('-', 'M').replace('.', '_');
          default -> BaseEncoding.base16().encode(key.toString().getBytes(StandardCharsets.UTF_8));
        };
  }

  /**
   * The key that a name spells; null if it is no such name. Takes the type that {@link #keyType}
   * gives.
   */
  static @Nullable Expr keyNamed(String name, Type type) {
    if (!name.startsWith(PREFIX)) {
      return null;
    }
    String key = name.substring(PREFIX.length());
    try {
      return new Expr.Constant(
          key.isEmpty()
              ? null
              : switch (type) {
                case Type.Timestamp _ ->
                    LocalDateTime.parse(key.length() == 8 ? key + MIDNIGHT : key, MOMENT);
                case Type.Text _ ->
                    new String(BaseEncoding.base16().decode(key), StandardCharsets.UTF_8);
                default -> new BigDecimal(key.replace('M', '-').replace('_', '.'));
              },
          type);
    } catch (IllegalArgumentException | DateTimeException _) {
      return null;
    }
  }

  static Type keyType(Type column) {
    return column instanceof Type.Text
        ? column
        : Numbers.isNumber(column) ? Type.Simple.NUMBER : Type.DATE_WITH_TIME;
  }

  /** A bound as Oracle's dictionary writes it, whose text scripts cut up or run. */
  public static String literal(@Nullable Object value, Type column) {
    return switch (value) {
      case null -> "NULL";
      case LocalDateTime moment ->
          (column.equals(Type.DATE_WITH_TIME)
                  ? "TO_DATE(' %s', 'SYYYY-MM-DD HH24:MI:SS', 'NLS_CALENDAR=GREGORIAN')"
                  : "TIMESTAMP' %s'")
              .formatted(SHOWN.format(moment));
      case Number number -> plain(number);
      default -> "'" + value.toString().replace("'", "''") + "'";
    };
  }

  private static String plain(Number number) {
    return new BigDecimal(number.toString()).stripTrailingZeros().toPlainString();
  }
}
