"""Files larger than the memory that the run may use."""
import hashlib
import os
import resource
import subprocess
import unittest

from harness import TENON, Case, node

CAP = 160 << 20
N_KEYS = 1000
N_COPIES = 2600
FILLER = "x" * 70


def digest(header, block):
    total = hashlib.sha1(header.encode())
    for _ in range(N_COPIES):
        total.update(block.encode())
    return total.hexdigest()


def rows(pattern, keys=range(N_KEYS)):
    return "".join(pattern.format(key=key, filler=FILLER) + "\n" for key in keys)


@unittest.skipIf(b"libasan" in open(TENON, "rb").read(), "the sanitizer needs more address space than the cap")
class Streaming(Case):
    def setUp(self):
        super().setUp()
        with open(self.folder / "large.csv", "w") as file:
            file.write("key,filler\n")
            file.writelines([rows("{key},{filler}")] * N_COPIES)
        self.assertGreater((self.folder / "large.csv").stat().st_size, CAP)
        (self.folder / "temporary").mkdir()
        self.write("small.csv", "key,name\n" + rows("{key},name {key}", range(0, N_KEYS, 100)))

    def run_capped(self, *nodes, most_file_bytes=resource.RLIM_INFINITY, threads="2"):
        reads = [node(name, "read", path=f"{name.rstrip('2')}.csv") for name in ("large", "large2", "small")]
        path = self.pipeline([*reads, *nodes, node("out", "write", {"table": nodes[-1]["id"]}, path="out.csv")])

        def cap():
            resource.setrlimit(resource.RLIMIT_AS, (CAP, CAP))
            resource.setrlimit(resource.RLIMIT_FSIZE, (most_file_bytes, most_file_bytes))

        return subprocess.run([TENON, "run", path, "--threads", threads], cwd=self.folder, capture_output=True,
                              text=True, preexec_fn=cap, env=os.environ | {"TMPDIR": str(self.folder / "temporary")})

    def written(self, *nodes):
        done = self.run_capped(*nodes)
        self.assertEqual(done.returncode, 0, done.stderr)
        return hashlib.sha1((self.folder / "out.csv").read_bytes()).hexdigest()

    def test_lookup_and_filter(self):
        got = self.written(node("named", "lookup", {"left": "large", "right": "small"}, keyColumn="key"),
                           node("some", "filter", {"table": "named"}, where="key >= 200 and name is not null"))
        self.assertEqual(got, digest("key,filler,name\n", rows("{key},{filler},name {key}", range(200, N_KEYS, 100))))

    def test_zip_streams_both_sides(self):
        got = self.written(node("both", "zip", {"left": "large", "right": "large2"}, columns=["key"]))
        self.assertEqual(got, digest("key_left,filler,key_right\n", rows("{key},{filler},{key}")))

    def test_large_right_table_gets_a_semi_join_filter(self):
        self.written(node("found", "join", {"left": "small", "right": "large"}, multiple="last"))
        self.assertEqual(self.read("out.csv"),
                         "key,name,filler\n" + rows("{key},name {key},{filler}", range(0, N_KEYS, 100)))

    def test_a_sort_goes_to_disk(self):
        expected = hashlib.sha1(b"key,filler\n")
        for key in range(N_KEYS):
            expected.update(rows("{key},{filler}", [key]).encode() * N_COPIES)
        self.assertEqual(self.written(node("sorted", "sort", {"table": "large"}, by=["key"])), expected.hexdigest())
        self.assertEqual(os.listdir(self.folder / "temporary"), [])

    def test_groups_that_outgrow_the_memory_go_in_parts(self):
        self.written(node("many", "sequence", **{"from": 1, "to": 6_000_000}),
                     node("each", "summarize", {"table": "many"}, by=["number"], measures=[{"function": "count"}]),
                     node("some", "filter", {"table": "each"}, where="number % 2000000 = count"))
        self.assertEqual(self.read("out.csv"), "number,count\n1,1\n2000001,1\n4000001,1\n")

    def last_row(self):
        with open(self.folder / "out.csv", "rb") as file:
            file.seek(-90, os.SEEK_END)
            return file.read().split()[-1].decode()

    def test_one_group_of_all_the_rows_goes_in_slices(self):
        self.written(node("numbered", "window", {"table": "large"}, orderBy=[{"column": "key", "descending": True}],
                          columns=[{"function": "rowNumber"}, {"function": "count"},
                                   {"function": "fillUp", "column": "key"}]))
        self.assertEqual(self.last_row(), f"{N_KEYS - 1},{FILLER},{N_COPIES},{N_KEYS * N_COPIES}")

    def test_what_cannot_be_cut_up_pages_within_a_budget(self):
        self.write("one.csv", "name\nall\n")
        self.tenon("crossJoin", "one.csv", "large.csv", "--memory", "64MB", "-o", "out.csv")
        self.assertEqual(hashlib.sha1((self.folder / "out.csv").read_bytes()).hexdigest(),
                         digest("name,key,filler\n", rows("all,{key},{filler}")))

    def test_a_measure_of_a_made_column_goes_in_slices_too(self):
        self.written(node("numbered", "window", {"table": "large"},
                          columns=[{"name": "n", "function": "rowNumber"},
                                   {"name": "n", "function": "max", "column": "n"}]))
        self.assertEqual(self.last_row(), f"{N_KEYS - 1},{FILLER},{N_KEYS * N_COPIES}")

    def test_what_cannot_page_is_refused_with_the_sizes(self):
        done = self.run_capped(node("paired", "crossJoin", {"left": "small", "right": "large"}))
        self.assertEqual(done.returncode, 1)
        self.assertRegex(done.stderr, r"error: paired: .* about 2\d\d\.\d\sMB while only .* use `--memory`")

    def test_a_full_disk_names_the_folder_and_loses_nothing(self):
        self.write("out.csv", "as it was\n")
        sort = node("sorted", "sort", {"table": "large"}, by=["key"])
        done = self.run_capped(sort, most_file_bytes=20_000_000, threads="1")  # Each fills a file.
        self.assertEqual((done.returncode, self.read("out.csv")), (1, "as it was\n"))
        self.assertRegex(done.stderr, r'temporary" has room for only (19|20)\.\d\sMB where this needs about 4\d\d\.\d')
        (self.folder / "temporary").rmdir()
        self.assertRegex(self.run_capped(sort).stderr, 'temporary" cannot take them: No such file')


unittest.main()
