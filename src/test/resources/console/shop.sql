CREATE SCHEMA shop;
GO
CREATE EXTERNAL DATA SOURCE lake WITH (LOCATION = 'https://lake.dfs.core.windows.net/files');
CREATE EXTERNAL TABLE shop.events (action varchar(20), _extra ANY)
WITH (LOCATION = 'events/', DATA_SOURCE = lake, FORMAT = 'JSON');
CREATE TABLE shop.sales (town varchar(20) NOT NULL, day date NOT NULL, amount decimal(9, 2));
CREATE TABLE shop.takings (town varchar(20), amount decimal(12, 2));
GO
CREATE PROCEDURE shop.load_sales @least decimal(9, 2) = 0, @loaded int = NULL OUTPUT
AS
BEGIN
    SET NOCOUNT ON;
    DELETE shop.sales;

    -- Only purchases have a price.
    INSERT shop.sales
    SELECT CAST(shop.town AS varchar(20)), CAST(day AS date), CAST(price AS decimal(9, 2))
    FROM shop.events
    WHERE action = 'purchase' AND CAST(price AS decimal(9, 2)) >= @least;
    SET @loaded = @@ROWCOUNT;
    PRINT CONCAT('Loaded ', @loaded, ' sales.');

    DECLARE @sql nvarchar(200) = 'SELECT town, SUM(amount) AS amount FROM shop.' + 'sales GROUP BY town';
    EXEC (@sql);
END;
GO
CREATE PROCEDURE shop.share @parts int AS
SELECT 100 / @parts AS share;
GO
CREATE PROCEDURE shop.nightly AS
BEGIN
    EXEC shop.load_sales;
    DELETE shop.takings;
    INSERT shop.takings SELECT town, SUM(amount) FROM shop.sales GROUP BY town;
END;
GO
CREATE VIEW shop.best_days AS SELECT day, SUM(amount) AS amount FROM shop.sales GROUP BY day;
GO
CREATE MATERIALIZED VIEW shop.by_town AS SELECT town, SUM(amount) AS amount FROM shop.sales GROUP BY town;
GO
CREATE SCHEDULE nightly WITH (CRON = '0 2 * * *') AS EXEC shop.nightly
GO
SET dialect = postgres
GO
CREATE FUNCTION shop.takings_in(wanted text, factor int DEFAULT 1) RETURNS numeric LANGUAGE plpgsql AS $$
BEGIN
    RETURN factor * (SELECT count(*) FROM shop.takings WHERE town = wanted) + length(wanted);
END $$;
SET dialect = lpsql;
CREATE PROCEDURE shop.greet(IN who STRING, OUT greeting STRING)
BEGIN
    greeting := 'Hello, ' || who;
END;
SET dialect = plsql;
CREATE PROCEDURE shop.double_it(n NUMBER, twice OUT NUMBER) IS
BEGIN
    twice := 2 * n;
END;
/
CREATE PACKAGE shop.tills IS
    PROCEDURE close_all;
    FUNCTION change_for(paid NUMBER) RETURN NUMBER;
    FUNCTION change_for(paid NUMBER, price NUMBER) RETURN NUMBER;
END;
/
CREATE PACKAGE BODY shop.tills IS
    PROCEDURE close_all IS BEGIN DELETE FROM shop.takings; END;
    FUNCTION change_for(paid NUMBER) RETURN NUMBER IS BEGIN RETURN paid; END;
    FUNCTION change_for(paid NUMBER, price NUMBER) RETURN NUMBER IS BEGIN RETURN paid - price; END;
END;
/
