package io.tarn.engine.duckdb;

import com.google.common.base.Splitter;
import com.google.common.primitives.Ints;
import io.tarn.engine.ParquetSchema;
import io.tarn.engine.sql.Select;
import io.tarn.engine.sql.SqlText;
import io.tarn.ir.error.LakeError;
import io.tarn.ir.lake.FileField;
import io.tarn.ir.lake.Nesting;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.result.Rows;
import io.tarn.ir.type.Type;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads other programs' Parquet files: their footers, and their columns by position. */
final class ParquetFiles {

  private static final Pattern DECIMAL = Pattern.compile("DECIMAL\\((\\d+),(\\d+)\\)");

  private static final Set<String> STORED_AS_NAMED =
      Set.of("BOOLEAN", "INTEGER", "BIGINT", "FLOAT", "DOUBLE", "VARCHAR", "DATE", "TIMESTAMP");

  private ParquetFiles() {}

  /** Gives the files' schemas in their order. Files that are alike share their list of fields. */
  static List<ParquetSchema> describe(Execution execution, List<Path> files) {
    String sql =
        "SELECT array_to_string(list_transform(parquet_schema, lambda f: hex(concat_ws(chr(31), f.name, if(f.type = 'INT96' AND f.duckdb_type = 'TIMESTAMP', 'INT96', coalesce(f.duckdb_type, '')), coalesce(f.num_children, 0), coalesce(f.field_id::VARCHAR, ''), coalesce(f.repetition_type, '')))), ','),"
            + " parquet_file_metadata[1].num_rows, parquet_file_metadata[1].file_name FROM parquet_full_metadata("
            + Sql.files(files)
            + ")";
    Map<String, ParquetSchema> byFile = new HashMap<>();
    Map<String, List<FileField>> shapes = new HashMap<>();
    // Read as a stream, since JDBC's own interface hides why a footer could not be read.
    execution.start(sql);
    Rows rows =
        new StreamedRows(
            execution,
            Stream.of(Type.STRING, Type.Int.INT64, Type.STRING).map(Carrier::of).toList());
    while (rows.next()) {
      List<FileField> fields =
          shapes.computeIfAbsent(String.valueOf(rows.get(0)), ParquetFiles::fields);
      byFile.put(
          String.valueOf(rows.get(2)),
          new ParquetSchema(fields, (Long) Objects.requireNonNull(rows.get(1))));
    }
    return files.stream()
        .map(file -> Objects.requireNonNull(byFile.get(file.toAbsolutePath().toString())))
        .toList();
  }

  /** What a footer says of a column that DuckDB wrote as a type; null unless that is certain. */
  static @Nullable FileField written(String name, String type, int id) {
    return STORED_AS_NAMED.contains(type) || DECIMAL.matcher(type).matches()
        ? field(new Element(name, type, id, false, List.of()))
        : null;
  }

  private static List<FileField> fields(String elements) {
    Iterator<String> decoded =
        Splitter.on(',')
            .splitToStream(elements)
            .map(hex -> new String(HexFormat.of().parseHex(hex), StandardCharsets.UTF_8))
            .iterator();
    return element(decoded).children().stream().map(ParquetFiles::field).toList();
  }

  /** A node of a footer's schema. */
  private record Element(
      String name, String stored, @Nullable Integer id, boolean repeated, List<Element> children) {}

  /** A footer lists its elements depth first, each with the number of its children. */
  private static Element element(Iterator<String> elements) {
    List<String> facts = Splitter.on('\u001f').splitToList(elements.next()).reversed();
    List<Element> children = new ArrayList<>();
    for (int i = Integer.parseInt(facts.get(2)); i > 0; i--) {
      children.add(element(elements));
    }
    return new Element(
        String.join("\u001f", facts.subList(4, facts.size()).reversed()),
        facts.get(3),
        Ints.tryParse(facts.get(1)),
        facts.get(0).equals("REPEATED"),
        children);
  }

  private static FileField field(Element element) {
    String stored = element.stored();
    boolean repeats =
        stored.endsWith("[]") || stored.startsWith("MAP(") || stored.equals("VARIANT");
    boolean nested = repeats || !element.children().isEmpty();
    List<FileField> parts =
        (repeats ? items(element) : element.children()).stream().map(ParquetFiles::field).toList();
    return new FileField(
        element.name(),
        nested ? FileField.TEXT : type(stored),
        stored,
        nested,
        repeats ? List.of() : parts,
        repeats ? parts : List.of(),
        element.id());
  }

  /** By Parquet's rules for lists, under which older writers leave out the middle level. */
  private static List<Element> items(Element collection) {
    if (collection.children().size() != 1 || !collection.children().getFirst().repeated()) {
      return List.of();
    }
    Element middle = collection.children().getFirst();
    boolean isItem =
        middle.children().size() != 1
            || middle.name().equals("array")
            || middle.name().equals(collection.name() + "_tuple");
    if (collection.stored().endsWith("[]") && isItem) {
      String stored = collection.stored();
      return List.of(
          new Element(
              middle.name(),
              stored.substring(0, stored.length() - "[]".length()),
              middle.id(),
              false,
              middle.children()));
    }
    return middle.children();
  }

