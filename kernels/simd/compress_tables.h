/* For each mask of lanes: how many it picks, and the shuffle that brings those to the front. */
#ifndef QNT_KERNELS_SIMD_COMPRESS_TABLES_H
#define QNT_KERNELS_SIMD_COMPRESS_TABLES_H

#include <stdint.h>

/* Each level puts one more lane in front of `rest`, the entry for the lanes above: left out, then picked. */
#define QNT_MASKS_1(pick, rest) (rest), pick(rest, 0)
#define QNT_MASKS_2(pick, rest) QNT_MASKS_1(pick, rest), QNT_MASKS_1(pick, pick(rest, 1))
#define QNT_MASKS_3(pick, rest) QNT_MASKS_2(pick, rest), QNT_MASKS_2(pick, pick(rest, 2))
#define QNT_MASKS_4(pick, rest) QNT_MASKS_3(pick, rest), QNT_MASKS_3(pick, pick(rest, 3))
#define QNT_MASKS_5(pick, rest) QNT_MASKS_4(pick, rest), QNT_MASKS_4(pick, pick(rest, 4))
#define QNT_MASKS_6(pick, rest) QNT_MASKS_5(pick, rest), QNT_MASKS_5(pick, pick(rest, 5))
#define QNT_MASKS_7(pick, rest) QNT_MASKS_6(pick, rest), QNT_MASKS_6(pick, pick(rest, 6))
#define QNT_MASKS_8(pick, rest) QNT_MASKS_7(pick, rest), QNT_MASKS_7(pick, pick(rest, 7))

#define QNT_PICK_COUNT(rest, lane) ((rest) + 1)
static const uint8_t qnt_picked_count[256] = {QNT_MASKS_8(QNT_PICK_COUNT, 0)};

/* A byte for each picked lane's index. */
#define QNT_PICK_INDEX(rest, lane) ((uint64_t)(rest) << 8 | (lane))
static const uint64_t qnt_picked_of_8[256] = {QNT_MASKS_8(QNT_PICK_INDEX, 0)};

/* The indices of each picked lane's four bytes. */
#define QNT_LANE(lane) (0x03020100U + 0x04040404U * (lane))
static const uint32_t qnt_picked_of_4[16][4] = {
    {0},
    {QNT_LANE(0)},
    {QNT_LANE(1)},
    {QNT_LANE(0), QNT_LANE(1)},
    {QNT_LANE(2)},
    {QNT_LANE(0), QNT_LANE(2)},
    {QNT_LANE(1), QNT_LANE(2)},
    {QNT_LANE(0), QNT_LANE(1), QNT_LANE(2)},
    {QNT_LANE(3)},
    {QNT_LANE(0), QNT_LANE(3)},
    {QNT_LANE(1), QNT_LANE(3)},
    {QNT_LANE(0), QNT_LANE(1), QNT_LANE(3)},
    {QNT_LANE(2), QNT_LANE(3)},
    {QNT_LANE(0), QNT_LANE(2), QNT_LANE(3)},
    {QNT_LANE(1), QNT_LANE(2), QNT_LANE(3)},
    {QNT_LANE(0), QNT_LANE(1), QNT_LANE(2), QNT_LANE(3)},
};
#undef QNT_LANE

#endif
