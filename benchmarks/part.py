"""Our PART beside Weka's, on the sample tables that come with Weka.

Both learn from the very same ten stratified folds, with Weka's defaults (two cases a leaf, confidence 0.25), and are
judged on the same held-out rows. "Agree" is the share of rows for which they predict the same class.
It needs Java and Debian's `weka`, and exits with 1 if our accuracy is more than two points from Weka's on any table.

    python benchmarks/part.py [--tables /usr/share/doc/weka/examples] [--jar /usr/share/java/weka.jar] [NAME ...]
"""

import argparse
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from unweave.learners.yebra.part import learn_part, predict
from unweave.learners.yebra.splits import Vectors

NAMES = "breast-cancer credit-g diabetes glass ionosphere iris labor segment-challenge soybean vote"
FOLDS = 10
TOLERANCE = 2.0
PREDICTION = re.compile(r"^\s*\d+\s+\d+:.*?\s(\d+):", re.MULTILINE)


def items(line):
    lexer = shlex.shlex(line, posix=True)
    lexer.whitespace, lexer.whitespace_split, lexer.commenters = ", \t{}", True, ""
    return list(lexer)


def read_arff(path):
    """The header's text, the data lines, and the table that they hold. The class is the last column."""
    lines = [line.strip() for line in path.read_text().splitlines() if line.strip() and not line.startswith("%")]
    start = [line.lower() for line in lines].index("@data") + 1
    declared = [line for line in lines[:start] if line.lower().startswith("@attribute")]
    choices = [items(line)[2:] if "{" in line else [] for line in declared]

    def number(cell, named):
        return np.nan if cell == "?" else named.index(cell) if named else float(cell)

    cells = np.array([[number(*pair) for pair in zip(items(line), choices)] for line in lines[start:]])
    sizes = np.array([len(named) for named in choices])
    table = Vectors(cells[:, :-1], sizes[:-1], cells[:, -1].astype(np.intp), int(sizes[-1]))
    return lines[:start], np.array(lines[start:]), table


def stratified_folds(classes):
    shuffled = np.random.default_rng(0).permutation(len(classes))
    folds = np.empty(len(classes), int)
    folds[shuffled[np.argsort(classes[shuffled], kind="stable")]] = np.arange(len(classes)) % FOLDS
    return folds


def weka_predictions(jar, header, training, held_out):
    with tempfile.TemporaryDirectory() as folder:
        train, test = Path(folder, "train.arff"), Path(folder, "test.arff")
        train.write_text("\n".join([*header, *training]) + "\n")
        test.write_text("\n".join([*header, *held_out]) + "\n")
        command = ["java", "-cp", jar, "weka.classifiers.rules.PART", "-t", train, "-T", test, "-p", "0"]
        output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return [int(number) - 1 for number in PREDICTION.findall(output)]


def compare(path, jar):
    """The number of rows, then in per cent our accuracy, Weka's, and how often the two agree."""
    header, lines, table = read_arff(path)
    folds, ours, theirs = stratified_folds(table.classes), np.empty(len(lines), int), np.empty(len(lines), int)
    for fold in range(FOLDS):
        held = folds == fold
        rules = learn_part(Vectors(table.values[~held], table.sizes, table.classes[~held], table.class_count))
        ours[held] = predict(rules, table.values[held])
        theirs[held] = weka_predictions(jar, header, lines[~held], lines[held])
    pairs = (ours, table.classes), (theirs, table.classes), (ours, theirs)
    return len(lines), *(100 * np.mean(one == other) for one, other in pairs)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", default=NAMES.split(), metavar="NAME")
    parser.add_argument("--tables", type=Path, default=Path("/usr/share/doc/weka/examples"))
    parser.add_argument("--jar", default="/usr/share/java/weka.jar")
    options = parser.parse_args()
    print("| Table | Rows | unweave | Weka | Agree |\n|---|--:|--:|--:|--:|")
    gaps = []
    for name in options.names:
        rows, ours, theirs, agree = compare(options.tables / f"{name}.arff", options.jar)
        print(f"| {name} | {rows} | {ours:.1f} | {theirs:.1f} | {agree:.1f} |", flush=True)
        gaps.append(abs(ours - theirs))
    return int(max(gaps) > TOLERANCE)


if __name__ == "__main__":
    sys.exit(main())
