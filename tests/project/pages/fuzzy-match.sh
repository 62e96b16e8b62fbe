# shellcheck shell=bash
cp data/examples/fuzzy-match/*.csv .
