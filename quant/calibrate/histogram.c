#include "quant/calibrate/histogram.h"

#include "dispatch/platform.h"
#include "quant/checks.h"

enum {
    HISTOGRAM_PAGES = QNT_BINS / QNT_PAGE_BINS,
    HISTOGRAM_AT_ONCE = 4096,
    HISTOGRAM_MOST_LISTED = 8192,
    HISTOGRAM_MOST_RANKED = 64,
    HISTOGRAM_FEWEST_FOR_WINDOW = 32768
};

static uint16_t *histogram_page(const qnt_histogram *histogram, size_t digit, size_t page) {
    return histogram->digits[digit] ? histogram->digits[digit][page] : NULL;
}

static uint16_t *histogram_make_page(qnt_histogram *histogram, size_t digit, size_t page) {
    if (!histogram->digits[digit])
        histogram->digits[digit] = qnt_allocate_array(HISTOGRAM_PAGES, sizeof(uint16_t *));
    uint16_t **pages = histogram->digits[digit];
    if (pages && !pages[page])
        pages[page] = qnt_allocate_array(QNT_PAGE_BINS, sizeof(uint16_t));
    return pages ? pages[page] : NULL;
}

static qnt_status histogram_add_to_pages(qnt_histogram *histogram, uint32_t bin, uint64_t carry) {
    for (size_t digit = 0; digit < QNT_COUNT_DIGITS && carry; digit++) {
        uint16_t *page = histogram_make_page(histogram, digit, bin / QNT_PAGE_BINS);
        QNT_REQUIRE(page, QNT_ERROR_MEMORY);
        carry += page[bin % QNT_PAGE_BINS];
        page[bin % QNT_PAGE_BINS] = (uint16_t)carry;
        carry >>= 16;
    }
    return QNT_OK;
}

static qnt_status histogram_count_in_pages(qnt_histogram *histogram, const uint32_t *bins, size_t n) {
    for (size_t i = 0; i < n; i++) {
        uint16_t *page = histogram_page(histogram, 0, bins[i] / QNT_PAGE_BINS);
        if (page && page[bins[i] % QNT_PAGE_BINS] < UINT16_MAX)
            page[bins[i] % QNT_PAGE_BINS]++;
        else
            QNT_TRY(histogram_add_to_pages(histogram, bins[i], 1));
    }
    return QNT_OK;
}

static bool histogram_can_list(const qnt_histogram *histogram, uint64_t more) {
    return !histogram->digits[0] && more <= HISTOGRAM_MOST_LISTED - histogram->few.count;
}

static qnt_status histogram_stop_listing(qnt_histogram *histogram) {
    if (!histogram->few.items)
        return QNT_OK;
    const qnt_status status = histogram_count_in_pages(histogram, histogram->few.items, histogram->few.count);
    qnt_list_free(&histogram->few);
    return status;
}

static qnt_status histogram_count(qnt_histogram *histogram, const uint32_t *bins, size_t n) {
    if (histogram_can_list(histogram, n))
        return qnt_list_append(&histogram->few, bins, n, sizeof *bins);
    QNT_TRY(histogram_stop_listing(histogram));
    return histogram_count_in_pages(histogram, bins, n);
}

/* The start that covers the most of these bins, with an exponent to spare for larger values. */
static uint32_t histogram_best_start(const uint32_t *bins, size_t n) {
    size_t below[256 + 1] = {0};
    for (size_t i = 0; i < n; i++)
        below[bins[i] / QNT_PAGE_BINS % 256 + 1]++;
    for (size_t exponent = 1; exponent <= 256; exponent++)
        below[exponent] += below[exponent - 1];
    const size_t covered = QNT_WINDOW_EXPONENTS - 1;
    uint32_t best = 1;
    for (uint32_t start = 2; start <= QNT_WINDOW_LAST_START; start++) {
        if (below[start + covered] - below[start] > below[best + covered] - below[best])
            best = start;
    }
    return best;
}

/* Where the window lies affects only the speed. */
static qnt_status histogram_open_window(qnt_histogram *histogram, uint32_t start) {
    histogram->window.counts = qnt_allocate_array(QNT_WINDOW_BINS + QNT_WINDOW_SPARE, sizeof(uint16_t));
    QNT_REQUIRE(histogram->window.counts, QNT_ERROR_MEMORY);
    histogram->window.start = start;
    for (uint32_t index = 0; index < QNT_WINDOW_BINS; index += QNT_PAGE_BINS) {
        uint16_t **page = &histogram->digits[0][qnt_window_bin(start, index) / QNT_PAGE_BINS];
        if (*page)
            memcpy(histogram->window.counts + index, *page, QNT_PAGE_BINS * sizeof(uint16_t));
        qnt_release(*page);
        *page = histogram->window.counts + index;
    }
    return QNT_OK;
}

