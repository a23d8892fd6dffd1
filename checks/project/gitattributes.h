/* What a `.gitattributes` file says about generated and vendored files. */
#pragma once

#include "gate/base/text.h"

/* The lines that set or clear one of those attributes, in order. */
typedef GPtrArray AttributeLines;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AttributeLines, g_ptr_array_unref)

AttributeLines *attributes_parse(const Blob *file);

/* `marks` has a bit for each such attribute that outer folders set on the file. Returns them as
 * these lines leave them. `path` is relative to the folder of the lines. */
unsigned attributes_apply(const AttributeLines *lines, const char *path, unsigned marks);
