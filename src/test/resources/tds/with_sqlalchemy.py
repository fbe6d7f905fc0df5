import os
import sys

import sqlalchemy as sa

password, port = os.environ["TARN_PASSWORD"], os.environ["TARN_PORT"]
odbc = f"DRIVER={sys.prefix}/lib/libtdsodbc.so;SERVER=127.0.0.1;PORT={port};UID=admin;PWD={password};ClientCharset=UTF-8"

for url in (
    sa.URL.create("mssql+pymssql", "admin", password, "127.0.0.1", int(port), "main"),
    sa.URL.create("mssql+pyodbc", query={"odbc_connect": odbc}),
):
    engine = sa.create_engine(url)
    declared = sa.MetaData()
    customers = sa.Table(
        "customers", declared,
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("name", sa.Unicode(40), nullable=False, comment="as on the invoice"),
        comment="those who buy",
    )
    sa.Table(
        "orders", declared,
        sa.Column("customer", sa.ForeignKey("customers.id", ondelete="CASCADE"), index=True),
        sa.Column("amount", sa.Numeric(9, 2), server_default="0"),
        sa.Column("twice", sa.Numeric, sa.Computed("amount * 2")),
    )
    declared.create_all(engine)
    with engine.begin() as connection:
        connection.exec_driver_sql("CREATE VIEW names AS SELECT name FROM customers")
        added = connection.execute(customers.insert().returning(customers.c.id), [{"name": "Zoë"}, {"name": "Ann"}])
        assert sorted(added.scalars()) == [1, 2]
        assert connection.scalar(sa.select(customers.c.name).order_by(customers.c.id).offset(1).limit(1)) == "Ann"

    found = sa.MetaData()
    found.reflect(engine, views=True)
    assert sorted(found.tables) == ["customers", "names", "orders"]
    seen, orders = found.tables["customers"], found.tables["orders"]
    assert [column.name for column in seen.primary_key] == ["id"] and seen.c.id.identity.start == 1
    assert isinstance(seen.c.name.type, sa.NVARCHAR) and seen.c.name.type.length == 40 and not seen.c.name.nullable
    assert (seen.comment, seen.c.name.comment) == ("those who buy", "as on the invoice")
    assert [(key.column, key.ondelete) for key in orders.foreign_keys] == [(seen.c.id, "CASCADE")]
    assert [index.name for index in orders.indexes] == ["ix_orders_customer"]
    assert orders.c.amount.type.scale == 2 and "amount" in str(orders.c.twice.computed.sqltext)

    inspector = sa.inspect(engine)
    assert "dbo" in inspector.get_schema_names() and inspector.default_schema_name == "dbo"
    assert inspector.get_view_definition("names").endswith("FROM customers")
    with engine.begin() as connection:
        connection.exec_driver_sql("DROP VIEW names")
    declared.drop_all(engine)
    engine.dispose()
print("ok")
