package io.tarn.analysis.tsql.system;

import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Schema;
import io.tarn.ir.schema.TableColumn;
import io.tarn.ir.type.Collation;
import io.tarn.ir.type.Type;
import java.util.Arrays;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A type as SQL Server's catalog describes it.
 *
 * @param name that of the user's type, or else of the base
 * @param length in bytes; -1 for max
 */
record TypeFacts(
    BaseType base,
    long userId,
    String name,
    @Nullable Schema schema,
    int length,
    int precision,
    int scale,
    @Nullable String collation,
    boolean nullable) {
  /** The ids of users' types come after that of sysname. */
  static final int SYSNAME = 256;

  /** What is shown for a number that declares no scale. */
  private static final int SCALE_OF_ANY_NUMBER = 16;

  /** The rows of sys.types. */
  static Stream<TypeFacts> all(Inventory inventory) {
    Stream<TypeFacts> builtIn =
        Arrays.stream(BaseType.values())
            .filter(base -> base != BaseType.TABLE_TYPE)
            .map(base ->
                new TypeFacts(
                    base,
                    base.id(),
                    base.spelling(),
                    null,
                    base.length(),
                    base.precision(),
                    base.scale(),
                    base.isText() ? inventory.collation() : null,
                    base != BaseType.TIMESTAMP));
    Stream<TableColumn> named =
        Stream.concat(
            Stream.of(new TableColumn(0, "", SystemView.NAME, "sysname", false, null, null)),
            inventory.types().map(type -> Shapes.of(inventory, type)));
    return Stream.concat(builtIn, named.map(column -> of(inventory, column)));
  }

  static TypeFacts of(Inventory inventory, TableColumn column) {
    BaseType base = BaseType.of(column.type(), column.declaredType());
    CatalogObject alias =
        column.aliasType() == 0 ? null : inventory.catalog().byId(column.aliasType());
    boolean isName = column.declaredType().equals("sysname");
    String collation =
        column.type() instanceof Type.Text text && text.collation() instanceof Collation own
            ? own.name()
            : inventory.collation();
    int scale = scale(column.type(), base);
    return new TypeFacts(
        base,
        alias != null ? SYSNAME + alias.id() : isName ? SYSNAME : base.id(),
        alias != null ? alias.name() : isName ? "sysname" : base.spelling(),
        alias == null ? null : (Schema) inventory.catalog().byId(alias.parent()),
        length(column.type(), base, scale),
        precision(column.type(), base, scale),
        scale,
        base.isText() ? collation : null,
        column.nullable());
  }

  boolean isUserDefined() {
    return userId > SYSNAME;
  }

  /** The most characters, or bytes of binary data; null for other types. */
  @Nullable Integer characters() {
    return switch (base) {
      case TEXT, IMAGE -> Integer.MAX_VALUE;
      case NTEXT -> Integer.MAX_VALUE / 2;
      case XML, TABLE_TYPE -> -1;
      case SQL_VARIANT -> 0;
      default ->
          base.hasLength()
              ? Integer.valueOf(base.isNational() && length > 0 ? length / 2 : length)
              : null;
    };
  }

  @Nullable Integer octets() {
    return characters() instanceof Integer most
        ? Integer.valueOf(base.isNational() && most > 0 ? most * 2 : most)
        : null;
  }

  /** What the older interfaces call precision, which for text is its length. */
  int size() {
    return characters() instanceof Integer most
        ? most
        : base == BaseType.UNIQUEIDENTIFIER ? 16 : precision;
  }

  /** The scale of an exact number or a time; otherwise null. */
  @Nullable Integer optionalScale() {
    return base.isTemporal() || (base.isNumber() && !base.isApproximate()) ? scale : null;
  }

  /** The base type as it would be declared. */
  String declaration() {
    return base.spelling()
        + switch (base) {
          case DECIMAL, NUMERIC -> "(" + precision + "," + scale + ")";
          case TIME, DATETIME2, DATETIMEOFFSET -> "(" + scale + ")";
          default ->
              base.hasLength()
                  ? "(" + (length < 0 ? "max" : String.valueOf(characters())) + ")"
                  : "";
        };
  }

  private static int scale(Type type, BaseType base) {
    return switch (type) {
      case Type.Decimal decimal -> Math.clamp(decimal.scale(), 0, Type.Decimal.MAX_PRECISION);
      case Type.Simple.NUMBER -> SCALE_OF_ANY_NUMBER;
      case Type.Instant moment -> moment.scale();
      case Type.Time time -> time.scale();
      case Type.Timestamp moment -> moment.scale();
      case Type.TimestampWithOffset moment -> moment.scale();
      default -> base.scale();
    };
  }

  private static int precision(Type type, BaseType base, int scale) {
    return switch (type) {
      case Type.Decimal decimal -> Math.min(decimal.precision(), Type.Decimal.MAX_PRECISION);
      case Type.Time _, Type.Timestamp _, Type.TimestampWithOffset _, Type.Instant _ ->
          base.precision() - base.scale() + (scale == 0 ? -1 : scale);
      default -> base.precision();
    };
  }

  private static int length(Type type, BaseType base, int scale) {
    return switch (type) {
      case Type.Text text when base.hasLength() ->
          text.length() < 0 || text.length() > base.length()
              ? -1
              : text.length() * (text.national() ? 2 : 1);
      case Type.Binary binary when base.hasLength() -> binary.length();
      case Type.Decimal(int digits, _) ->
          digits <= 9 ? 5 : digits <= 19 ? 9 : digits <= 28 ? 13 : 17;
      case Type.Time _, Type.Timestamp _, Type.TimestampWithOffset _ ->
          base.length() - (scale <= 2 ? 2 : scale <= 4 ? 1 : 0);
      default -> base.hasLength() ? -1 : base.length();
    };
  }
}
