package io.tarn.bench;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Whole runs of {@code ./tarn} on a home with many objects, against the same on a home with one of
 * each.
 */
final class ScaleBenchmark implements Benchmark {
  private static final int TABLES = 10_000;
  private static final int PROCEDURES = 5000;

  private static final String CREATION =
      """
      DECLARE @n int = 1;
      WHILE @n <= %d BEGIN
        DECLARE @name varchar(9) = @n;
        EXEC ('CREATE TABLE t' + @name + ' (id int PRIMARY KEY, name varchar(40), amount decimal(9, 2), day date)');
        IF @n <= %d EXEC ('CREATE PROCEDURE p' + @name + ' @id int AS SELECT COUNT(*) AS n FROM t' + @name + ' WHERE id = @id');
        SET @n += 1;
      END\
      """;

  private static final String[][] QUERIES = {
    {"start-up", "SELECT 1 AS n"},
    {"a procedure's call", "EXEC p1 1"},
    {
      "one table in sys.columns",
      "SELECT name FROM sys.columns WHERE object_id = OBJECT_ID('t1') ORDER BY column_id"
    },
    {
      "one table in INFORMATION_SCHEMA",
      "SELECT COLUMN_NAME FROM INFORMATION_SCHEMA.COLUMNS WHERE TABLE_NAME = 't1' ORDER BY 1"
    },
    {
      "one table by name in sys.tables and sys.columns",
      "SELECT c.name FROM sys.tables t JOIN sys.columns c ON c.object_id = t.object_id WHERE t.name = 't1' ORDER BY 1"
    },
    {
      "one table in PostgreSQL's information_schema",
      "SET dialect = postgres\nGO\nSELECT column_name FROM information_schema.columns WHERE table_name = 't1' ORDER BY 1"
    },
    {
      "one table in Oracle's USER_TAB_COLUMNS",
      "SET dialect = plsql\nGO\nSELECT column_name FROM user_tab_columns WHERE table_name = 'T1' ORDER BY 1"
    },
    {
      "a search of all names in sys.objects",
      "SELECT MIN(name) AS name FROM sys.objects WHERE type = 'P'"
    },
  };

  @Override
  public List<Figure> measure(Data data, Path scratch) throws Exception {
    Path large = scratch.resolve("large");
    Path small = scratch.resolve("small");
    Launch.rows(Launch.tarn(data, large, CREATION.formatted(TABLES, PROCEDURES)));
    Launch.rows(Launch.tarn(data, small, CREATION.formatted(1, 1)));
    List<Figure> figures = new ArrayList<>();
    for (String[] query : QUERIES) {
      double ratio =
          Race.ratio(
              query[0],
              1,
              5,
              () -> Launch.rows(Launch.tarn(data, large, query[1])),
              () -> Launch.rows(Launch.tarn(data, small, query[1])));
      figures.add(new Figure(query[0], ratio, "times", 2));
    }
    return figures;
  }
}
