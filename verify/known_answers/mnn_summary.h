/* Parameter files and models, in the form of mnn.json's expected results. */
#ifndef VERIFY_KNOWN_ANSWERS_MNN_SUMMARY_H
#define VERIFY_KNOWN_ANSWERS_MNN_SUMMARY_H

#include <jansson.h>

#include "formats/mnn/model.h"
#include "formats/mnn/params.h"

json_t *summarize_mnn_params(const mnn_params *params);
json_t *summarize_mnn_model(const mnn_model *model);

#endif
