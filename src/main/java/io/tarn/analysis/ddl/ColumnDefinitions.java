package io.tarn.analysis.ddl;

import io.tarn.analysis.Context;
import io.tarn.analysis.Definitions;
import io.tarn.analysis.TypeNames;
import io.tarn.analysis.query.ExpressionBinder;
import io.tarn.analysis.rules.TypeRules;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.error.TableDefinitionError;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.schema.Counter;
import io.tarn.ir.schema.Openness;
import io.tarn.ir.schema.Table;
import io.tarn.ir.schema.TableColumn;
import io.tarn.ir.schema.UserType;
import io.tarn.ir.session.Setting;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.ColumnDefinition;
import io.tarn.syntax.tree.ConstraintDefinition;
import io.tarn.syntax.tree.Ddl;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.TableDefinition;
import io.tarn.syntax.tree.TypeName;
import java.math.BigInteger;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Adds the columns that a statement declares to a table. */
final class ColumnDefinitions {
  private static final int LONG_DIGITS = 18;

  private final TableDraft draft;
  private final Context context;

  ColumnDefinitions(TableDraft draft) {
    this.draft = draft;
    this.context = draft.context().procedural(false);
  }

  /** A computed column may read columns declared after it, so its type is found last. */
  void add(TableDefinition elements) {
    for (ColumnDefinition written : elements.columns()) {
      try {
        int id = draft.newColumnId();
        draft.add(
            written.computed() == null
                ? stored(id, written, isInPrimaryKey(elements, written))
                : new TableColumn(
                    id,
                    written.name(),
                    Type.Simple.NULL,
                    "",
                    true,
                    null,
                    Defining.code(context, written.computed().value().text())));
        if (written.comment() != null) {
          draft.note(Notes.ofColumn(id, Notes.COMMENT), written.comment());
        }
      } catch (SqlException e) {
        throw e.at(written.position());
      }
    }
    for (ColumnDefinition written : elements.columns()) {
      if (written.computed() instanceof ColumnDefinition.Computed computed) {
        TableColumn untyped = draft.table().column(written.name()).orElseThrow();
        draft.replace(
            untyped,
            ExpressionBinder.at(
                written.position(),
                () ->
                    computed(
                        untyped, computed, written.nullable(), isInPrimaryKey(elements, written))));
      }
    }
    if (draft.table().columns().stream().allMatch(column -> column.computed() != null)) {
      throw TableDefinitionError.NO_DATA_COLUMN.error(draft.name());
    }
  }

  /**
   * A column that is not computed. Unless it says otherwise, it allows NULL if its type and its
   * role do.
   */
  TableColumn stored(int id, ColumnDefinition written, boolean inPrimaryKey) {
    TypeName name = Objects.requireNonNull(written.type());
    Type type =
        collated(
            written.name().equalsIgnoreCase(Openness.EXTRA)
                ? TypeNames.unlimited(
                    TypeNames.resolve(context, name, TypeRules.TypeUse.DECLARATION), name)
                : TypeNames.resolve(context, name, TypeRules.TypeUse.DECLARATION),
            written.collation());
    UserType alias = UserTypes.aliasNamed(context, name);
    Ddl.CreateAliasType definition =
        alias == null || alias.shape() != null
            ? null
            : (Ddl.CreateAliasType) Definitions.of(alias, alias.code());
    Counter counter =
        written.identity() == null ? null : counter(written.name(), type, written.identity());
    if (counter != null && Objects.equals(written.nullable(), true)) {
      throw TableDefinitionError.NULLABLE_IDENTITY.error(written.name(), draft.name());
    }
    boolean nullableType =
        definition == null ? !name.name().equals("sysname") : definition.nullable();
    boolean nullable =
        Objects.requireNonNullElse(
            written.nullable(), nullableType && counter == null && !inPrimaryKey);
    requireUntrimmed(type, nullable);
    return new TableColumn(
        id,
        written.name(),
        type,
        definition == null ? name.name() : definition.base().name(),
        nullable,
        counter,
        null,
        false,
        alias == null ? 0 : alias.id());
  }

