#include "checks/output/lines.h"

#include "gate/base/regex.h"

size_t lines_find(const GPtrArray *lines, size_t index, const GRegex *pattern)
{
    while (index < lines->len && !regex_finds(pattern, lines->pdata[index]))
        index++;
    return index;
}
