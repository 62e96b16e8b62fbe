# shellcheck shell=bash
cp data/examples/lookup/*.csv .
