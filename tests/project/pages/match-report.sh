# shellcheck shell=bash
cp data/examples/lookup/*.csv .
sed 's/"described"/"named"/' data/examples/lookup/lookup.tenon.json >orders.tenon.json
