/* All that we know of how MNN's runtime treats each op in an int8 model. test_mnn_operators.py tries it out.
 *
 * A file cannot say which ops are to run in int8. MNN copies tensors' parameters forward and back through
 * some ops, and then runs in int8 whatever has parameters all round. */
#ifndef QNT_MODELS_MNN_OPERATORS_H
#define QNT_MODELS_MNN_OPERATORS_H

#include "formats/mnn/model.h"

/* What we do with an op when we choose the parameters. */
typedef enum mnn_role {
    MNN_FENCED,      /* float: no tensor of its may have parameters */
    MNN_PAIRED,      /* float, as long as one of its tensors has none */
    MNN_APART,       /* float, whatever its tensors have */
    MNN_READS_SHAPE, /* looks at no value */
    MNN_ADDS,        /* int8 if all its tensors have parameters, else float */
    MNN_MOVES        /* int8 if its tensors can share one scale, else fenced */
} mnn_role;

/* Whether MNN copies parameters through it, and what it does to the values. */
typedef enum mnn_passage { MNN_STOPS, MNN_KEEPS_ALL, MNN_KEEPS_SOME, MNN_AVERAGES } mnn_passage;

/* When its int8 form is known to be wrong, given that all its tensors have parameters. */
typedef enum mnn_fault {
    MNN_NO_KNOWN_FAULT,
    MNN_WRONG_ALWAYS,
    MNN_WRONG_IF_EQUAL,        /* with other parameters on each side, it runs in float */
    MNN_WRONG_IF_EQUAL_SIGNED, /* likewise, and only for codes of both signs */
    MNN_WRONG_IF_SIGNED,
    MNN_WRONG_IF_UNEQUAL,
    MNN_WRONG_IF_ZERO_POINT
} mnn_fault;

typedef struct mnn_operator {
    int32_t type;
    bool (*applies)(flat_object op); /* NULL for every op of the type */
    mnn_role role;
    mnn_passage passage;
    mnn_fault fault;
    const char *reason; /* for the fault, or else for what keeps it in float; users see it */
} mnn_operator;

/* Never NULL: an op without a row is fenced. */
const mnn_operator *mnn_operator_of(flat_object op);

/* How many of its first inputs hold values. Any others hold shapes and the like. */
size_t mnn_value_input_count(flat_object op);

/* Whether it is a sigmoid or a tanh. */
bool mnn_saturates(flat_object op);

/* For each tensor, whether the graph alone shows that it has no negative value. Free it. */
bool *mnn_find_non_negative(const mnn_graph *graph, failure *why);

#endif
