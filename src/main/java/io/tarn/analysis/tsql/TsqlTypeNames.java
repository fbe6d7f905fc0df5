package io.tarn.analysis.tsql;

import io.tarn.analysis.rules.TypeRules;
import io.tarn.analysis.type.Decimals;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.SyntaxError;
import io.tarn.ir.error.TypeError;
import io.tarn.ir.function.cast.Lengths;
import io.tarn.ir.function.temporal.Moments;
import io.tarn.ir.type.Type;
import io.tarn.ir.type.TypeLabel;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The names of T-SQL's types, and their limits. */
final class TsqlTypeNames {
  /** The most bytes of a text or binary type that is not {@code max}. */
  static final int MOST_BYTES = 8000;

  static final int MOST_TIME_SCALE = 7;

  private TsqlTypeNames() {}

  static @Nullable Type type(String name, List<Integer> arguments, TypeRules.TypeUse use) {
    return switch (name) {
      case "varchar", "char varying", "character varying" ->
          text(name, arguments, use, false, false);
      case "char", "character" -> text(name, arguments, use, true, false);
      case "nvarchar", "nchar varying", "national char varying", "national character varying" ->
          text(name, arguments, use, false, true);
      case "nchar", "national char", "national character" -> text(name, arguments, use, true, true);
      case "varbinary", "binary varying" ->
          new Type.Binary(length(name, arguments, use, false, MOST_BYTES), false);
      case "binary" -> new Type.Binary(length(name, arguments, use, true, MOST_BYTES), true);
      case "decimal", "dec", "numeric" -> decimal(arguments);
      case "float" -> floating(arguments);
      case "time" -> new Type.Time(scale(arguments));
      case "datetime2" -> new Type.Timestamp(scale(arguments));
      case "datetimeoffset" -> new Type.TimestampWithOffset(scale(arguments));
      case "rowversion", "timestamp", "geography", "geometry", "hierarchyid", "vector", "json" ->
          throw GeneralError.UNSUPPORTED.error("the type " + name);
      default -> {
        Type type = plain(name);
        if (type != null && !arguments.isEmpty()) {
          throw TypeError.TYPE_TAKES_NO_LENGTH.error(name);
        }
        yield type;
      }
    };
  }

  static String declarationOf(Type type) {
    return switch (type) {
      case Type.Decimal(int precision, int scale) -> "decimal(" + precision + "," + scale + ")";
      case Type.Text text when text.equals(Type.XML) -> TypeLabel.of(type);
      case Type.Text _, Type.Binary _ -> {
        int length = Lengths.lengthOf(type);
        yield TypeLabel.of(type) + "(" + (length == Type.UNLIMITED ? "max" : length) + ")";
      }
      case Type.Time _, Type.Timestamp _, Type.TimestampWithOffset _ ->
          TypeLabel.of(type) + "(" + Moments.scaleOf(type) + ")";
      default -> TypeLabel.of(type);
    };
  }

  /** The greatest length of a text or binary type of this kind, short of {@code max}. */
  static int longest(Type kind) {
    return kind instanceof Type.Text text && text.national() ? MOST_BYTES / 2 : MOST_BYTES;
  }

  private static @Nullable Type plain(String name) {
    return switch (name) {
      case "int", "integer" -> Type.Int.INT32;
      case "bigint" -> Type.Int.INT64;
      case "smallint" -> Type.Int.INT16;
      case "tinyint" -> Type.Int.UINT8;
      case "bit" -> Type.Simple.BIT;
      case "money" -> Type.Money.MONEY;
      case "smallmoney" -> Type.Money.SMALL_MONEY;
      case "real" -> Type.Simple.REAL;
      case "double precision" -> Type.Simple.DOUBLE;
      case "date" -> Type.Simple.DATE;
      case "datetime" -> Type.Simple.DATETIME;
      case "smalldatetime" -> Type.Simple.SMALL_DATETIME;
      case "uniqueidentifier" -> Type.Simple.UUID;
      case "sql_variant" -> Type.Simple.ANY;
      case "sysname" -> Type.Text.nvarchar(128);
      case "text" -> Type.STRING;
      case "xml" -> Type.XML;
      case "ntext", "national text" -> Type.Text.nvarchar(Type.UNLIMITED);
      case "image" -> new Type.Binary(Type.UNLIMITED, false);
      default -> null;
    };
  }

  private static Type text(
      String name,
      List<Integer> arguments,
      TypeRules.TypeUse use,
      boolean padded,
      boolean national) {
    return new Type.Text(
        length(name, arguments, use, padded, national ? MOST_BYTES / 2 : MOST_BYTES),
        padded,
        national,
        null);
  }

  private static int length(
      String name, List<Integer> arguments, TypeRules.TypeUse use, boolean padded, int most) {
    int length = only(arguments, use == TypeRules.TypeUse.CAST ? 30 : 1);
    if (length == Type.UNLIMITED && padded) {
      throw SyntaxError.SYNTAX.error("max");
    }
    if (length == 0) {
      throw TypeError.BAD_TYPE_LENGTH.error(length);
    }
    if (length > most) {
      throw TypeError.TYPE_TOO_LONG.error(length, name, most);
    }
    return length;
  }

  private static Type decimal(List<Integer> arguments) {
    return arguments.isEmpty()
        ? new Type.Decimal(18, 0)
        : Decimals.declared(arguments.getFirst(), only(arguments.subList(1, arguments.size()), 0));
  }

  private static Type floating(List<Integer> arguments) {
    int bits = only(arguments, 53);
    if (bits < 1) {
      throw TypeError.BAD_TYPE_LENGTH.error(bits);
    }
    if (bits > 53) {
      throw TypeError.PRECISION_TOO_GREAT.error(bits, 53);
    }
    return bits <= 24 ? Type.Simple.REAL : Type.Simple.DOUBLE;
  }

  private static int scale(List<Integer> arguments) {
    int scale = only(arguments, MOST_TIME_SCALE);
    if (scale < 0 || scale > MOST_TIME_SCALE) {
      throw TypeError.BAD_TYPE_SCALE.error(scale);
    }
    return scale;
  }

  private static int only(List<Integer> arguments, int otherwise) {
    if (arguments.size() > 1) {
      throw SyntaxError.SYNTAX.error(",");
    }
    return arguments.isEmpty() ? otherwise : arguments.getFirst();
  }
}
