-- An imported home must answer these as one in which tsql.sql was run.
SELECT * FROM every_type ORDER BY a
SELECT * FROM best
SELECT dbo.spent('Bob') AS spent, NEXT VALUE FOR ticket AS ticket
DECLARE @ids id_list INSERT @ids (id) VALUES (10), (12) EXEC unnoted @ids
INSERT customer (name) VALUES ('bob')
SELECT * FROM clients ORDER BY id
SELECT * FROM audit ORDER BY n
GO
INSERT customer (name) VALUES ('Bob')
GO
INSERT [Sales ]]Dept].[Order] VALUES (1, 99, 1)
GO
INSERT audit VALUES (3)
GO
DELETE customer WHERE id = 12
SELECT * FROM [Sales ]]Dept].[Order]
SELECT name, type FROM sys.objects WHERE SCHEMA_NAME(schema_id) <> 'tarn_import' AND type IN ('U', 'V', 'P', 'FN', 'TR', 'F', 'UQ', 'C') ORDER BY name
