# shellcheck shell=bash
printf 'amount,Sales region,price,qty,shipped,due\n90,West,4.50,20,2026-03-04,2026-03-02\n' >orders.csv
