/* Words for what the sandbox did to a command. */
#include <signal.h>

#include "gate/base/shell_status.h"
#include "gate/sandbox/network/address.h"
#include "gate/sandbox/plan/channel.h"
#include "gate/sandbox/sandbox.h"

enum { SECOND_MS = 1000, MINUTE_MS = 60 * SECOND_MS, SUBJECT_SHOWN = 100 };

static char *format_duration(guint64 milliseconds)
{
    if (milliseconds % MINUTE_MS == 0)
        return g_strdup_printf("%" G_GUINT64_FORMAT " min", milliseconds / MINUTE_MS);
    return g_strdup_printf("%g s", (double)milliseconds / SECOND_MS);
}

static char *format_amount(const SandboxSettings *settings, Limit limit)
{
    switch (limit) {
    case LIMIT_TIMEOUT:
        return format_duration(settings->timeout_ms);
    case LIMIT_CPU:
        return format_duration(settings->cpu_ms);
    case LIMIT_PROCESSES:
        return g_strdup_printf("%" G_GUINT64_FORMAT, settings->processes);
    case LIMIT_MEMORY:
        return g_format_size_full(settings->memory, G_FORMAT_SIZE_IEC_UNITS);
    case LIMIT_DISK:
        return g_format_size_full(settings->disk, G_FORMAT_SIZE_IEC_UNITS);
    default:
        return g_format_size_full(settings->output, G_FORMAT_SIZE_IEC_UNITS);
    }
}

char *sandbox_describe_limit(const SandboxSettings *settings, const char *limit)
{
    static const char *const nouns[LIMIT_NONE] = {
        [LIMIT_TIMEOUT] = "time",      [LIMIT_CPU] = "processor time", [LIMIT_MEMORY] = "memory",
        [LIMIT_PROCESSES] = "process", [LIMIT_DISK] = "disk",          [LIMIT_OUTPUT] = "output",
    };
    int index = vocabulary_find(limit_keys, limit);
    g_assert(index >= 0);
    g_autofree char *amount = format_amount(settings, index);
    return g_strdup_printf("the %s limit of %s (`sandbox.%s`%s)", nouns[index], amount, limit,
                           index == LIMIT_MEMORY ? ", polled" : "");
}

static char *describe_refusal(const SandboxSettings *settings, const Attempt *attempt)
{
    Endpoint target;
    g_autofree char *subject = text_clip(attempt->subject, SUBJECT_SHOWN);
    if (attempt->kind == ATTEMPT_CONNECTION && endpoint_parse(&target, attempt->subject) &&
        network_lists(settings->network, &target))
        return g_strdup_printf(
            "the sandbox kept it from reaching `%s`, though that is listed; a tool must use "
            "`$https_proxy`, and a private address must be listed under `network` too",
            subject);
    if (attempt->kind == ATTEMPT_CONNECTION || attempt->kind == ATTEMPT_LOOKUP)
        return g_strdup_printf("the sandbox kept it from reaching `%s`; if it needs that, list the "
                               "host under `network`, or a loopback port under `sandbox.ports`",
                               subject);
    if (attempt->kind == ATTEMPT_PRIVILEGE)
        return g_strdup_printf("the sandbox refused `%s`; run what needs privileges outside gate",
                               subject);
    return NULL;
}

char *sandbox_describe_denial(const SandboxSettings *settings, const SandboxOutcome *outcome)
{
    if (outcome->limit != NULL) {
        g_autofree char *limit = sandbox_describe_limit(settings, outcome->limit);
        return g_strdup_printf("it was stopped at %s; raise that if it needs more", limit);
    }
    if (outcome->exit_status == EXIT_BY_SIGNAL + SIGSYS)
        return g_strdup("the sandbox runs only programs of this machine's own architecture, and "
                        "ends others, such as 32-bit ones, with SIGSYS");
    FOR_EACH(const Attempt, attempt, outcome->events->attempts) {
        char *refusal = attempt->routine ? NULL : describe_refusal(settings, attempt);
        if (refusal != NULL)
            return refusal;
    }
    if (outcome->isolation == ISOLATION_LANDLOCK && outcome->exit_status != 0)
        return g_strdup("at the `landlock` level it has no loopback servers, terminals or /tmp, "
                        "and the tree is not at the checkout's path; `gate doctor` says how to get "
                        "`namespaces`");
    return g_strdup(outcome->left_behind);
}
