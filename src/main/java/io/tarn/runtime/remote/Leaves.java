package io.tarn.runtime.remote;

import io.tarn.engine.EngineConnection;
import io.tarn.engine.WrittenFile;
import io.tarn.engine.jdbc.ScratchAccess;
import io.tarn.engine.rewrite.Narrowing;
import io.tarn.engine.sql.NamedRelation;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.function.arithmetic.Arithmetic;
import io.tarn.ir.lake.FileField;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Comparison;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.plan.Rewriter;
import io.tarn.ir.schema.RemoteEngine;
import io.tarn.ir.text.TypeIdentity;
import io.tarn.ir.type.Type;
import io.tarn.lake.Outbox;
import io.tarn.lake.ParquetCopies;
import io.tarn.tables.iceberg.FilePlans;
import io.tarn.tables.iceberg.ParquetFacts;
import io.tarn.tables.iceberg.ScratchField;
import io.tarn.tables.iceberg.ScratchSpace;
import io.tarn.tables.iceberg.ScratchTable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Puts scratch tables in the place of the files and held rows of one plan. */
final class Leaves extends Rewriter implements AutoCloseable {
  /** Tarn converts no more rows than this for an engine that cannot read them where they lie. */
  private static final long MOST_CONVERTED_ROWS = 1_000_000;

  /** The types of other programs' files that both engines read as DuckDB does, besides decimals. */
  private static final Set<String> PLAIN_TYPES =
      Set.of(
          "BOOLEAN",
          "UTINYINT",
          "TINYINT",
          "SMALLINT",
          "USMALLINT",
          "INTEGER",
          "BIGINT",
          "FLOAT",
          "DOUBLE",
          "VARCHAR",
          "BLOB",
          "DATE",
          "TIMESTAMP",
          "TIMESTAMP WITH TIME ZONE",
          "INT96");

  private static final String REPEATED = "lists that name a file twice,";
  private static final String ODDLY_STORED = "values that are not stored as Iceberg stores them,";

  private final RemoteEngines engines;
  private final EngineConnection builtIn;
  private final RemoteEngine engine;
  private final Function<ScratchTable, String> naming;
  private final List<ScratchTable> tables = new ArrayList<>();

  /**
   * For a column of files' indexes, the first row id of each file, and the column that gives it.
   */
  private final Map<Column, FirstIds> firstIds = new HashMap<>();

  private final Set<Column> fileColumns = new HashSet<>();
  private @Nullable Path converted;

  private record FirstIds(Column column, List<Long> values) {}

  private record Named(String sqlName, long rowCount, Object version) implements NamedRelation {
    @Override
    public void close() {}
  }

  Leaves(
      RemoteEngines engines,
      EngineConnection builtIn,
      RemoteEngine engine,
      Function<ScratchTable, String> naming) {
    this.engines = engines;
    this.builtIn = builtIn;
    this.engine = engine;
    this.naming = naming;
  }

  Plan replacedIn(Plan plan) {
    Plan narrow = Narrowing.of(plan);
    Contents.of(narrow)
        .plans()
        .forEach(node -> {
          if (node instanceof Plan.DataFiles files && files.file() != null) {
            fileColumns.add(files.file());
          }
        });
    Contents.of(narrow)
        .exprs()
        .forEach(expr -> {
          if (expr instanceof Expr.Call call
              && FilePlans.isRowId(call)
              && call.arguments().get(1) instanceof Column file
              && fileColumns.contains(file)) {
            firstIds.put(file, new FirstIds(FilePlans.idColumn(), firstIdsOf(call)));
          }
        });
    return plan(narrow);
  }

  Type storable(Type type) {
    if (!ScratchField.canHold(type)) {
      throw refusal("stored values of type " + TypeIdentity.name(type));
    }
    return type;
  }

  private SqlException refusal(String what) {
    return GeneralError.INEXPRESSIBLE.error(engine.kind().title(), what);
  }

