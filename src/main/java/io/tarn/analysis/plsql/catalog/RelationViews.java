package io.tarn.analysis.plsql.catalog;

import com.google.common.base.CharMatcher;
import io.tarn.analysis.Definitions;
import io.tarn.analysis.ddl.Notes;
import io.tarn.analysis.dictionary.Described;
import io.tarn.analysis.plsql.type.OracleTypeNames;
import io.tarn.ir.function.arithmetic.Numbers;
import io.tarn.ir.function.calendar.Datetimes;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Code;
import io.tarn.ir.schema.Counter;
import io.tarn.ir.schema.ExternalTable;
import io.tarn.ir.schema.Facet;
import io.tarn.ir.schema.Sequence;
import io.tarn.ir.schema.Synonym;
import io.tarn.ir.schema.Table;
import io.tarn.ir.schema.TableColumn;
import io.tarn.ir.schema.View;
import io.tarn.ir.session.TableFacts;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.Ddl;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The dictionary's views of tables, views, sequences and synonyms. */
final class RelationViews {
  private static final int NUMBER_BYTES = 22;
  private static final int DATE_BYTES = 7;
  private static final int TIMESTAMP_BYTES = 11;

  private record Of<T>(Owned owner, T object) {}

  private RelationViews() {}

  private static <T extends CatalogObject> DictionaryView<Of<T>> each(Class<T> kind) {
    return new DictionaryView<>(owner -> owner.as(kind).map(object -> new Of<>(owner, object)));
  }

  static DictionaryView<?> tables(boolean withOwner) {
    return DictionaryView.of(Owned::isTable)
        .owner("owner", withOwner)
        .name("table_name")
        .text("tablespace_name", _ -> DataDictionary.TABLESPACE)
        .text("status", _ -> "VALID")
        .number(
            "num_rows", table -> statistics(table).map(TableFacts.Statistics::rows).orElse(null))
        .date(
            "last_analyzed",
            table -> statistics(table).map(TableFacts.Statistics::computedMillis).orElse(null))
        .flag(
            "partitioned",
            "YES/NO",
            owner ->
                owner
                    .as(Table.class)
                    .anyMatch(table ->
                        table.isPartitioned()
                            || table.facet(Facet.Sliced.class) != null
                            || !table.partitioning().isEmpty()))
        .flag(
            "temporary",
            "Y/N",
            owner -> owner.as(Table.class).anyMatch(table -> table.kind() == Table.Kind.TEMPORARY))
        .flag("external", "YES/NO", owner -> owner.object() instanceof ExternalTable);
  }

  private static Optional<TableFacts.Statistics> statistics(Owned owner) {
    return owner.as(Table.class).findFirst().map(owner.session().facts()::statistics);
  }

  private static DictionaryView<Of<Described.Field>> fields(boolean withOwner) {
    return new DictionaryView<Of<Described.Field>>(
            owner -> fields(owner).map(field -> new Of<>(owner, field)))
        .owner("owner", withOwner)
        .name("table_name")
        .text("column_name", field -> Owned.shown(field.object.column().name()));
  }

  private static Stream<Described.Field> fields(Owned owner) {
    return owner.isTable() || owner.object() instanceof View
        ? new Described(owner.context(), owner.object()).presentFields()
        : Stream.empty();
  }

  static DictionaryView<?> columns(boolean withOwner) {
    return fields(withOwner)
        .text("data_type", field -> OracleTypeNames.nameOf(typeOf(field)))
        .number("data_length", field -> bytes(typeOf(field)))
        .number("data_precision", field -> precision(field.object.column()))
        .number("data_scale", field -> scale(typeOf(field)))
        .flag("nullable", "Y/N", field -> field.object.column().nullable())
        .number("column_id", field -> field.object.position())
        .text(
            "data_default",
            field ->
                field.object.column().computed() instanceof Code code
                    ? code.text()
                    : field.object.fallback())
        .number(
            "num_distinct",
            field -> statistics(field).map(TableFacts.ColumnStatistics::distinct).orElse(null))
        .number(
            "num_nulls",
            field -> statistics(field).map(TableFacts.ColumnStatistics::nulls).orElse(null))
        .number(
            "char_length",
            field -> isShortText(typeOf(field)) ? OracleTypeNames.lengthOf(typeOf(field)) : 0)
        .text(
            "char_used",
            field ->
                !isShortText(typeOf(field))
                    ? null
                    : ((Type.Text) typeOf(field)).countsBytes() ? "B" : "C")
        .text("hidden_column", _ -> "NO")
        .flag("virtual_column", "YES/NO", field -> field.object.column().computed() != null)
        .flag("identity_column", "YES/NO", RelationViews::isIdentity);
  }

  private static Type typeOf(Of<Described.Field> field) {
    return field.object.column().type();
  }

  private static Optional<TableFacts.ColumnStatistics> statistics(Of<Described.Field> field) {
    return statistics(field.owner).flatMap(table -> table.of(field.object.column()));
  }

