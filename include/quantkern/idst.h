#ifndef QUANTKERN_IDST_H
#define QUANTKERN_IDST_H
#endif
