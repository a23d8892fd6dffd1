#include "checks/ci/files/variables.h"

#include "checks/ci/files/document.h"
#include "checks/ci/files/job.h"
#include "gate/base/regex.h"

char *ci_expand_variables(const char *text, const json_t *env, bool command)
{
    const GRegex *references =
        command ? REGEX("(?:\\\\.|'[^']*+')(*SKIP)(*FAIL)|\\$(?|(\\w++)|\\{(\\w++)})")
                : REGEX("\\$(?|(\\w++)|\\{(\\w++)})");
    g_autoptr(GString) out = g_string_new(NULL);
    int copied = 0;
    FOR_EACH_MATCH(match, references, text) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        const json_t *member = json_object_get(env, name);
        const char *value = json_is_null(member) ? "" : ci_text(member);
        if (value == NULL || (command && !regex_finds(REGEX("^[\\w ./:=@,+-]*+\\z"), value)))
            continue;
        int start = 0, end = 0;
        g_match_info_fetch_pos(match, 0, &start, &end);
        g_string_append(g_string_append_len(out, text + copied, start - copied), value);
        copied = end;
        if (out->len > CI_TEXT_LIMIT)
            return g_strdup(CI_UNKNOWN);
    }
    return g_strconcat(out->str, text + copied, NULL);
}
