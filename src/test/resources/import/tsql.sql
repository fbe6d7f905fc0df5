-- The source of SqlServerImportTest.
CREATE SCHEMA [Sales ]]Dept]
GO
CREATE TYPE code FROM varchar(5) NOT NULL
CREATE TYPE id_list AS TABLE (id int PRIMARY KEY, note nvarchar(9) DEFAULT 'none')
CREATE SEQUENCE ticket AS int START WITH 100 INCREMENT BY 5
GO
CREATE TABLE customer (id int IDENTITY(10, 2) CONSTRAINT customer_key PRIMARY KEY, name nvarchar(20) COLLATE Latin1_General_CS_AS NOT NULL,
  region code CONSTRAINT usual_region DEFAULT 'north', note varchar(9) NULL CONSTRAINT usual_note DEFAULT 'none')
CREATE UNIQUE INDEX customer_name ON customer (name DESC) INCLUDE (region) WHERE name <> ''
CREATE TABLE [Sales ]]Dept].[Order] (no int NOT NULL CONSTRAINT order_key UNIQUE, customer_id int CONSTRAINT buyer REFERENCES customer ON DELETE CASCADE,
  amount money CONSTRAINT positive CHECK (amount > 0), gross AS amount * 2)
CREATE TABLE audit (n int)
CREATE TABLE many (n int, text varchar(20), at datetime2(3))
CREATE TABLE every_type (a bit, b tinyint, c bigint, d decimal(38,10), e smallmoney, f real, g float, h date, i time(3), j datetime, k smalldatetime,
  l datetime2, m datetimeoffset(2), n char(4), o nvarchar(max), p binary(3), q varbinary(max), r uniqueidentifier, s xml, t sysname NULL)
GO
CREATE TRIGGER noted ON customer AFTER INSERT AS INSERT audit SELECT COUNT(*) FROM inserted
GO
CREATE TRIGGER asleep ON customer AFTER INSERT AS PRINT 'awake'
GO
DISABLE TRIGGER asleep ON customer
INSERT customer (name, note) VALUES (N'Änn', NULL), ('Bob', 'b'), ('left', 'c')
DELETE customer WHERE name = 'left'
INSERT [Sales ]]Dept].[Order] VALUES (NEXT VALUE FOR ticket, 10, 5.25), (NEXT VALUE FOR ticket, 12, 1)
ALTER TABLE audit WITH NOCHECK ADD CONSTRAINT small CHECK (n < 3)
INSERT many SELECT value, CONCAT('row ', value), DATEADD(second, value, '2024-01-01') FROM GENERATE_SERIES(1, 3000)
INSERT every_type VALUES
  (1, 255, -9223372036854775808, -1234567890123456789012345678.0123456789, 214748.3647, 1.1, 1e-300, '0001-01-01', '23:59:59.999', '1753-01-01 00:00:00.003',
   '2079-06-06 23:59', '9999-12-31 23:59:59.999999', '2024-06-01 12:00:00.25 -09:30', 'ab', N'é😀', 0x01, 0x00FF, 'A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11', '<a b="1"/>', 'name'),
  (0, 0, 0, 0, 0, 0, 0, '1582-10-10', '00:00', '2024-03-31 02:30:00.997', '1900-01-01', '1582-10-10 12:00', '1500-01-01 00:00 +14:00', '', '', 0x, 0x, NULL, NULL, '')
INSERT every_type (a) VALUES (NULL)
GO
CREATE VIEW best AS SELECT 1 AS name
GO
CREATE VIEW totals AS SELECT c.name, SUM(o.gross) AS total FROM customer c JOIN [Sales ]]Dept].[Order] o ON o.customer_id = c.id GROUP BY c.name
GO
ALTER VIEW best AS SELECT name FROM totals WHERE total > 3
GO
CREATE FUNCTION dbo.spent (@name nvarchar(20)) RETURNS money AS BEGIN RETURN (SELECT total FROM totals WHERE name = @name) END
GO
SET ANSI_NULLS OFF
GO
CREATE PROC unnoted @ids id_list READONLY AS SELECT name FROM customer WHERE note = NULL AND id IN (SELECT id FROM @ids)
GO
SET ANSI_NULLS ON
CREATE SYNONYM clients FOR dbo.customer
