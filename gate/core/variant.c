#include "gate/core/variant.h"

#include "gate/base/regex.h"

bool variant_check(const char *name, gint64 count, GError **error)
{
    if (count < 1 || count > VARIANT_LIMIT)
        return fail(error, GATE_ERROR_INPUT,
                    "--variants takes the number of the matrix's jobs, from 1 to %d",
                    VARIANT_LIMIT);
    if (!g_utf8_validate(name, -1, NULL) || strlen(name) > VARIANT_NAME_LIMIT ||
        regex_finds(REGEX("^\\z|^ | \\z|[\\x00-\\x1f\\x7f`\\xf0-\\xff]"), name))
        return fail(error, GATE_ERROR_INPUT,
                    "--variant takes a name of 1 to %d bytes, such as `py3.12`, with no backtick, "
                    "control character or emoji, and no space at either end",
                    VARIANT_NAME_LIMIT);
    return !regex_finds(REGEX("(?i)^(?:push(?:/|\\z)|only-)|(?:^|/)shard-\\d+-of-"), name) ||
           fail(
               error, GATE_ERROR_INPUT,
               "--variant: `gate/%s` is the status of a push or a partial run; choose another name",
               name);
}
