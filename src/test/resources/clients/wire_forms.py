"""Prints the type and the bytes of each sample in both formats, and of each sent back as a parameter."""
import pathlib

import psycopg

connection = psycopg.connect(autocommit=True).pgconn
connection.exec_(b"SET TimeZone = 'Europe/Oslo'")


def show(result):
    if result.error_message:
        return result.error_message.decode()
    return f"{result.ftype(0)} {result.fsize(0)} {result.fmod(0)} {result.get_value(0, 0)}"


for sample in pathlib.Path(__file__).with_name("samples.txt").read_text().splitlines():
    for form in (0, 1):
        result = connection.exec_params(f"SELECT {sample}".encode(), [], result_format=form)
        print(sample, form, show(result))
        if result.ntuples and not sample.startswith("ROW"):
            back = connection.exec_params(b"SELECT $1", [result.get_value(0, 0)], [result.ftype(0)], [form], 1 - form)
            print(sample, form, "back", show(back))
