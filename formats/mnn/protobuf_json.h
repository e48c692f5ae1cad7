/* The standard JSON mapping of Protocol Buffers, which protobuf-c lacks. It covers proto2 messages with
 * optional and repeated fields of type message, string, enum, bool, int32 and float. */
#ifndef QNT_FORMATS_MNN_PROTOBUF_JSON_H
#define QNT_FORMATS_MNN_PROTOBUF_JSON_H

#include <jansson.h>
#include <protobuf-c/protobuf-c.h>

#include "support/failure.h"

/* Free the result with protobuf_c_message_free_unpacked. A failure gives the path to the bad value. */
ProtobufCMessage *protobuf_from_json(const ProtobufCMessageDescriptor *type, json_t *object, failure *why);

#endif
