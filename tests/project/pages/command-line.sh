# shellcheck shell=bash
cp data/examples/{lookup,asof-join,join,union}/*.csv .
