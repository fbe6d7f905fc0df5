CREATE OR ALTER PROCEDURE ferry.report
AS
SET NOCOUNT ON;
SELECT r.name AS route,
       SUM(t.passengers) AS passengers,
       SUM(CASE WHEN t.month_number = 5 THEN t.fares END) AS may,
       SUM(CASE WHEN t.month_number = 6 THEN t.fares END) AS june,
       RANK() OVER (ORDER BY SUM(t.fares) DESC) AS place
FROM ferry.takings AS t
JOIN ferry.routes AS r ON r.route_id = t.route_id
GROUP BY r.name
ORDER BY place;
GO

EXEC ferry.report;
GO

IF NOT EXISTS (SELECT 1 FROM sys.external_file_formats WHERE name = 'ferry_parquet')
    CREATE EXTERNAL FILE FORMAT ferry_parquet WITH (FORMAT_TYPE = PARQUET);
IF OBJECT_ID('ferry.published_takings') IS NOT NULL
    DROP EXTERNAL TABLE ferry.published_takings;

-- As in Synapse, CETAS needs an empty folder, so each run publishes to a new one.
DECLARE @folder varchar(100) = 'published/takings/' + FORMAT(SYSDATETIME(), 'yyyyMMdd-HHmmss-fff') + '/';
EXEC ('CREATE EXTERNAL TABLE ferry.published_takings
       WITH (LOCATION = ''' + @folder + ''', DATA_SOURCE = ferry_lake, FILE_FORMAT = ferry_parquet)
       AS SELECT * FROM ferry.takings');

SELECT SUM(fares) AS fares_read_back_from_parquet
FROM OPENROWSET(BULK 'published/takings/*/*.parquet', DATA_SOURCE = 'ferry_lake', FORMAT = 'PARQUET') AS p
WHERE 'published/takings/' + p.filepath(1) + '/' = @folder;
