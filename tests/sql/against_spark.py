"""Exported scripts give the built-in engine's tables on Spark. Run it with a Python that has pyspark."""
import argparse
import itertools
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from pyspark.errors import PySparkException
from pyspark.sql import SparkSession
from py4j.protocol import Py4JJavaError

import awkward
import corpus
import random_pipelines
from compare import compare_all, read_table, save

# The tables are tiny, so compiling each query to Java would take most of the time.
OPTIONS = {"spark.ui.enabled": "false", "spark.ui.showConsoleProgress": "false", "spark.sql.shuffle.partitions": "2",
           "spark.sql.codegen.wholeStage": "false", "spark.sql.codegen.factoryMode": "NO_CODEGEN",
           "spark.sql.files.maxPartitionBytes": "40000",
           "spark.driver.bindAddress": "127.0.0.1", "spark.driver.host": "127.0.0.1"}


class Spark:
    name = "spark"

    def __init__(self, session):
        self.session = session

    def run(self, script):
        """The error, or None. A script has no semicolon but those that end its statements."""
        try:
            for statement in script.split(";")[:-1]:
                result = self.session.sql(statement)
                if "AS failure\n" in statement:
                    result.collect()
        except (PySparkException, Py4JJavaError) as error:
            return str(error)


def reads_an_address(tenon, engine, scratch):
    """Spark takes the larger file first, and the rows still come in the order of the files' names."""
    folder = Path(tempfile.mkdtemp(dir=scratch))
    (folder / "1.csv").write_text("id,price\n1,1.50\nNA,2\n")
    (folder / "2.csv").write_text("id,price\n3,2.25\n4,\n5,7.125000\n")
    job = save("an address", folder, [
        awkward.reading(f"file://{folder}/*.csv", types={"id": "integer", "price": "text"}),
        {"id": "it", "block": "formula", "inputs": {"table": "in"},
         "settings": {"columns": [{"name": "price", "expression": "cast(price as decimal(18, 2)) * id"}]}}], ["it"])
    script = subprocess.check_output([Path(tenon).resolve(), "export", job.pipeline, "--to", "spark", "--set",
                                      f"out=file://{folder}/out"], text=True, cwd=scratch)
    got = engine.run(script) or read_table(folder / "out" / "it.csv")
    passed = got == [["id", "price"], ["1", "1.50"], ["", ""], ["3", "6.75"], ["4", ""], ["5", "35.65"]]
    if not passed:
        print(f"FAIL an address: {got}")
    return passed


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tenon")
    parser.add_argument("--master", default=os.environ.get("TENON_SPARK_MASTER", "local[2]"))
    parser.add_argument("--seeds", type=int, default=60, help="how many random pipelines")
    parser.add_argument("--every", type=int, default=1, help="take only every so-manyth worked case")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        options = {**OPTIONS, "spark.sql.warehouse.dir": f"{scratch}/warehouse"}
        session = SparkSession.builder.master(arguments.master).config(map=options).getOrCreate()
        session.sparkContext.setLogLevel("OFF")
        suites = {"examples": corpus.examples(scratch), "formulas": random_pipelines.formulas(scratch, 8),
                  "awkward files": awkward.jobs(scratch),
                  "random pipelines": random_pipelines.pipelines(scratch, range(arguments.seeds)),
                  "worked cases": itertools.islice(corpus.cases(scratch), 0, None, arguments.every)}
        passed = all([compare_all(arguments.tenon, Spark(session), title, jobs) for title, jobs in suites.items()])
        passed &= awkward.stops_on_changed_inputs(arguments.tenon, Spark(session), scratch)
        passed &= reads_an_address(arguments.tenon, Spark(session), scratch)
        session.stop()
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
