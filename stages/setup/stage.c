#include "stages/engine/stage.h"
#include "gate/base/file.h"
#include "stages/exec/setup.h"

enum { EXCERPT_LINES = 12, EXCERPT_SIZE = 1500 };

static bool failed(const CommandResult *result)
{
    return result->exit_status != 0 || result->limit != NULL;
}

/* The log is scrubbed already, and is only cut here. */
static char *end_of_log(const CommandResult *result)
{
    g_autoptr(Blob) log = file_read_beneath(result->folder, "log", G_MAXSSIZE, NULL);
    if (log == NULL)
        return g_strdup("");
    size_t start = log->size;
    for (unsigned lines = 0; start > 0 && log->size - start < EXCERPT_SIZE; start--) {
        if (log->bytes[start - 1] == '\n' && ++lines > EXCERPT_LINES)
            break;
    }
    return g_strstrip(g_utf8_make_valid(log->bytes + start, (gssize)(log->size - start)));
}

static bool explain_failure(const CommandResult *head, const CommandResult *base, GError **error)
{
    g_autofree char *excerpt = end_of_log(head);
    const char *whose = failed(base) ? "and on the base too, so this change is not the cause"
                                     : "though it works on the base";
    const char *remedy = failed(base) ? "fix `setup` in the policy" : "see its output";
    return fail(error, GATE_ERROR_SYSTEM, "`setup` failed with exit status %d, %s: %s%s%s",
                head->exit_status, whose, head->denial != NULL ? head->denial : remedy,
                text_empty(excerpt) ? "" : "\n", excerpt);
}

static bool execute(Run *run, StageResult *result, GError **error)
{
    if (run->options.commands_refused != NULL)
        return fail(error, GATE_ERROR_DENIED, "%s", run->options.commands_refused);
    const CommandResult *head = setup_result(run, SIDE_HEAD, error);
    if (head == NULL)
        return false;
    text_set(&result->isolation, head->isolation);
    const CommandResult *base = NULL;
    if ((failed(head) || command_needs_base(run, head)) &&
        (base = setup_result(run, SIDE_BASE, error)) == NULL)
        return false;
    if (!command_compare_events(run, head, base, NULL, result->findings, error))
        return false;
    if (base != NULL && failed(head))
        return explain_failure(head, base, error);
    g_autofree char *line =
        g_strndup(run->policy->setup.run, strcspn(run->policy->setup.run, "\n"));
    stage_result_say(result, "ran `%s`", line);
    return true;
}

const Stage stage_setup = {.id = STAGE_SETUP, .execute = execute};