  /** Saved scripts turn ANSI_PADDING off between tables, where it changes nothing. */
  private void requireUntrimmed(Type type, boolean nullable) {
    boolean trimmed =
        switch (type) {
          case Type.Text text ->
              !text.national() && text.length() != Type.UNLIMITED && (nullable || !text.padded());
          case Type.Binary binary ->
              binary.length() != Type.UNLIMITED && (nullable || !binary.padded());
          default -> false;
        };
    if (trimmed
        && context.setting(Setting.ANSI_PADDING).equals(false)
        && draft.table().kind() != Table.Kind.VARIABLE) {
      throw GeneralError.UNSUPPORTED.error(
          "a new " + context.rules().nameOf(type) + " column under SET ANSI_PADDING OFF");
    }
  }

  static Counter counter(String column, Type type, ColumnDefinition.Identity numbering) {
    Counter range = rangeOf(type);
    if (range == null) {
      throw TableDefinitionError.IDENTITY_TYPE.error(column);
    }
    if (!holds(range, numbering.seed())) {
      throw TableDefinitionError.IDENTITY_SEED.error(column);
    }
    if (numbering.increment().signum() == 0 || !holds(range, numbering.increment().abs())) {
      throw TableDefinitionError.IDENTITY_INCREMENT.error(column);
    }
    return new Counter(
        numbering.seed().longValue(),
        numbering.increment().longValue(),
        range.minimum(),
        range.maximum(),
        false);
  }

  /** A counter over all of a type's values that fit 64 bits; null unless they are whole numbers. */
  static @Nullable Counter rangeOf(Type type) {
    if (type instanceof Type.Decimal(int precision, int scale) && scale == 0) {
      long most =
          precision > LONG_DIGITS ? Long.MAX_VALUE : BigInteger.TEN.pow(precision).longValue() - 1;
      return new Counter(-most, 1, -most, most, false);
    }
    return type instanceof Type.Int integer
        ? new Counter(integer.minimum(), 1, integer.minimum(), integer.maximum(), false)
        : null;
  }

  static boolean holds(Counter range, BigInteger value) {
    return value.bitLength() < Long.SIZE
        && value.longValue() >= range.minimum()
        && value.longValue() <= range.maximum();
  }

  private Type collated(Type type, @Nullable String collation) {
    if (collation == null) {
      return type;
    }
    if (!(type instanceof Type.Text text)) {
      throw TableDefinitionError.COLLATION_WITHOUT_TEXT.error(context.rules().nameOf(type));
    }
    return text.withCollation(context.rules().collation(collation).withExplicit(false));
  }

  private TableColumn computed(
      TableColumn untyped,
      ColumnDefinition.Computed computed,
      @Nullable Boolean declaredNullable,
      boolean inPrimaryKey) {
    Table table = draft.table();
    Expression expression = computed.value().expression();
    StoredExpressions.refuseSubqueries(expression);
    for (TableColumn read : table.columns()) {
      if (read.computed() != null && StoredExpressions.mentions(expression, read)) {
        throw TableDefinitionError.COMPUTED_IN_COMPUTED.error(read.name(), table.name());
      }
    }
    Expr value =
        StoredExpressions.binder(context, table, Plan.Scan.of(table).values()).bind(expression);
    if (computed.persisted() && StoredExpressions.varies(value)) {
      throw TableDefinitionError.COMPUTED_NOT_DETERMINISTIC.error(untyped.name(), table.name());
    }

    if (declaredNullable != null && !computed.persisted()) {
      throw TableDefinitionError.COMPUTED_NOT_PERSISTED.error();
    }
    boolean neverNull =
        ResultColumns.isNeverNull(
            expression,
            name -> table.column(name.last()).filter(column -> !column.nullable()).isPresent());
    Type type =
        ResultColumns.storable(
            value.type() == Type.Simple.NULL ? context.rules().typeOfNull() : value.type());
    return new TableColumn(
        untyped.id(),
        untyped.name(),
        type,
        ResultColumns.typeName(context, expression, type),
        Objects.requireNonNullElse(
            declaredNullable, !neverNull && !(inPrimaryKey && computed.persisted())),
        null,
        untyped.computed(),
        computed.persisted(),
        0);
  }

  private static boolean isInPrimaryKey(TableDefinition elements, ColumnDefinition column) {
    return elements.constraints().stream()
        .anyMatch(constraint ->
            constraint instanceof ConstraintDefinition.Key key
                && key.primary()
                && key.enforced()
                && key.columns().stream()
                    .anyMatch(part -> part.name().equalsIgnoreCase(column.name())));
  }
}
