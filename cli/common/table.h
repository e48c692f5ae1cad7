/* Aligned tables on stdout. Cells may hold users' text. */
#ifndef QNT_CLI_COMMON_TABLE_H
#define QNT_CLI_COMMON_TABLE_H

#include <stdio.h>

#include "support/failure.h"

#define TABLE_MAX_COLUMNS 32

typedef struct text_table {
    const char *alignment;
    FILE *stream; /* NULL until the first cell, after which the table must not be moved */
    char *cells;  /* one string after another */
    size_t size;
    bool out_of_memory;
} text_table;

/* `alignment` has an 'l' or an 'r' for each column, and is borrowed. */
text_table table_start(const char *alignment);

/* Adds the next cell, row by row. The headings are the first row. */
PRINTF_LIKE(2) void table_cell(text_table *table, const char *format, ...);

/* Adds a cell for each part of text such as "tensor|shape|size". */
void table_headings(text_table *table, const char *headings);

/* Prints and frees the table. Returns CLI_OK, or CLI_ERROR after saying that memory ran out. */
int table_print(text_table *table);

#endif
