package io.tarn.engine.duckdb;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Lists;
import io.tarn.engine.ParquetSchema;
import io.tarn.engine.sql.Select;
import io.tarn.ir.lake.FileField;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.type.Type;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Reads the files of tables. Their columns are known by field id, but DuckDB takes files that it
 * reads that way to have no rows and no bounds, and so puts joins in any order. Files that are
 * large enough for that to matter are read by position, after a look at their footers.
 */
final class TableFiles {
  private static final long LEAST_BYTES = 64 << 10;
  private static final int MOST_REMEMBERED = 50_000;

  /**
   * DuckDB takes every file of a list to have the first one's rows, so unlike ones are set apart.
   */
  private static final int MOST_SIZE_RATIO = 8;

  /** Each list costs a query a little. */
  private static final int MOST_LISTS = 4;

  private final Cache<Path, ParquetSchema> known;
  private final Supplier<Execution> executions;

  TableFiles(Cache<Path, ParquetSchema> known, Supplier<Execution> executions) {
    this.known = known;
    this.executions = executions;
  }

  /** Files never change, so each footer is read once. */
  static Cache<Path, ParquetSchema> memory() {
    return CacheBuilder.newBuilder().maximumSize(MOST_REMEMBERED).build();
  }

  Select read(Plan.DataFiles files, PlanWriter plans) {
    if (!areLarge(files.files())) {
      return byId(files, plans.alias());
    }
    List<ParquetSchema> footers = footers(files.files());
    List<Integer> starts = starts(footers, MOST_SIZE_RATIO);
    starts = starts.size() > MOST_LISTS ? starts(footers, Double.POSITIVE_INFINITY) : starts;
    if (starts.size() > MOST_LISTS
        || !starts.stream().allMatch(start -> arePlain(footers.get(start).fields(), files))) {
      return byId(files, plans.alias());
    }
    List<Select> lists = new ArrayList<>();
    for (int i = 0; i < starts.size(); i++) {
      int start = starts.get(i);
      int end = i + 1 < starts.size() ? starts.get(i + 1) : footers.size();
      lists.add(byPosition(files, start, end, footers.get(start).fields(), plans.alias()));
    }
    return lists.size() == 1
        ? lists.getFirst()
        : plans.named(
            lists.stream()
                .map(list -> list.sql(list.items(files.columns())))
                .collect(Collectors.joining(" UNION ALL ", "(", ")")),
            files.columns());
  }

  private static boolean areLarge(List<Path> files) {
    long bytes = 0;
    for (int i = 0; i < files.size() && bytes < LEAST_BYTES; i++) {
      bytes += files.get(i).toFile().length();
    }
    return bytes >= LEAST_BYTES;
  }

  private List<ParquetSchema> footers(List<Path> files) {
    Map<Path, ParquetSchema> found = new HashMap<>(known.getAllPresent(files));
    List<Path> unknown = files.stream().filter(file -> !found.containsKey(file)).toList();
    if (!unknown.isEmpty()) {
      try (Execution execution = executions.get()) {
        Iterator<ParquetSchema> read = ParquetFiles.describe(execution, unknown).iterator();
        unknown.forEach(file -> found.put(file, read.next()));
      }
      known.putAll(found);
    }
    return Lists.transform(files, file -> Objects.requireNonNull(found.get(file)));
  }

  /** Where each run of files with the same columns, and of about the same size, starts. */
  private static List<Integer> starts(List<ParquetSchema> footers, double mostRatio) {
    List<Integer> starts = new ArrayList<>(List.of(0));
    for (int i = 1; i < footers.size(); i++) {
      ParquetSchema first = footers.get(starts.getLast());
      double ratio = (footers.get(i).rowCount() + 1.0) / (first.rowCount() + 1.0);
      if (Math.max(ratio, 1 / ratio) > mostRatio
          || !footers.get(i).fields().equals(first.fields())) {
        starts.add(i);
      }
    }
    return starts;
  }

  /** What lies inside a nested column has ids too, and only a reading by id follows them. */
  private static boolean arePlain(List<FileField> fields, Plan.DataFiles files) {
    return fields.stream()
        .allMatch(field ->
            field.id() != null && !(field.nested() && files.fieldIds().contains(field.id())));
  }

  private static Select byPosition(
      Plan.DataFiles files, int start, int end, List<FileField> fields, String alias) {
    Select select =
        ParquetFiles.byPosition(files.files().subList(start, end), fields.size(), alias);
    List<@Nullable Integer> ids = Lists.transform(fields, FileField::id);
    for (int i = 0; i < files.values().size(); i++) {
      Column column = files.values().get(i);
      int place = ids.indexOf(files.fieldIds().get(i));
      String value = place < 0 ? "NULL" : alias + ".f" + place;
      if (place >= 0 && fields.get(place).stored().equals(Sql.type(column.type()))) {
        select.columns.put(column, value);
      } else {
        select.compute(column, Sql.cast(value, column.type()));
      }
    }
    return numbered(select, files, alias, start);
  }

  private static Select byId(Plan.DataFiles files, String alias) {
    List<String> fields = new ArrayList<>();
    for (int i = 0; i < files.values().size(); i++) {
      Column column = files.values().get(i);
      fields.add(field(files.fieldIds().get(i), Sql.name(column), column.type()));
    }
    if (fields.isEmpty()) {
      // Without a schema, a file's own column could hide the ones that number its rows.
      fields.add(field(0, "nothing", Type.Int.INT32));
    }
    String source =
        "read_parquet("
            + Sql.files(files.files())
            + ", hive_partitioning = false, schema = MAP {"
            + String.join(", ", fields)
            + "}) AS "
            + alias;
    return numbered(Select.from(source, alias, files.values()), files, alias, 0);
  }

  private static String field(int id, String name, Type type) {
    return id + ": {name: '" + name + "', type: '" + Sql.type(type) + "', default_value: NULL}";
  }

  private static Select numbered(
      Select select, Plan.DataFiles files, String alias, int firstIndex) {
    if (files.file() != null) {
      String index = Sql.cast(alias + ".file_index", Type.Int.INT64);
      select.columns.put(
          files.file(), firstIndex == 0 ? index : "(" + index + " + " + firstIndex + ")");
    }
    if (files.position() != null) {
      select.columns.put(files.position(), alias + ".file_row_number");
    }
    return select;
  }
}
