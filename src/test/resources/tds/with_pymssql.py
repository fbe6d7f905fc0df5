import datetime
import os
import uuid
from decimal import Decimal

import pymssql


def connect(**options):
    return pymssql.connect("127.0.0.1", "admin", os.environ["TARN_PASSWORD"], "main", port=os.environ["TARN_PORT"], **options)


connection = connect()
cursor = connection.cursor()
cursor.execute(
    "CREATE TABLE t (id bigint, name varchar(4), note nvarchar(max), amount decimal(9,2), moment datetime,"
    " day date, key_ uniqueidentifier, data varbinary(8), flag bit)"
)
row = (-(2**63), "日本語é", "😀" * 9000, Decimal("-1.50"), datetime.datetime(2024, 2, 29, 13, 5, 0, 997000),
       datetime.date(9999, 12, 31), uuid.uuid4(), b"\x00\xff", True)
cursor.executemany("INSERT t VALUES (%s, %s, %s, %s, %s, %s, %s, %s, %s)", [row, (None,) * 9])
connection.commit()

cursor.execute("DELETE t")
assert cursor.rowcount == 2
connection.rollback()
cursor.execute("SELECT * FROM t ORDER BY id DESC SELECT 2")
assert cursor.fetchall() == [row, (None,) * 9]
assert cursor.nextset() and cursor.fetchall() == [(2,)]

cursor.execute("CREATE PROC greet @name nvarchar(9), @text nvarchar(20) OUTPUT AS SET @text = N'Hi ' + @name RETURN 3")
assert cursor.callproc("greet", ("Zoë", pymssql.output(str))) == ("Zoë", "Hi Zoë")
assert cursor.returnvalue == 3

try:
    cursor.execute("SELECT 1 / 0")
    cursor.fetchall()
    raise AssertionError("no error")
except pymssql.Error as error:
    assert error.args[0] == 8134, error

# This pairing of pymssql and FreeTDS puts no bytes on the wire for a bulk copy's strings.
cursor.execute("CREATE TABLE copied (id int NOT NULL, half float)")
connection.bulk_copy("copied", [(i, i / 2) for i in range(2500)])
cursor.execute("SELECT COUNT(*), MAX(half) FROM copied")
assert cursor.fetchone() == (2500, 1249.5)

cursor.execute("SELECT value FROM GENERATE_SERIES(1, 2000000000)")
assert cursor.fetchone()
cursor.execute("SELECT 'after an attention'")
assert cursor.fetchone() == ("after an attention",)
print("ok")
