#include "bench/compare/comparison.h"

const char *verdict_name(verdict value) {
    static const char *const names[VERDICT_COUNT] = {
        [VERDICT_SLOWER] = "slower",
        [VERDICT_FASTER] = "faster",
        [VERDICT_SAME] = "same",
        [VERDICT_INCONCLUSIVE] = "inconclusive",
        [VERDICT_NONE] = "no verdict",
        [VERDICT_BROKEN] = "broken",
        [VERDICT_ONLY_OLD] = "only in old",
        [VERDICT_ONLY_NEW] = "only in new",
        [VERDICT_NEITHER] = "in neither",
    };
    return names[value];
}

verdict judge(interval change, double margin, double tolerance) {
    if (change.low > margin)
        return VERDICT_SLOWER;
    if (change.high < -margin)
        return VERDICT_FASTER;
    return change.low >= -tolerance && change.high <= tolerance ? VERDICT_SAME : VERDICT_INCONCLUSIVE;
}

double smallest_visible_change(const compared_row *row) {
    return row->margin + row->change.middle - row->change.low;
}