  @Override
  public Expr expr(Expr expr) {
    if (!(expr instanceof Expr.Call call && FilePlans.isRowId(call))) {
      return super.expr(expr);
    }
    Expr file = call.arguments().get(1);
    Expr first =
        file instanceof Column column && firstIds.get(column) instanceof FirstIds known
            ? known.column()
            : chosen(file, firstIdsOf(call));
    return Arithmetic.ADD.call(Type.Int.INT64, call.arguments().getFirst(), first);
  }

  private static List<Long> firstIdsOf(Expr.Call rowId) {
    return rowId.arguments().stream()
        .skip(2)
        .map(first -> (Long) Objects.requireNonNull(((Expr.Constant) first).value()))
        .toList();
  }

  private static Expr chosen(Expr index, List<Long> values) {
    List<Expr.When> branches =
        IntStream.range(1, values.size())
            .mapToObj(i ->
                new Expr.When(
                    new Expr.Compare(Comparison.EQUAL, index, Expr.bigint(i)),
                    Expr.bigint(values.get(i))))
            .toList();
    Expr first = Expr.bigint(values.getFirst());
    return branches.isEmpty() ? first : new Expr.Case(branches, first, Type.Int.INT64);
  }

  @Override
  public Plan plan(Plan plan) {
    return switch (plan) {
      case Plan.DataFiles files -> tableFiles(files);
      case Plan.ParquetFiles files ->
          obstacle(files) instanceof String what ? convert(files, what) : lakeFiles(files);
      case Plan.TextFiles files -> convert(files, "text files");
      case Plan.Held held -> convert(held, "rows that DuckDB holds");
      default -> super.plan(plan);
    };
  }

  /** An Iceberg table lists each file once. */
  private static boolean repeats(List<Path> files) {
    return ParquetCopies.outlines(files).stream().distinct().count() < files.size();
  }

  private static boolean needCasts(List<Path> files, Collection<ScratchField> fields) {
    return factsOf(ParquetCopies.outlines(files)).stream()
        .anyMatch(facts -> fields.stream().anyMatch(facts::needsCast));
  }

  private static List<ParquetFacts> factsOf(List<ParquetCopies.Outline> files) {
    return files.stream().map(file -> ParquetFacts.of(file.footer())).toList();
  }

  private Map<Column, ScratchField> fieldsOf(Plan.DataFiles files) {
    Map<Column, ScratchField> fields = new LinkedHashMap<>();
    for (int i = 0; i < files.values().size(); i++) {
      Column value = files.values().get(i);
      fields.put(value, new ScratchField.ById(files.fieldIds().get(i), storable(value.type())));
    }
    return fields;
  }

  private Plan tableFiles(Plan.DataFiles files) {
    Map<Column, ScratchField> fields = fieldsOf(files);
    if (repeats(files.files())) {
      return convert(files, REPEATED);
    } else if (needCasts(files.files(), fields.values())) {
      return convert(files, ODDLY_STORED);
    }
    if (files.file() != null && firstIds.get(files.file()) instanceof FirstIds known) {
      fields.put(known.column(), new ScratchField.OfFile(known.values()));
    }
    return scratch(
        isInReach(files.files())
            ? ParquetCopies.outlines(files.files())
            : ParquetCopies.whole(files.files()),
        fields,
        files.file(),
        files.position());
  }

  /** Whether the engine can read files where they lie. */
  private boolean isInReach(List<Path> files) {
    return ParquetCopies.outlines(files).stream()
        .allMatch(file -> file.url() == null || engine.reads(file.url()));
  }

  private Plan lakeFiles(Plan.ParquetFiles files) {
    Map<Column, ScratchField> fields = new LinkedHashMap<>();
    Map<FileField, Column> firsts = new HashMap<>();
    List<Computed> outputs = new ArrayList<>();
    for (Plan.ParquetFiles.Read read : files.reads()) {
      FileField field = read.field();
      Column stored = firsts.computeIfAbsent(field, _ -> read.column());
      fields.put(stored, fieldOf(read));
      outputs.add(new Computed(read.column(), stored));
    }
    outputs.addAll(Computed.passing(List.of(files.file(), files.position())));
    return new Plan.Project(
        scratch(ParquetCopies.outlines(files.files()), fields, files.file(), files.position()),
        outputs);
  }