static qnt_status histogram_take_by_bins(qnt_histogram *histogram, const qnt_kernels *kernels, qnt_reals x,
                                         uint32_t *bins) {
    const size_t listed = kernels->histogram_bins_f32(x.data, x.n, bins);
    QNT_TRY(histogram_count(histogram, bins, listed));
    histogram->counted += listed;
    const bool busy = histogram->counted >= HISTOGRAM_FEWEST_FOR_WINDOW && listed >= 64;
    return busy ? histogram_open_window(histogram, histogram_best_start(bins, listed)) : QNT_OK;
}

/* Finishes what the window's kernel left. */
static qnt_status histogram_take_rest(qnt_histogram *histogram, uint32_t *rest, size_t n, size_t *finite) {
    size_t strays = 0;
    for (size_t i = 0; i < n; i++) {
        if (rest[i] >= QNT_WINDOW_WRAPPED) {
            const uint32_t bin = qnt_window_bin(histogram->window.start, rest[i] - QNT_WINDOW_WRAPPED);
            QNT_TRY(histogram_add_to_pages(histogram, bin, UINT16_MAX + 1));
        } else if (qnt_f32_is_finite(qnt_f32_from_bits(rest[i] << QNT_BIN_SHIFT))) {
            rest[strays++] = rest[i];
        } else {
            --*finite;
        }
    }
    return histogram_count_in_pages(histogram, rest, strays);
}

qnt_status qnt_histogram_take(qnt_histogram *histogram, const qnt_kernels *kernels, const void *x, size_t n,
                              qnt_summary *summary) {
    _Alignas(64) uint32_t bins[HISTOGRAM_AT_ONCE];
    for (size_t first = 0; first < n; first += HISTOGRAM_AT_ONCE) {
        const qnt_reals part = qnt_reals_part((qnt_reals){x, QNT_FLOAT32, n}, first, HISTOGRAM_AT_ONCE);
        float ends[2] = {-INFINITY, INFINITY};
        size_t finite = part.n;
        if (histogram->window.counts) {
            const size_t left = kernels->histogram_f32(part.data, part.n, histogram->window, bins, ends);
            QNT_TRY(histogram_take_rest(histogram, bins, left, &finite));
        } else {
            QNT_TRY(histogram_take_by_bins(histogram, kernels, part, bins));
        }
        if (!qnt_is_range(ends[0], ends[1]))
            finite = kernels->select_bounds_f32(part.data, part.n, part.n, &ends[0], &ends[1]);
        summary->non_finite += part.n - finite;
        summary->min = ends[0] < summary->min ? ends[0] : summary->min;
        summary->max = ends[1] > summary->max ? ends[1] : summary->max;
    }
    return QNT_OK;
}

qnt_status qnt_histogram_add(qnt_histogram *histogram, uint32_t bin, uint64_t count) {
    if (!histogram_can_list(histogram, count)) {
        QNT_TRY(histogram_stop_listing(histogram));
        return histogram_add_to_pages(histogram, bin, count);
    }
    for (; count > 0; count--)
        QNT_TRY(qnt_list_append(&histogram->few, &bin, 1, sizeof bin));
    return QNT_OK;
}

/* False if there is no such page. A higher digit only has pages where the lowest has. */
static bool histogram_read_page(const qnt_histogram *histogram, size_t page, uint64_t *counts) {
    if (!histogram_page(histogram, 0, page))
        return false;
    memset(counts, 0, QNT_PAGE_BINS * sizeof *counts);
    for (size_t digit = 0; digit < QNT_COUNT_DIGITS; digit++) {
        const uint16_t *digits = histogram_page(histogram, digit, page);
        for (size_t i = 0; digits && i < QNT_PAGE_BINS; i++)
            counts[i] |= (uint64_t)digits[i] << 16 * digit;
    }
    return true;
}

qnt_status qnt_histogram_merge(qnt_histogram *into, const qnt_histogram *from) {
    if (!from->digits[0])
        return histogram_count(into, from->few.items, from->few.count);
    QNT_TRY(histogram_stop_listing(into));
    uint64_t counts[QNT_PAGE_BINS];
    for (uint32_t page = 0; page < HISTOGRAM_PAGES; page++) {
        if (!histogram_read_page(from, page, counts))
            continue;
        for (uint32_t i = 0; i < QNT_PAGE_BINS; i++)
            QNT_TRY(histogram_add_to_pages(into, page * QNT_PAGE_BINS + i, counts[i]));
    }
    return QNT_OK;
}

