/* Makes the kernel PLANTED do 5% more work. scripts/detector-rates links this with --wrap=PLANTED. */
#include "kernels/affine.h"
#include "kernels/tier.h"

qnt_tile_fn QNT_PASTE(__real_, PLANTED), QNT_PASTE(__wrap_, PLANTED);

void QNT_PASTE(__wrap_, PLANTED)(const void *in, void *out, const qnt_tile *tile) {
    /* Whole vectors only, as a tail would cost more than its share. */
    const qnt_tile start = qnt_tile_part(tile, QNT_BY_ROW, 0, 0, tile->columns / 20 / 64 * 64);
    QNT_PASTE(__real_, PLANTED)(in, out, tile);
    QNT_PASTE(__real_, PLANTED)(in, out, &start);
}
