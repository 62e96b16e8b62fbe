# shellcheck shell=bash
cp data/examples/bank-reconciliation/*.csv .