  /** Synapse's table of types, where a signed byte is a smallint since its tinyint has no sign. */
  private static @Nullable Type type(String stored) {
    Matcher decimal = DECIMAL.matcher(stored);
    if (decimal.matches()) {
      return new Type.Decimal(
          Integer.parseInt(decimal.group(1)), Integer.parseInt(decimal.group(2)));
    }
    return switch (stored) {
      case "BOOLEAN" -> Type.Simple.BOOLEAN;
      case "UTINYINT" -> Type.Int.UINT8;
      case "TINYINT", "SMALLINT" -> Type.Int.INT16;
      case "INTEGER", "USMALLINT", "\"NULL\"" -> Type.Int.INT32;
      case "BIGINT", "UINTEGER" -> Type.Int.INT64;
      case "UBIGINT" -> new Type.Decimal(20, 0);
      case "FLOAT" -> Type.Simple.REAL;
      case "DOUBLE" -> Type.Simple.DOUBLE;
      case "VARCHAR", "JSON" -> FileField.TEXT;
      case "BLOB" -> FileField.BYTES;
      case "UUID" -> Type.Simple.UUID;
      case "DATE" -> Type.Simple.DATE;
      case "TIME", "TIME_NS", "TIME WITH TIME ZONE" -> FileField.TIME;
      case "TIMESTAMP", "INT96", "TIMESTAMP_NS", "TIMESTAMP_MS", "TIMESTAMP WITH TIME ZONE" ->
          FileField.TIMESTAMP;
      default -> null;
    };
  }

  /**
   * The columns are renamed by position, so that neither letter case nor a file's own {@code
   * file_index} matters.
   */
  static Select byPosition(List<Path> files, int width, String alias) {
    String names =
        IntStream.range(0, width).mapToObj(i -> "f" + i).collect(Collectors.joining(", "));
    Select select = new Select();
    select.from =
        "read_parquet("
            + Sql.files(files)
            + ", hive_partitioning = false) AS "
            + alias
            + "("
            + names
            + ")";
    return select;
  }

  static Select read(Plan.ParquetFiles files, String alias) {
    Select select = byPosition(files.files(), files.width(), alias);
    for (Plan.ParquetFiles.Read read : files.reads()) {
      String value = alias + ".f" + read.steps().getFirst();
      for (int member : read.steps().subList(1, read.steps().size())) {
        value = "struct_extract_at(" + value + ", " + (member + 1) + ")";
      }
      if (read.steps().size() == 1
          && read.field().stored().equals(Sql.type(read.column().type()))) {
        select.columns.put(read.column(), value);
      } else {
        select.compute(
            read.column(),
            Sql.cast(plain(rebuilt(value, read.nesting(), 0), read.field()), read.column().type()));
      }
    }
    select.columns.put(files.file(), Sql.cast(alias + ".file_index", Type.Int.INT64));
    select.columns.put(files.position(), alias + ".file_row_number");
    return select;
  }

  /**
   * An instant is read as its time in UTC, whatever the machine's zone; nanoseconds are cut, not
   * rounded.
   */
  private static String plain(String value, FileField field) {
    return field.nested()
        ? "to_json(" + value + ")"
        : switch (field.stored()) {
          case "TIMESTAMP WITH TIME ZONE" -> "make_timestamp(epoch_us(" + value + "))";
          case "INT96" -> withinTheCalendar(value, field);
          case "TIMESTAMP_NS" ->
              "make_timestamp((epoch_ns("
                  + value
                  + ") - (epoch_ns("
                  + value
                  + ") % 1000 + 1000) % 1000) // 1000)";
          default -> value;
        };
  }

  /** A far-off INT96 has wrapped round on its way, so it is not the time that was meant. */
  private static String withinTheCalendar(String value, FileField field) {
    return "CASE WHEN "
        + value
        + " < TIMESTAMP '0001-01-01' OR "
        + value
        + " >= TIMESTAMP '10000-01-01' THEN "
        + ExprWriter.raise(LakeError.TIME_OUT_OF_RANGE, List.of(Sql.text(field.name())))
        + " ELSE "
        + value
        + " END";
  }

  private static String rebuilt(String value, Nesting nesting, int depth) {
    String item = "item" + depth;
    return switch (nesting) {
      case Nesting.AsStored _ -> value;
      case Nesting.Structure(var members) ->
          "CASE WHEN "
              + value
              + " IS NOT NULL THEN struct_pack("
              + SqlText.list(
                  members,
                  member ->
                      Sql.name(member.name())
                          + " := "
                          + (member.index() < 0
                              ? "NULL"
                              : rebuilt(
                                  "struct_extract_at(" + value + ", " + (member.index() + 1) + ")",
                                  member.nesting(),
                                  depth)))
              + ") END";
      case Nesting.Items(Nesting each) ->
          "list_transform(%s, lambda %s: %s)"
              .formatted(value, item, rebuilt(item, each, depth + 1));
      case Nesting.Entries(Nesting key, Nesting mapped) ->
          "map_from_entries(list_transform(map_entries(%s), lambda %s: {'key': %s, 'value': %s}))"
              .formatted(
                  value,
                  item,
                  rebuilt(item + "['key']", key, depth + 1),
                  rebuilt(item + "['value']", mapped, depth + 1));
    };
  }
}
