/* A machine's card for people. Each returns an exit status for the printing alone. */
#ifndef QNT_CLI_BENCH_CARD_H
#define QNT_CLI_BENCH_CARD_H

#include <jansson.h>

int print_card(const json_t *card);
int print_card_markdown(const json_t *card);

#endif
