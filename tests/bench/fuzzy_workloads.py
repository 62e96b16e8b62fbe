"""The yardstick's jobs for the other fuzzy methods, each beside the peer that does it fastest."""
import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import polars as pl
from rapidfuzz import distance, process
from sklearn.feature_extraction.text import TfidfVectorizer
from workloads import Workload, make_names, pipeline

THRESHOLD = 0.8
# Scores that a peer's floating point leaves this far short of a threshold or a half still reach it.
ROUNDING = 1e-11


def read_names():
    left, right = pl.read_csv("left.csv"), pl.read_csv("right.csv")
    return left, right, left["typed"].to_list(), right["name"].to_list()


def write_best(left, right, rows, scores):
    spelled = pl.Series([f"{score + ROUNDING:.4f}" for score in scores])
    left.hstack(right[rows]).with_columns(score=spelled).filter(scores >= THRESHOLD - ROUNDING).write_csv("out.csv")


def in_rapidfuzz(scorer, prepare=str):
    def run():
        left, right, typed, names = read_names()
        typed, names, rows = [prepare(t) for t in typed], [prepare(n) for n in names], []
        for at in range(0, len(typed), 2000):
            grid = process.cdist(typed[at:at + 2000], names, scorer=scorer, score_cutoff=THRESHOLD - 1e-4, workers=-1)
            rows += grid.argmax(axis=1).tolist()
        write_best(left, right, rows, process.cpdist(typed, [names[r] for r in rows], scorer=scorer, dtype=np.float64))

    return run


def sorted_words(text):
    return " ".join(sorted(text.split()))


def best_in_each_row(cosines):
    """The first column with each row's highest cosine, at nine places, among those near the threshold or above."""
    near = np.flatnonzero(cosines.data > THRESHOLD - 1e-6)
    rows = np.searchsorted(cosines.indptr, near, side="right") - 1
    columns, scores = cosines.indices[near], cosines.data[near].round(9)
    order = np.lexsort((columns, -scores, rows))
    firsts = order[np.unique(rows[order], return_index=True)[1]]
    best_columns, best_scores = np.zeros(cosines.shape[0], dtype=np.int64), np.zeros(cosines.shape[0])
    best_columns[rows[firsts]], best_scores[rows[firsts]] = columns[firsts], scores[firsts]
    return best_columns, best_scores


def in_sparse_matrices():
    left, right, typed, names = read_names()
    vectors = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 3), lowercase=False).fit_transform(typed + names)
    asked, known = vectors[:len(typed)], vectors[len(typed):].T.tocsr()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        found = pool.map(lambda at: best_in_each_row(asked[at:at + 100] @ known), range(0, len(typed), 100))
        write_best(left, right, *map(np.concatenate, zip(*found)))


def make_more_names(seed, scale):
    """50,000 by 200,000: the usual names, for a right table that is cut short."""
    make_names(seed, 2.5 * scale)
    pl.read_csv("right.csv").head(max(2, int(200000 * scale))).write_csv("right.csv")


def matching(method):
    settings = {"keyColumn": "typed", "rightKeyColumn": "name", "method": method, "kind": "inner", "ignore": []}
    return pipeline("fuzzyMatch", settings)


WORKLOADS = {
    "jaro-winkler": Workload(
        make_names, matching("jaroWinkler"), {"rapidfuzz": in_rapidfuzz(distance.JaroWinkler.normalized_similarity)}
    ),
    "token-sort": Workload(
        make_names,
        matching("tokenSort"),
        {"rapidfuzz": in_rapidfuzz(distance.Levenshtein.normalized_similarity, sorted_words)},
    ),
    "tfidf": Workload(make_more_names, matching("tfidf"), {"scikit-learn": in_sparse_matrices}),
}
