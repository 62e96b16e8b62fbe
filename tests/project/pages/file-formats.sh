# shellcheck shell=bash
tenon write data/examples/lookup/orders.csv --path sales.xlsx --sheet March
tenon write data/examples/lookup/orders.csv --path shop.sqlite --table orders