  private static boolean isIdentity(Of<Described.Field> field) {
    TableColumn column = field.object.column();
    return column.identity() != null
        || field.owner.as(Table.class).anyMatch(table -> table.identityOf(column).isPresent());
  }

  private static boolean isShortText(Type type) {
    return type instanceof Type.Text && !OracleTypeNames.nameOf(type).equals("CLOB");
  }

  private static int bytes(Type type) {
    String name = OracleTypeNames.nameOf(type);
    return switch (name) {
      case "NUMBER" -> NUMBER_BYTES;
      case "DATE" -> DATE_BYTES;
      case "VARCHAR2", "CHAR" ->
          type instanceof Type.Text text && text.countsBytes() ? text.length() : inBytes(type, 4);
      case "NVARCHAR2", "NCHAR" -> inBytes(type, 2);
      case "BINARY_FLOAT" -> Float.BYTES;
      case "BINARY_DOUBLE" -> Double.BYTES;
      default ->
          name.startsWith("TIMESTAMP") || name.equals("INTERVAL")
              ? TIMESTAMP_BYTES
              : OracleTypeNames.lengthOf(
                  type instanceof Type.Text || type instanceof Type.Binary ? type : Type.VARCHAR);
    };
  }

  /** Takes the most bytes of a character. */
  private static int inBytes(Type type, int width) {
    int length = OracleTypeNames.lengthOf(type instanceof Type.Text ? type : Type.VARCHAR);
    return Math.max(length, Math.min(length * width, OracleTypeNames.lengthOf(Type.VARCHAR)));
  }

  /** An INTEGER has a scale, but no precision. */
  private static @Nullable Integer precision(TableColumn column) {
    Type type = column.type();
    return Numbers.isExact(type)
            && !type.equals(new Type.Decimal(Type.Decimal.MAX_PRECISION, 0))
            && type != Type.Simple.BOOLEAN
        ? Numbers.asDecimal(type).precision()
        : null;
  }

  private static @Nullable Integer scale(Type type) {
    if (OracleTypeNames.nameOf(type).startsWith("TIMESTAMP")) {
      return Datetimes.scaleOf(type);
    }
    return Numbers.isExact(type) && type != Type.Simple.BOOLEAN
        ? Numbers.asDecimal(type).scale()
        : null;
  }

  static DictionaryView<?> tableComments(boolean withOwner) {
    return DictionaryView.of(owner -> owner.isTable() || owner.object() instanceof View)
        .owner("owner", withOwner)
        .name("table_name")
        .text("table_type", Owned::kind)
        .text("comments", owner -> owner.note(Notes.COMMENT));
  }

  static DictionaryView<?> columnComments(boolean withOwner) {
    return fields(withOwner).text("comments", field -> field.object.comment());
  }

  static DictionaryView<?> views(boolean withOwner) {
    return each(View.class)
        .owner("owner", withOwner)
        .name("view_name")
        .number("text_length", view -> query(view) instanceof String text ? text.length() : null)
        .text("text", RelationViews::query)
        .text("text_vc", RelationViews::query);
  }

  private static @Nullable String query(Of<View> view) {
    if (!(view.owner.text(view.object.code()) instanceof String text)) {
      return null;
    }
    int start =
        Definitions.of(view.object, view.object.code()) instanceof Ddl.CreateView definition
            ? definition.query().position().offset()
            : 0;
    return CharMatcher.is(';')
        .trimTrailingFrom(text.substring(Math.min(start, text.length())).strip());
  }

  static DictionaryView<?> materializedViews() {
    return new DictionaryView<>(
            owner -> owner.materializedQuery().map(query -> new Of<>(owner, query)))
        .owner("owner", true)
        .name("mview_name")
        .text("query", view -> view.owner.text(view.object));
  }

  static DictionaryView<?> sequences(boolean withOwner) {
    return each(Sequence.class)
        .owner("sequence_owner", withOwner)
        .name("sequence_name")
        .number("min_value", sequence -> sequence.object.counter().minimum())
        .number("max_value", sequence -> sequence.object.counter().maximum())
        .number("increment_by", sequence -> sequence.object.counter().step())
        .flag("cycle_flag", "Y/N", sequence -> sequence.object.counter().cycles())
        .text("order_flag", _ -> "Y")
        .number("cache_size", _ -> 0)
        .number("last_number", RelationViews::nextValue);
  }

  private static Number nextValue(Of<Sequence> sequence) {
    Counter counter = sequence.object.counter();
    return sequence.owner.session().currentValue(sequence.object) instanceof BigDecimal last
        ? last.longValue() + counter.step()
        : counter.start();
  }

  static DictionaryView<?> synonyms(boolean withOwner) {
    return each(Synonym.class)
        .owner("owner", withOwner)
        .name("synonym_name")
        .text("table_owner", RelationViews::targetOwner)
        .text("table_name", synonym -> Owned.shown(synonym.object.target().getLast()));
  }

  private static String targetOwner(Of<Synonym> synonym) {
    List<String> target = synonym.object.target();
    return target.size() < 2 ? synonym.owner.owner() : Owned.shown(target.get(target.size() - 2));
  }
}
