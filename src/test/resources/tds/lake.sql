-- A procedure that exports a query with CETAS, and an LPSQL procedure that loads a table from the export.
SET NOCOUNT ON
CREATE EXTERNAL DATA SOURCE lake WITH (LOCATION = '$(LAKE)')
CREATE EXTERNAL FILE FORMAT parquet WITH (FORMAT_TYPE = PARQUET)
GO
CREATE VIEW fares AS
SELECT town, SUM(fare) AS total
FROM OPENROWSET(BULK 'raw/*.csv', DATA_SOURCE = 'lake', FORMAT = 'CSV', PARSER_VERSION = '2.0', HEADER_ROW = TRUE)
  WITH (town varchar(20), fare decimal(9,2)) AS rides
GROUP BY town
GO
CREATE PROCEDURE export @view sysname, @table sysname AS
BEGIN
  DECLARE @sql nvarchar(max) = CONCAT(N'CREATE EXTERNAL TABLE ', QUOTENAME(@table), N' WITH (LOCATION = ''', @table,
    N''', DATA_SOURCE = lake, FILE_FORMAT = parquet) AS SELECT * FROM ', QUOTENAME(@view))
  EXEC sp_executesql @sql
END
GO
EXEC export 'fares', 'totals'
SELECT town, total FROM totals ORDER BY town
CREATE TABLE towns (name varchar(20))
GO
LPSQL "
CREATE PROCEDURE load_towns(IN source STRING)
BEGIN
  DECLARE loaded INT;
  EXECUTE IMMEDIATE 'INSERT INTO towns SELECT town FROM ' || source;
  SELECT COUNT(*) INTO loaded FROM towns;
  PRINT 'loaded ' || loaded || ' towns';
END;
"
GO
EXEC load_towns @source = 'totals'
SELECT COUNT(*) FROM towns
GO
