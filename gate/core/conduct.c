#include "gate/core/conduct.h"

const char *const attempt_kind_names[] = {
    "connection", "lookup",     "program", "write", "credential",
    "privilege",  "unreadable", "change",  NULL,
};

Conduct *conduct_new(void)
{
    Conduct *conduct = g_new0(Conduct, 1);
    conduct->attempts = g_ptr_array_new_with_free_func(g_free);
    conduct->seen = string_map_new(NULL);
    return conduct;
}

void conduct_free(Conduct *conduct)
{
    g_ptr_array_unref(conduct->attempts);
    g_tree_unref(conduct->seen);
    g_free(conduct);
}

bool conduct_is_full(const Conduct *conduct, AttemptKind kind, bool routine)
{
    return conduct->counts[kind][routine] >= CONDUCT_LIMIT;
}

bool conduct_add(Conduct *conduct, AttemptKind kind, bool routine, const char *subject)
{
    if (conduct_is_full(conduct, kind, routine))
        return false;
    g_autofree char *key = g_strdup_printf("%d %d %s", kind, routine, subject);
    if (string_map_has(conduct->seen, key))
        return false;
    string_map_put(conduct->seen, key, NULL);
    conduct->counts[kind][routine]++;

    size_t size = strlen(subject) + 1;
    Attempt *attempt = g_malloc(sizeof *attempt + size);
    attempt->kind = kind;
    attempt->routine = routine;
    memcpy(attempt->subject, subject, size);
    g_ptr_array_add(conduct->attempts, attempt);
    return true;
}
