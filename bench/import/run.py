"""Time `stator import` into a data folder, beside PutItem: run.py STATOR IMPORT_BENCH RESULTS.json

An import is timed from the start of its process to the end, with everything synced. PutItem is
timed around its loop alone. Memory beyond the data is the import's peak less that of PutItem's
program. The files are written under the working folder, since /tmp may not be a disk.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

ROUNDS = 3
FEW, MANY = 100_000, 1_000_000
TEXT = "x" * 169  # Makes an item of bench/records.h, of 200 bytes.
STRIDE = 618_031  # Shares no factor with the counts, so its multiples shuffle the items.
# By format: the header, and a line.
FORMATS = {
    "DynamoDB JSON": ("", '{"Item":{"pk":{"S":"%s"},"sk":{"S":"%s"},"text":{"S":"%s"}}}\n'),
    "JSON Lines": ("", '{"pk":"%s","sk":"%s","text":"%s"}\n'),
    "CSV": ("pk,sk,text\n", "%s,%s,%s\n"),
}


class Run(NamedTuple):
    output: str
    seconds: float
    peak_megabytes: float


def write_items(path: Path, form: str, count: int) -> None:
    header, line = FORMATS[form]
    numbers = (place * STRIDE % count for place in range(count))
    with path.open("w") as file:
        file.write(header)
        file.writelines(line % (f"E#{n // 100:07}", f"PAYRUN#{n:07}", TEXT) for n in numbers)
        file.flush()
        os.fsync(file.fileno())


def run(*command: str) -> Run:
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        output = process.stdout.read() if process.stdout else ""
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise SystemExit(f"{command[0]} failed")
    return Run(output, time.perf_counter() - start, usage.ru_maxrss / 1024)


def measure(stator: str, put_records: str, items: Path, form: str, count: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory(dir=".") as data:
        table = ["--table", "Bench", "--key", "pk:S,sk:S"]
        imported = run(stator, "import", str(items), *table, "--data-dir", data)
    if imported.output != f"loaded Bench: {count:,} items\n":
        raise SystemExit(f"the import said: {imported.output}")
    in_memory = run(put_records, str(count))
    beyond = imported.peak_megabytes - in_memory.peak_megabytes
    figures = {f"{form}, MB beyond the data, {count:,} items/Stator": beyond}
    if count == MANY:
        with tempfile.TemporaryDirectory(dir=".") as data:
            in_folder = run(put_records, str(count), data)
        for contender, seconds in {
            "Stator": imported.seconds,
            "PutItem in memory": float(in_memory.output),
            "PutItem into a folder": float(in_folder.output),
        }.items():
            figures[f"{form}, importing {count:,} items/{contender}"] = 1e9 * seconds / count
    return figures


def main(stator: str, put_records: str, results_file: str) -> None:
    results = []
    with tempfile.TemporaryDirectory(dir=".") as folder:
        items = Path(folder, "items")
        for form in FORMATS:
            for count in (FEW, MANY):
                write_items(items, form, count)
                for _ in range(ROUNDS):
                    figures = measure(stator, put_records, items, form, count)
                    results += [{"name": name, "value": value} for name, value in figures.items()]
    Path(results_file).write_text(json.dumps({"benchmarks": results}))


if __name__ == "__main__":
    if len(sys.argv) != 4:
        raise SystemExit(__doc__)
    main(*sys.argv[1:])
