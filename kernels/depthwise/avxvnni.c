/* The shared loops, which take four taps at a time where V_HAS_DOT. */
#include "kernels/depthwise/spans.h"
