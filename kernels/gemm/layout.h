/* How each tier's tile wants its weights. A panel holds a few output channels (columns) over the whole depth,
 * as [depth / run][column][run], which is the order in which the tile reads them. Spare bytes are 0.
 * For winograd.h a panel is 16 such arrays of int16, one for each term, over the input channels. */
#ifndef QNT_KERNELS_GEMM_LAYOUT_H
#define QNT_KERNELS_GEMM_LAYOUT_H

#include "kernels/scalar.h"

/* How far ahead a tile may prefetch, and so the room that follows the last panel. */
#define QNT_PREFETCH_BYTES 1024

typedef enum qnt_panel_form {
    QNT_PANEL_BYTES,
    /* Two columns share each int16. The high byte is the weight of a column in the panel's second half, and
     * the low byte that of a column in the first half, raised by 128. See words.h. */
    QNT_PANEL_WORDS,
    /* Bytes, but the tile adds the weights of every second run to the sum; the offsets undo that. See neon.c.
     */
    QNT_PANEL_ALTERNATING
} qnt_panel_form;

typedef struct qnt_panel_layout {
    qnt_panel_form form;
    size_t columns, run;
    size_t depth_step; /* the depth is rounded up to this */
    bool signed_inputs;
} qnt_panel_layout;

#define QNT_PANEL_scalar ((qnt_panel_layout){QNT_PANEL_BYTES, 1, 1, 1, false})
#define QNT_PANEL_sse4 ((qnt_panel_layout){QNT_PANEL_WORDS, 4, 4, 8, false})
#define QNT_PANEL_avx2 ((qnt_panel_layout){QNT_PANEL_WORDS, 16, 2, 4, false})
#define QNT_PANEL_avx512 ((qnt_panel_layout){QNT_PANEL_WORDS, 32, 2, 2, false})
#define QNT_PANEL_avx512vnni ((qnt_panel_layout){QNT_PANEL_BYTES, 32, 4, 4, false})
#define QNT_PANEL_neon ((qnt_panel_layout){QNT_PANEL_ALTERNATING, 16, 2, 4, true})
#define QNT_PANEL_neondot ((qnt_panel_layout){QNT_PANEL_BYTES, 16, 4, 16, true})

/* Of the tier being compiled. */
#define QNT_PANEL QNT_PASTE(QNT_PANEL_, QNT_TIER)

#endif
