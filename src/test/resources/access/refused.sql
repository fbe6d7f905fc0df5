-- A login with no grant is refused each of these. The administrator then runs them all, in order.
[tsql]
SELECT * FROM t
SELECT * FROM v
SELECT * FROM alias
SELECT * FROM outside
SELECT * FROM rows_of_t()
SELECT dbo.f()
SELECT NEXT VALUE FOR s
SELECT (SELECT count(*) FROM main.dbo.t)
SELECT * INTO #copy FROM t
SELECT 1 AS id INTO made_by_select
CREATE MATERIALIZED VIEW made_ahead AS SELECT 1 AS id
ALTER MATERIALIZED VIEW m SET (MAX_STALENESS = 0)
IF EXISTS (SELECT * FROM t) PRINT 1
DECLARE @n int = (SELECT count(*) FROM t)
DECLARE c CURSOR LOCAL FOR SELECT * FROM t OPEN c
EXEC p
EXEC ('SELECT * FROM t')
EXEC sp_executesql N'SELECT * FROM t'
EXEC sp_describe_first_result_set N'SELECT * FROM t'
EXEC sp_describe_first_result_set N'EXEC p'
LPSQL "SELECT * FROM t"
EXPLAIN SELECT * FROM t
EXPLAIN PROFILE SELECT 1
INSERT plain VALUES (1, 'a')
UPDATE plain SET note = 'b'
DELETE plain
MERGE plain USING (SELECT 1 AS id) AS new ON 1 = 0 WHEN NOT MATCHED THEN INSERT (id) VALUES (new.id);
DECLARE @own TABLE (id int) INSERT @own OUTPUT inserted.id INTO plain (id) VALUES (1)
TRUNCATE TABLE plain
RESTORE TABLE t TO SYSTEM_TIME AS OF '2999-01-01'
SET IDENTITY_INSERT t ON
DBCC CHECKIDENT (t, RESEED, 5)
SELECT * FROM OPENROWSET(BULK 'https://lake.dfs.core.windows.net/files/in/a.csv', FORMAT = 'CSV', PARSER_VERSION = '2.0') AS r
SELECT * FROM OPENROWSET(BULK 'in/a.csv', DATA_SOURCE = 'lake', SINGLE_CLOB) AS r
BULK INSERT plain FROM 'in/a.csv' WITH (DATA_SOURCE = 'lake', FORMAT = 'CSV')
CREATE TABLE #load (id int, note varchar(10)) BULK INSERT #load FROM 'in/a.csv' WITH (DATA_SOURCE = 'lake', FORMAT = 'CSV')
COPY INTO plain FROM 'https://lake.dfs.core.windows.net/files/in/a.csv'
INSERT BULK plain (id int)
CREATE EXTERNAL TABLE written WITH (DATA_SOURCE = lake, FILE_FORMAT = csv, LOCATION = 'out/') AS SELECT 1 AS id
CREATE EXTERNAL TABLE more (id int) WITH (DATA_SOURCE = lake, FILE_FORMAT = csv, LOCATION = 'in/')
INSERT outside VALUES (2, 'b')
DROP EXTERNAL TABLE outside
CREATE EXTERNAL DATA SOURCE second WITH (LOCATION = 'https://lake.dfs.core.windows.net/files/in')
ALTER EXTERNAL DATA SOURCE lake SET ON_EXISTING = 'REPLACE'
CREATE EXTERNAL FILE FORMAT parquet WITH (FORMAT_TYPE = PARQUET)
CREATE ENGINE made_engine WITH (TYPE = TRINO, URL = 'jdbc:trino://127.0.0.1:1')
SET ENGINE duckdb FOR SERVER
DROP ENGINE IF EXISTS made_engine
CREATE DATABASE SCOPED CREDENTIAL key_to_lake WITH IDENTITY = 'Managed Identity'
CREATE SCHEDULE nightly WITH (CRON = '0 2 * * *') AS PRINT 'x'
ALTER SCHEDULE standing RUN
DROP SCHEDULE standing
CREATE DATABASE made
ALTER DATABASE spare SET RECOVERY FULL
DROP DATABASE spare
CREATE SCHEMA made
ALTER SCHEMA spare TRANSFER s
CREATE TABLE made (id int)
ALTER TABLE twin SWITCH TO twin2
ALTER TABLE t ADD extra int
CREATE INDEX by_id ON plain (id)
ALTER INDEX by_note ON t DISABLE
DROP INDEX by_note ON t
CREATE STATISTICS of_note ON t (note)
UPDATE STATISTICS t
CREATE VIEW made_view AS SELECT 1 AS id
ALTER VIEW v AS SELECT 1 AS id
CREATE PROCEDURE made_procedure AS PRINT 1
ALTER PROCEDURE p AS PRINT 1
CREATE FUNCTION made_function() RETURNS int AS BEGIN RETURN 1 END
CREATE TRIGGER made_trigger ON moved AFTER DELETE AS PRINT 1
DISABLE TRIGGER noted ON moved
DROP TRIGGER noted
CREATE SEQUENCE made_sequence
CREATE SYNONYM made_synonym FOR t
CREATE TYPE made_alias FROM int
CREATE TYPE made_list AS TABLE (id int)
EXEC sp_addextendedproperty 'note', 'x'
EXEC sp_addmessage 50001, 16, 'x'
EXEC sp_updatestats
DROP VIEW v
DROP TABLE moved
CREATE LOGIN made WITH PASSWORD = 'x'
ALTER LOGIN other DISABLE
DROP LOGIN other
CREATE USER made WITHOUT LOGIN
CREATE ROLE made_role
ALTER ROLE staff ADD MEMBER spare
EXEC sp_addrolemember 'db_owner', 'spare'
GRANT SELECT ON t TO staff
DENY SELECT ON t TO staff
REVOKE SELECT ON t FROM staff
GRANT READ ON MOUNT 'https://lake.dfs.core.windows.net/files' TO admin
GRANT CONTROL SERVER TO admin
ALTER AUTHORIZATION ON t TO dbo
EXECUTE AS USER = 'dbo' REVERT
EXECUTE AS LOGIN = 'admin' REVERT
DROP USER spare
[postgres]
TABLE t
SELECT * FROM m
SELECT lent()
CALL own()
DO $$ BEGIN PERFORM * FROM t; END $$
WITH gone AS (DELETE FROM plain RETURNING *) SELECT 1
COPY plain TO 'https://lake.dfs.core.windows.net/files/copy/a.txt'
COPY (SELECT 1) TO 'https://lake.dfs.core.windows.net/files/copy/b.txt'
COPY plain FROM 'https://lake.dfs.core.windows.net/files/in/a.csv' CSV
CREATE EXTERNAL TEMP TABLE located (id int, note text) LOCATION ('https://lake.dfs.core.windows.net/files/in/a.csv') FORMAT 'CSV'
CREATE TEMP TABLE alike (LIKE plain)
CREATE TEMP VIEW peek AS SELECT * FROM t
CREATE TABLE part PARTITION OF parts DEFAULT
CREATE TABLE made_too (id int)
CREATE INDEX ON plain (note)
CREATE SEQUENCE counter
CREATE SCHEMA made_too
CREATE DATABASE made_too
CREATE EXTENSION pgcrypto
ALTER TABLE plain ADD CHECK (id > 0)
ALTER TABLE plain OWNER TO CURRENT_USER
ALTER SCHEMA spare RENAME TO renamed
REFRESH MATERIALIZED VIEW m
TRUNCATE plain
COMMENT ON TABLE plain IS 'x'
ALTER TYPE mood ADD VALUE 'glad'
DROP TYPE mood
CREATE FUNCTION made_too() RETURNS int LANGUAGE sql AS 'SELECT 1'
CREATE OR REPLACE FUNCTION lent() RETURNS bigint SECURITY DEFINER LANGUAGE sql AS 'SELECT 1::bigint'
ALTER PROCEDURE own SECURITY DEFINER
COMMENT ON FUNCTION lent IS 'x'
ALTER FUNCTION lent RENAME TO lent_again
DROP PROCEDURE own
CREATE TRIGGER again BEFORE UPDATE ON watched FOR EACH ROW EXECUTE FUNCTION pass()
COMMENT ON TRIGGER passing ON watched IS 'x'
DROP TRIGGER passing ON watched
ALTER TRIGGER second ON watched RENAME TO third
DROP MATERIALIZED VIEW m
CREATE ROLE made_too SUPERUSER
ALTER DEFAULT PRIVILEGES FOR ROLE admin GRANT SELECT ON TABLES TO staff
REASSIGN OWNED BY staff TO admin
SET ROLE admin
SET SESSION AUTHORIZATION admin
SELECT set_config('role', 'admin', false)
BEGIN; LOCK plain; COMMIT
[lpsql]
DESCRIBE t
SHOW CREATE TABLE t
SHOW FILES IN t
COMPUTE STATS t
DROP STATS t
INSERT OVERWRITE TABLE plain SELECT 1, 'a'
PRINT kit.limit_of
CREATE PACKAGE made_kit AS n INT; END
