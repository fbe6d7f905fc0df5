-- The routines of core.sql, as procedures that select their answers.
CREATE SCHEMA tsql
GO
CREATE PROCEDURE tsql.count_up @turns bigint AS
SET NOCOUNT ON
DECLARE @turn bigint = 0, @total bigint = 0
WHILE @turn < @turns BEGIN
  SET @turn += 1
  IF @turn % 4 = 1 SET @total += @turn ELSE SET @total -= @turn % 11
END
SELECT @total
GO
CREATE PROCEDURE tsql.fill_in @turns int AS
SET NOCOUNT ON
DECLARE @turn int = 0, @total bigint = 0, @command nvarchar(200)
WHILE @turn < @turns BEGIN
  SET @turn += 1
  SET @command = CONCAT('DELETE FROM @table WHERE batch = ', @turn, ' AND done')
  SET @command = LEFT(REPLACE(@command, '@table', CONCAT('load_', @turn)), 42) + ' RETURNING 1'
  SET @total += LEN(@command) + CHARINDEX('batch', @command)
END
SELECT @total
GO
CREATE FUNCTION tsql.paths(@steps int, @seed int) RETURNS bigint AS BEGIN
  IF @steps <= 1 RETURN @seed + 1
  RETURN tsql.paths(@steps - 1, @seed) + tsql.paths(@steps - 2, @seed)
END
GO
CREATE PROCEDURE tsql.climb @seed int AS
DECLARE @total bigint = tsql.paths(26, @seed)
SELECT @total
GO
CREATE PROCEDURE tsql.read_events @after bigint AS
SET NOCOUNT ON
DECLARE @event bigint, @load bigint, @total bigint = 0
DECLARE later CURSOR LOCAL FAST_FORWARD FOR SELECT id, weight FROM events WHERE id > @after
OPEN later
FETCH later INTO @event, @load
WHILE @@FETCH_STATUS = 0 BEGIN
  SET @total += @event - @load
  FETCH later INTO @event, @load
END
CLOSE later
SELECT @total
GO
CREATE PROCEDURE tsql.write_journal @steps int AS
SET NOCOUNT ON
DECLARE @turn int = 0
WHILE @turn < @steps BEGIN
  SET @turn += 1
  INSERT journal VALUES (@turn, CONCAT('step ', @turn))
END
SELECT @steps
GO
CREATE PROCEDURE tsql.write_by_text @steps int AS
SET NOCOUNT ON
DECLARE @turn int = 0, @command nvarchar(200)
WHILE @turn < @steps BEGIN
  SET @turn += 1
  SET @command = CONCAT('INSERT INTO journal VALUES (', @turn, ', ''step ', @turn, ''')')
  EXEC (@command)
END
SELECT @steps
GO
CREATE PROCEDURE tsql.check_stock @turns int AS
SET NOCOUNT ON
DECLARE @turn int = 0, @total bigint = 0, @held bigint
WHILE @turn < @turns BEGIN
  SET @turn += 1
  SELECT @held = units FROM stock WHERE item = @turn * 13 % 100000
  SET @total += @held
END
SELECT @total
GO
CREATE PROCEDURE tsql.restock @turns int AS
SET NOCOUNT ON
DECLARE @turn int = 0
WHILE @turn < @turns BEGIN
  SET @turn += 1
  UPDATE stock SET units += 2 WHERE item = @turn * 13 % 100000
END
SELECT @turns
GO
CREATE PROCEDURE tsql.take_arrivals @round int AS
SET NOCOUNT ON
MERGE people p USING arrivals a ON a.id = p.id
WHEN MATCHED THEN UPDATE SET name = a.name, town = a.town, credit = a.credit
WHEN NOT MATCHED THEN INSERT VALUES (a.id, a.name, a.town, a.credit);
SELECT @round
GO
CREATE PROCEDURE tsql.best_shop @ignored int AS
SET NOCOUNT ON
SELECT shop, item, sum(units * price) AS amount INTO #takings FROM receipts WHERE item <> @ignored GROUP BY shop, item
SELECT TOP 1 CAST(sum(amount) * 100 AS bigint) FROM #takings GROUP BY shop ORDER BY 1 DESC
GO
