#include "quant/calibrate/histogram.h"

#include "dispatch/platform.h"
#include "quant/checks.h"

enum {
    HISTOGRAM_PAGE_BINS = 1 << (23 - QNT_BIN_SHIFT),
    HISTOGRAM_PAGES = QNT_BINS / HISTOGRAM_PAGE_BINS,
    HISTOGRAM_MOST_LISTED = 8192
};

static uint16_t *histogram_page(const qnt_histogram *histogram, size_t digit, size_t page) {
    return histogram->digits[digit] ? histogram->digits[digit][page] : NULL;
}

static uint16_t *histogram_make_page(qnt_histogram *histogram, size_t digit, size_t page) {
    if (!histogram->digits[digit])
        histogram->digits[digit] = qnt_allocate_array(HISTOGRAM_PAGES, sizeof(uint16_t *));
    uint16_t **pages = histogram->digits[digit];
    if (pages && !pages[page])
        pages[page] = qnt_allocate_array(HISTOGRAM_PAGE_BINS, sizeof(uint16_t));
    return pages ? pages[page] : NULL;
}

static qnt_status histogram_add_to_pages(qnt_histogram *histogram, uint32_t bin, uint64_t carry) {
    for (size_t digit = 0; digit < QNT_COUNT_DIGITS && carry; digit++) {
        uint16_t *page = histogram_make_page(histogram, digit, bin / HISTOGRAM_PAGE_BINS);
        QNT_REQUIRE(page, QNT_ERROR_MEMORY);
        carry += page[bin % HISTOGRAM_PAGE_BINS];
        page[bin % HISTOGRAM_PAGE_BINS] = (uint16_t)carry;
        carry >>= 16;
    }
    return QNT_OK;
}

/* False, with nothing changed, if the page is missing or the digit would carry. */
QNT_INLINE bool histogram_increment(uint16_t *const *pages, size_t bin) {
    uint16_t *page = pages[bin / HISTOGRAM_PAGE_BINS];
    if (!page)
        return false;
    const uint16_t count = (uint16_t)(page[bin % HISTOGRAM_PAGE_BINS] + 1);
    if (count == 0)
        return false;
    page[bin % HISTOGRAM_PAGE_BINS] = count;
    return true;
}

/* Stops at the first bin that needs more than an increment, and returns how many it counted. */
QNT_NOINLINE size_t histogram_count_quickly(uint16_t *const *pages, const uint32_t *bins, size_t n) {
    size_t i = 0;
    for (; i + 8 <= n; i += 8) {
        for (size_t k = 0; k < 8; k++) {
            if (!histogram_increment(pages, bins[i + k]))
                return i + k;
        }
    }
    while (i < n && histogram_increment(pages, bins[i]))
        i++;
    return i;
}

static qnt_status histogram_count_in_pages(qnt_histogram *histogram, const uint32_t *bins, size_t n) {
    for (size_t i = 0; i < n; i++) {
        if (histogram->digits[0])
            i += histogram_count_quickly(histogram->digits[0], bins + i, n - i);
        if (i < n)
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

qnt_status qnt_histogram_count(qnt_histogram *histogram, const uint32_t *bins, size_t n) {
    if (histogram_can_list(histogram, n))
        return qnt_list_append(&histogram->few, bins, n, sizeof *bins);
    QNT_TRY(histogram_stop_listing(histogram));
    return histogram_count_in_pages(histogram, bins, n);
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
    memset(counts, 0, HISTOGRAM_PAGE_BINS * sizeof *counts);
    for (size_t digit = 0; digit < QNT_COUNT_DIGITS; digit++) {
        const uint16_t *digits = histogram_page(histogram, digit, page);
        for (size_t i = 0; digits && i < HISTOGRAM_PAGE_BINS; i++)
            counts[i] |= (uint64_t)digits[i] << 16 * digit;
    }
    return true;
}

qnt_status qnt_histogram_merge(qnt_histogram *into, const qnt_histogram *from) {
    if (!from->digits[0])
        return qnt_histogram_count(into, from->few.items, from->few.count);
    QNT_TRY(histogram_stop_listing(into));
    uint64_t counts[HISTOGRAM_PAGE_BINS];
    for (uint32_t page = 0; page < HISTOGRAM_PAGES; page++) {
        if (!histogram_read_page(from, page, counts))
            continue;
        for (uint32_t i = 0; i < HISTOGRAM_PAGE_BINS; i++)
            QNT_TRY(histogram_add_to_pages(into, page * HISTOGRAM_PAGE_BINS + i, counts[i]));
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

static qnt_status histogram_list_few(const qnt_list *few, qnt_list *counts) {
    const size_t n = few->count;
    QNT_TRY(qnt_list_reserve(counts, n, sizeof(qnt_bin_count)));
    uint32_t *sorted = qnt_allocate_array(2 * n, sizeof *sorted);
    QNT_REQUIRE(sorted, QNT_ERROR_MEMORY);
    histogram_sort_by(few->items, sorted, n, 0);
    histogram_sort_by(sorted, sorted + n, n, 7);
    histogram_sort_by(sorted + n, sorted, n, 14);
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
        for (size_t i = 0; lowest && i < HISTOGRAM_PAGE_BINS; i++)
            most += carried | (lowest[i] != 0);
    }
    QNT_TRY(qnt_list_reserve(counts, most, sizeof(qnt_bin_count)));
    qnt_bin_count *out = counts->items;
    size_t used = counts->count;
    uint64_t in_page[HISTOGRAM_PAGE_BINS];
    for (uint32_t page = 0; page < HISTOGRAM_PAGES; page++) {
        if (!histogram_read_page(histogram, page, in_page))
            continue;
        for (uint32_t i = 0; i < HISTOGRAM_PAGE_BINS; i++) {
            out[used] = (qnt_bin_count){page * HISTOGRAM_PAGE_BINS + i, in_page[i]};
            used += in_page[i] != 0;
        }
    }
    counts->count = used;
    return QNT_OK;
}

void qnt_histogram_free(qnt_histogram *histogram) {
    qnt_list_free(&histogram->few);
    for (size_t digit = 0; digit < QNT_COUNT_DIGITS && histogram->digits[digit]; digit++) {
        for (size_t page = 0; page < HISTOGRAM_PAGES; page++)
            qnt_release(histogram->digits[digit][page]);
        qnt_release(histogram->digits[digit]);
    }
    *histogram = (qnt_histogram){0};
}