/* One pass of a radix sort, on the 7 bits from `shift` up. */
static void histogram_sort_by(const uint32_t *from, uint32_t *to, size_t n, int shift) {
    uint32_t starts[129] = {0};
    for (size_t i = 0; i < n; i++)
        starts[(from[i] >> shift & 127) + 1]++;
    for (size_t digit = 1; digit < 128; digit++)
        starts[digit] += starts[digit - 1];
    for (size_t i = 0; i < n; i++)
        to[starts[from[i] >> shift & 127]++] = from[i];
}

/* Puts each bin after all smaller ones. That is quadratic, but it vectorises and has no branches. */
static void histogram_sort_by_rank(const uint32_t *from, uint32_t *to, size_t n) {
    int32_t keys[HISTOGRAM_MOST_RANKED]; /* no two are equal */
    for (size_t i = 0; i < n; i++)
        keys[i] = (int32_t)((size_t)from[i] * HISTOGRAM_MOST_RANKED + i);
    for (size_t i = 0; i < n; i++) {
        uint32_t rank = 0;
        for (size_t other = 0; other < n; other++)
            rank += keys[other] < keys[i];
        to[rank] = from[i];
    }
}

static qnt_status histogram_list_few(const qnt_list *few, qnt_list *counts) {
    const size_t n = few->count;
    QNT_TRY(qnt_list_reserve(counts, n, sizeof(qnt_bin_count)));
    uint32_t *sorted = qnt_allocate_array(2 * n, sizeof *sorted);
    QNT_REQUIRE(sorted, QNT_ERROR_MEMORY);
    if (n <= HISTOGRAM_MOST_RANKED) {
        histogram_sort_by_rank(few->items, sorted, n);
    } else {
        histogram_sort_by(few->items, sorted, n, 0);
        histogram_sort_by(sorted, sorted + n, n, 7);
        histogram_sort_by(sorted + n, sorted, n, 14);
    }
    qnt_bin_count *out = counts->items;
    for (size_t i = 0; i < n; i++) {
        if (i == 0 || sorted[i] != sorted[i - 1])
            out[counts->count++] = (qnt_bin_count){sorted[i], 0};
        out[counts->count - 1].count++;
    }
    qnt_release(sorted);
    return QNT_OK;
}

qnt_status qnt_histogram_list(const qnt_histogram *histogram, qnt_list *counts) {
    if (!histogram->digits[0])
        return histogram_list_few(&histogram->few, counts);
    size_t most = 1;
    for (size_t page = 0; page < HISTOGRAM_PAGES; page++) {
        const uint16_t *lowest = histogram_page(histogram, 0, page);
        const bool carried = histogram_page(histogram, 1, page) != NULL;
        for (size_t i = 0; lowest && i < QNT_PAGE_BINS; i++)
            most += carried | (lowest[i] != 0);
    }
    QNT_TRY(qnt_list_reserve(counts, most, sizeof(qnt_bin_count)));
    qnt_bin_count *out = counts->items;
    size_t used = counts->count;
    uint64_t in_page[QNT_PAGE_BINS];
    for (uint32_t page = 0; page < HISTOGRAM_PAGES; page++) {
        if (!histogram_read_page(histogram, page, in_page))
            continue;
        for (uint32_t i = 0; i < QNT_PAGE_BINS; i++) {
            out[used] = (qnt_bin_count){page * QNT_PAGE_BINS + i, in_page[i]};
            used += in_page[i] != 0;
        }
    }
    counts->count = used;
    return QNT_OK;
}

void qnt_histogram_free(qnt_histogram *histogram) {
    qnt_list_free(&histogram->few);
    for (uint32_t index = 0; histogram->window.counts && index < QNT_WINDOW_BINS; index += QNT_PAGE_BINS)
        histogram->digits[0][qnt_window_bin(histogram->window.start, index) / QNT_PAGE_BINS] = NULL;
    qnt_release(histogram->window.counts);
    for (size_t digit = 0; digit < QNT_COUNT_DIGITS && histogram->digits[digit]; digit++) {
        for (size_t page = 0; page < HISTOGRAM_PAGES; page++)
            qnt_release(histogram->digits[digit][page]);
        qnt_release(histogram->digits[digit]);
    }
    *histogram = (qnt_histogram){0};
}
