"""Uses one of Python's drivers as an application would. It fails by an assertion."""
import asyncio
import datetime
import decimal
import sys
import threading
import uuid

VALUES = (7, 2**40, decimal.Decimal("-1.50"), 0.25, True, "é'\\", datetime.date(2024, 2, 29),
          datetime.datetime(2024, 2, 29, 13, 5, 0, 250000),
          datetime.datetime(2024, 2, 29, 13, 5, tzinfo=datetime.timezone.utc),
          datetime.timedelta(days=1, seconds=2), [1, None, 3], None)
COLUMNS = "a int, b bigint, c numeric(9,2), d float8, e bool, f text, g date, h timestamp, i timestamptz, j interval, k int[], l uuid"
MARKS = ", ".join(["%s"] * len(VALUES))


def fails(kind, action):
    try:
        action()
    except kind as error:
        return error
    raise AssertionError(f"no {kind}")


def use_psycopg():
    import psycopg

    with psycopg.connect() as connection:
        connection.execute(f"CREATE TABLE three ({COLUMNS})")
        connection.cursor().executemany(f"INSERT INTO three VALUES ({MARKS})", [VALUES] * 8)
        connection.commit()
        for binary in (False, True):
            assert connection.execute("SELECT * FROM three WHERE a = %s", [7], binary=binary).fetchall() == [VALUES] * 8
        key = uuid.uuid4()
        assert connection.execute("SELECT %s, %b", [key, b"\0\xff"]).fetchone() == (key, b"\0\xff")

        with connection.transaction(force_rollback=True):
            assert connection.execute("DELETE FROM three").rowcount == 8
        fails(psycopg.errors.DivisionByZero, lambda: connection.execute("SELECT 1 / 0"))
        assert connection.info.transaction_status == psycopg.pq.TransactionStatus.INERROR
        connection.rollback()

        with connection.pipeline():
            cursors = [connection.execute("SELECT %s::int + 1", [n]) for n in range(50)]
        assert [cursor.fetchone()[0] for cursor in cursors] == list(range(1, 51))

        rows = connection.cursor().stream("SELECT * FROM generate_series(1, 100000) a, generate_series(1, 100000) b")
        assert len(next(rows)) == 2
        rows.close()
        connection.rollback()
        assert connection.execute("SELECT count(*) FROM three").fetchone() == (8,)


def use_psycopg_with_tsql():
    import psycopg

    with psycopg.connect(autocommit=True, options="--dialect=tsql") as connection:
        connection.execute("CREATE PROCEDURE split @n int, @rest int OUTPUT AS PRINT 'begun' SELECT @n / 2 SET @rest = @n % 2")
    with psycopg.connect(autocommit=True) as connection:
        notices = []
        connection.add_notice_handler(lambda notice: notices.append(notice.message_primary))
        fails(psycopg.errors.FeatureNotSupported, lambda: connection.execute("CALL split(%s, NULL)", [7]))
        cursor = psycopg.ClientCursor(connection).execute("CALL split(%s, NULL)", [7])
        assert (cursor.fetchall(), cursor.nextset(), cursor.fetchall()) == ([(3,)], True, [(1,)])
        assert notices == ["begun"] * 2


def use_hashed_password():
    import psycopg

    with psycopg.connect() as connection:
        hashed = connection.pgconn.encrypt_password(b"mine", b"dee").decode()
        connection.execute(f"ALTER USER dee PASSWORD '{hashed}'")


def use_psycopg2():
    import psycopg2.errors

    with psycopg2.connect("") as connection, connection.cursor() as cursor:
        cursor.execute(f"CREATE TABLE two ({COLUMNS})")
        cursor.execute(f"INSERT INTO two VALUES ({MARKS}) RETURNING *", VALUES)
        assert cursor.fetchall() == [VALUES]
        assert (cursor.description[2].precision, cursor.description[2].scale) == (9, 2)

        done = threading.Event()

        def keep_cancelling():
            while not done.wait(0.1):
                connection.cancel()

        threading.Thread(target=keep_cancelling, daemon=True).start()
        fails(psycopg2.errors.QueryCanceled, lambda: cursor.execute(
            "SELECT sum(a # b) FROM generate_series(1, 1000000) a, generate_series(1, 1000000) b"))
        done.set()


async def use_asyncpg():
    import asyncpg

    connection = await asyncpg.connect()
    await connection.execute(f"CREATE TABLE apg ({COLUMNS})")
    marks = ", ".join(f"${n + 1}" for n in range(len(VALUES)))
    await connection.executemany(f"INSERT INTO apg VALUES ({marks})", [VALUES] * 5)
    async with connection.transaction():
        assert [tuple(row) async for row in connection.cursor("SELECT * FROM apg", prefetch=2)] == [VALUES] * 5
    await connection.reset()
    await connection.close()


def use_sqlalchemy():
    import sqlalchemy as sa

    engine = sa.create_engine("postgresql+psycopg://")
    towns = sa.Table("towns", sa.MetaData(), sa.Column("id", sa.Integer, primary_key=True), sa.Column("name", sa.String(20)))
    with engine.begin() as connection:
        towns.create(connection)
        connection.execute(towns.insert(), [{"name": "Ulm"}, {"name": "Ely"}])
        assert connection.execute(sa.select(towns).order_by(towns.c.name).limit(1)).all() == [(2, "Ely")]


outcome = globals()["use_" + sys.argv[1]]()
if asyncio.iscoroutine(outcome):
    asyncio.run(outcome)
