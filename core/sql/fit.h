/* A script is made for the types that its data had. */
#pragma once

#include "sql/value.h"

/* Fails the run unless the columns' cells are in plain spelling and fit their types. */
void tn_sql_check_types (TnSql *sql, const TnSqlValue *cells, const char *const *names, guint count,
                         const char *from);
