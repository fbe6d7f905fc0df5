"""Times Spark's SQL scripting on Iceberg tables in a folder. Prints `name,microseconds for each unit`."""
import sys
import time

from pyspark.sql import SparkSession

jar, folder = sys.argv[1:]
spark = (
    SparkSession.builder.master("local[2]")
    .config("spark.driver.extraClassPath", jar)
    .config("spark.driver.bindAddress", "127.0.0.1")
    .config("spark.driver.host", "127.0.0.1")
    .config("spark.ui.enabled", "false")
    .config("spark.ui.showConsoleProgress", "false")
    .config("spark.sql.scripting.enabled", "true")
    .config("spark.sql.shuffle.partitions", "2")
    .config("spark.sql.warehouse.dir", folder + "/unused")
    .config("spark.sql.extensions", "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions")
    .config("spark.sql.catalog.lake", "org.apache.iceberg.spark.SparkCatalog")
    .config("spark.sql.catalog.lake.type", "hadoop")
    .config("spark.sql.catalog.lake.warehouse", folder)
    .getOrCreate()
)
spark.sparkContext.setLogLevel("ERROR")
spark.sql("CREATE TABLE lake.b.stock USING iceberg AS SELECT id AS item, id % 211 AS units FROM range(100001)")
spark.sql("CREATE TABLE lake.b.journal (step bigint, remark string) USING iceberg")

TURNS = 20
LOOP = "BEGIN DECLARE turn BIGINT DEFAULT 0; DECLARE total BIGINT DEFAULT 0; {} SELECT total; END"
REPEATED = f"WHILE turn < {TURNS} DO SET turn = turn + 1; {{}} END WHILE;"
BODIES = {
    "arithmetic": REPEATED.format("IF turn % 4 = 1 THEN SET total = total + turn; ELSE SET total = total - turn % 11; END IF;"),
    "cursor": f"FOR r AS SELECT item, units FROM lake.b.stock WHERE item < {TURNS} DO SET total = total + r.item - r.units; END FOR;",
    "insert": REPEATED.format("INSERT INTO lake.b.journal VALUES (turn, 'step ' || turn);"),
    "look-up": REPEATED.format("SET total = total + (SELECT units FROM lake.b.stock WHERE item = turn * 13);"),
}
for name, body in BODIES.items():
    spark.sql(LOOP.format(body)).collect()
    start = time.perf_counter()
    spark.sql(LOOP.format(body)).collect()
    print(f"{name},{(time.perf_counter() - start) * 1e6 / TURNS}")
