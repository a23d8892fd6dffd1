#include "gate/core/sandbox_events.h"

const char *const attempt_kind_names[] = {
    "connection", "lookup",     "program", "write", "credential",
    "privilege",  "unreadable", "change",  NULL,
};

SandboxEvents *sandbox_events_new(void)
{
    SandboxEvents *events = g_new0(SandboxEvents, 1);
    events->attempts = g_ptr_array_new_with_free_func(g_free);
    events->seen = string_map_new(NULL);
    return events;
}

void sandbox_events_free(SandboxEvents *events)
{
    g_ptr_array_unref(events->attempts);
    g_tree_unref(events->seen);
    g_free(events);
}

bool sandbox_events_is_full(const SandboxEvents *events, AttemptKind kind, bool routine)
{
    return events->counts[kind][routine] >= SANDBOX_EVENTS_LIMIT;
}

bool sandbox_events_add(SandboxEvents *events, AttemptKind kind, bool routine, const char *subject)
{
    if (sandbox_events_is_full(events, kind, routine))
        return false;
    g_autofree char *key = g_strdup_printf("%d %d %s", kind, routine, subject);
    if (!string_map_add(events->seen, key))
        return false;
    events->counts[kind][routine]++;

    size_t size = strlen(subject) + 1;
    Attempt *attempt = g_malloc(sizeof *attempt + size);
    attempt->kind = kind;
    attempt->routine = routine;
    memcpy(attempt->subject, subject, size);
    g_ptr_array_add(events->attempts, attempt);
    return true;
}
