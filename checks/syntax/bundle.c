#include "checks/syntax/bundle.h"

#include "gate/base/regex.h"

enum { MINIFIED_LINE_SIZE = 500 };

bool file_is_bundle(const Blob *file)
{
    if (!pattern_finds("\\.[cm]?js$", file->path))
        return false;
    size_t lines = 0;
    for (Line line = {0}; text_next_line(file, &line);)
        lines++;
    return file->size > lines * MINIFIED_LINE_SIZE ||
           pattern_finds("(^|/)dist/|\\.min\\.[cm]?js$", file->path);
}
