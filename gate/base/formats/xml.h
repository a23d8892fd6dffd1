/* XML as a stream of elements, so that a large report never sits in memory as a tree. */
#pragma once

#include "gate/base/text.h"

enum { XML_DEPTH_LIMIT = 128, XML_TEXT_LIMIT = 64 * 1024 };

typedef struct {
    /* `attributes` alternates names and values. */
    void (*open)(void *data, const char *name, Strings attributes, unsigned line);
    /* `text` is the first XML_TEXT_LIMIT bytes that stand between the last tag and this one. */
    void (*close)(void *data, const char *name, const char *text);
} XmlHandler;

/* Control bytes that coloured output leaves behind are read as U+FFFD; entity declarations are
 * refused. On an error, which gives path and line, the handler has seen all that came before. */
bool xml_read(const Blob *blob, const XmlHandler *handler, void *data, GError **error);

const char *xml_attribute(Strings attributes, const char *name);
