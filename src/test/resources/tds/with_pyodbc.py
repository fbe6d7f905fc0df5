import datetime
import os
import sys
from decimal import Decimal

import pyodbc


def connect(more="", **options):
    return pyodbc.connect(
        f"DRIVER={sys.prefix}/lib/libtdsodbc.so;SERVER=127.0.0.1;PORT={os.environ['TARN_PORT']};"
        f"UID=admin;PWD={os.environ['TARN_PASSWORD']};ClientCharset=UTF-8;{more}",
        **options,
    )


def rows(cursor):
    return [tuple(row) for row in cursor]


connection = connect()
cursor = connection.cursor()
cursor.execute(
    "CREATE TABLE t (id int CONSTRAINT pk PRIMARY KEY, parent int CONSTRAINT fk REFERENCES t, name varchar(4),"
    " note ntext, amount money, moment datetime2(6), data image, ratio float)"
)
row = (1, 1, "日本語é", "x" * 9000, Decimal("-1.5000"), datetime.datetime(2024, 2, 29, 13, 5, 0, 123456), b"\xff" * 9000, 0.1)
cursor.execute("INSERT t VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)
cursor.executemany("INSERT t (id, name) VALUES (?, ?)", [(2, None), (3, "c")])
connection.commit()
assert cursor.execute("DELETE t WHERE id > ?", 1).rowcount == 2
connection.rollback()
assert rows(cursor.execute("SELECT * FROM t WHERE id < 3 ORDER BY id")) == [row, (2,) + (None,) * 7]

cursor.execute("CREATE PROC twice @n int AS SELECT @n * 2 SELECT 'second'")
assert rows(cursor.execute("{call twice(?)}", 21)) == [(42,)]
assert cursor.nextset() and rows(cursor) == [("second",)]

try:
    cursor.execute("INSERT t (id) VALUES (1)")
    raise AssertionError("no error")
except pyodbc.IntegrityError as error:
    assert "2627" in str(error), error

assert [table.table_name for table in cursor.tables(tableType="TABLE")] == ["t"]
assert [column.type_name for column in cursor.columns("t")][1:4] == ["int", "varchar", "ntext"]
assert [key.pk_name for key in cursor.primaryKeys("t")] == ["pk"]
assert [key.fkcolumn_name for key in cursor.foreignKeys("t")] == ["parent"]
assert [index.index_name for index in cursor.statistics("t")] == [None, "pk"]
assert [column.column_name for column in cursor.rowIdColumns("t")] == ["id"]
assert [procedure.procedure_name for procedure in cursor.procedures()] == ["twice;1"]
assert [parameter.column_name for parameter in cursor.procedureColumns("twice")] == ["@RETURN_VALUE", "@n"]
connection.commit()

shared = connect("MARS_Connection=Yes;Encryption=require", autocommit=True)
outer = shared.execute("SELECT value FROM GENERATE_SERIES(1, 20000) ORDER BY value")
assert outer.fetchone()[0] == 1
assert shared.execute("SELECT COUNT(*) FROM t").fetchval() == 3
assert sum(value for (value,) in outer) == 20000 * 20001 // 2 - 1
print("ok")
