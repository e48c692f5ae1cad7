#include "cli/common/table.h"

#include <assert.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "cli/common/command.h"
#include "support/progress.h"
#include "support/text.h"

/* A longer cell pushes its own row to the right, and leaves the other rows alone. */
enum { WIDEST_COLUMN = 100, COLUMN_GAP = 2 };

text_table table_start(const char *alignment) {
    assert(strlen(alignment) <= TABLE_MAX_COLUMNS);
    return (text_table){.alignment = alignment};
}

void table_cell(text_table *table, const char *format, ...) {
    if (!table->stream && !table->out_of_memory)
        table->stream = open_memstream(&table->cells, &table->size);
    va_list arguments;
    va_start(arguments, format);
    table->out_of_memory |=
        !table->stream || vfprintf(table->stream, format, arguments) < 0 || fputc('\0', table->stream) == EOF;
    va_end(arguments);
}

void table_headings(text_table *table, const char *headings) {
    for (;; headings++) {
        const int length = (int)strcspn(headings, "|");
        table_cell(table, "%.*s", length, headings);
        headings += length;
        if (*headings == '\0')
            return;
    }
}

static void measure(const text_table *table, size_t columns, size_t *widths) {
    for (size_t at = 0, index = 0; at < table->size; at += strlen(table->cells + at) + 1, index++) {
        const size_t width = text_width(table->cells + at);
        if (width > widths[index % columns] && width <= WIDEST_COLUMN)
            widths[index % columns] = width;
    }
}

static void print_cells(const text_table *table) {
    const size_t columns = strlen(table->alignment);
    size_t widths[TABLE_MAX_COLUMNS] = {0};
    measure(table, columns, widths);
    size_t spaces = 0; /* held back, so that no line ends in any */
    for (size_t at = 0, column = 0; at < table->size;) {
        const char *cell = table->cells + at;
        const size_t width = text_width(cell);
        const size_t padding = width < widths[column] ? widths[column] - width : 0;
        const size_t before = table->alignment[column] == 'r' ? padding : 0;
        spaces += before;
        if (*cell) {
            printf("%*s", (int)spaces, "");
            text_print(stdout, cell);
            spaces = 0;
        }
        spaces += padding - before + COLUMN_GAP;
        at += strlen(cell) + 1;
        if (++column == columns || at == table->size) {
            putchar('\n');
            column = spaces = 0;
        }
    }
}

int table_print(text_table *table) {
    progress_clear();
    const bool complete = (!table->stream || fclose(table->stream) == 0) && !table->out_of_memory;
    if (complete)
        print_cells(table);
    free(table->cells);
    *table = (text_table){0};
    return complete ? CLI_OK : cli_error("out of memory");
}
