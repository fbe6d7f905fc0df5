"""Prints all that SQLAlchemy's reflection finds, and the tables that it would create from that."""
import sqlalchemy
from sqlalchemy.schema import CreateTable

engine = sqlalchemy.create_engine("postgresql+psycopg://")
inspector = sqlalchemy.inspect(engine)
print(inspector.default_schema_name, inspector.get_schema_names())
print(inspector.get_enums(), inspector.get_domains())
print(inspector.has_table("orders"), inspector.has_table("missing"), inspector.has_index("orders", "recent"))
print(inspector.has_sequence("tickets"), inspector.has_schema("sales"), inspector.has_type("mood"))
print(inspector.get_view_definition("adults").split("WHERE")[0])
for schema in (None, "sales"):
    for kind in ("table", "view", "materialized_view", "sequence"):
        print(kind, sorted(getattr(inspector, f"get_{kind}_names")(schema=schema)))
    for part in ("columns", "pk_constraint", "foreign_keys", "indexes", "unique_constraints", "check_constraints",
                 "table_comment", "table_options"):
        found = getattr(inspector, f"get_multi_{part}")(schema=schema, kind=sqlalchemy.engine.ObjectKind.ANY)
        for (_, table), facts in sorted(found.items()):
            for fact in facts if isinstance(facts, list) else [facts]:
                print(table, part, fact)
metadata = sqlalchemy.MetaData()
metadata.reflect(engine, schema="sales")
for table in metadata.sorted_tables:
    print(sorted(str(CreateTable(table).compile(engine)).replace(",", "").split()))