  private static ScratchField fieldOf(Plan.ParquetFiles.Read read) {
    return read.field().id() instanceof Integer id
        ? new ScratchField.ById(id, read.column().type())
        : new ScratchField.ByName(read.field().name(), read.column().type());
  }

  /** What keeps an engine from reading such files exactly; null if nothing does. */
  private @Nullable String obstacle(Plan.ParquetFiles files) {
    if (!isInReach(files.files())) {
      return "files in an object store that is not among its READS,";
    } else if (repeats(files.files())) {
      return REPEATED;
    }
    for (Plan.ParquetFiles.Read read : files.reads()) {
      FileField field = read.field();
      if (read.steps().size() > 1
          || field.nested()
          || !read.column().type().equals(field.type())
          || !(PLAIN_TYPES.contains(field.stored()) || field.stored().startsWith("DECIMAL"))) {
        return "Parquet's "
            + (read.steps().size() > 1 || field.nested() ? "nested" : field.stored())
            + " column "
            + field.name();
      }
    }
    if (needCasts(files.files(), files.reads().stream().map(Leaves::fieldOf).toList())) {
      return ODDLY_STORED;
    }
    return ParquetFacts.of(ParquetCopies.outlines(files.files()).getFirst().footer())
            .hasDistinctColumns()
        ? null
        : "Parquet columns that neither names nor ids tell apart";
  }

  private Plan scratch(
      List<ParquetCopies.Outline> files,
      Map<Column, ScratchField> fields,
      @Nullable Column file,
      @Nullable Column position) {
    if (file != null) {
      fields.put(file, new ScratchField.OfFile(LongStream.range(0, files.size()).boxed().toList()));
    }
    // A table needs a column, even if only its rows are counted.
    if (position != null || fields.isEmpty()) {
      fields.put(
          Objects.requireNonNullElseGet(position, FilePlans::idColumn), ScratchField.position());
    }
    List<ScratchField> layout = List.copyOf(fields.values());
    ScratchTable table = ScratchTable.over(engines.scratch(), files, layout);
    tables.add(table);
    List<ParquetFacts> facts = factsOf(files);
    Named named =
        new Named(
            source(naming.apply(table), layout, facts),
            facts.stream().mapToLong(ParquetFacts::rowCount).sum(),
            List.of(files, layout, facts.stream().map(ParquetFacts::modified).toList()));
    return new Plan.Held(named, List.copyOf(fields.keySet()), null);
  }

  /**
   * The table's name, or a query of it if the engine needs some of its columns spelled otherwise.
   */
  private String source(String table, List<ScratchField> layout, List<ParquetFacts> files) {
    ScratchAccess access = RemoteEngines.access(engine);
    List<String> items = new ArrayList<>();
    for (ScratchField field : layout) {
      String column = "v" + items.size();
      String value =
          field.equals(ScratchField.position())
              ? access.position(column)
              : files.stream().anyMatch(file -> file.isLooseTimestamp(field))
                  ? access.looseTimestamp(column)
                  : column;
      items.add(value.equals(column) ? column : value + " AS " + column);
    }
    return items.stream().anyMatch(item -> item.contains(" AS "))
        ? "(SELECT " + String.join(", ", items) + " FROM " + table + ")"
        : table;
  }

  /** Has DuckDB write a leaf's rows as plain Parquet. */
  private Plan convert(Plan leaf, String what) {
    if (Extent.ownRows(leaf) > MOST_CONVERTED_ROWS && !(leaf instanceof Plan.Held)) {
      throw refusal(what + " of more than " + MOST_CONVERTED_ROWS + " rows");
    }
    Plan stored = FileRelation.stored(leaf);
    stored.columns().forEach(column -> storable(column.type()));
    if (converted == null) {
      converted = engines.scratch().newFolder();
    }
    List<WrittenFile> files =
        builtIn.writeParquet(stored, Outbox.local(converted), FileRelation.fieldIds(stored));
    return plan(FileRelation.read(files.stream().map(WrittenFile::path).toList(), leaf.columns()));
  }

  @Override
  public void close() {
    tables.forEach(ScratchTable::close);
    if (converted != null) {
      ScratchSpace.delete(converted);
    }
  }
}
