#include "kernels/depthwise/spans.h"
