#include "gate/forge/ci/job_output.h"

#include <fcntl.h>
#include <stdio.h>

#include "gate/base/file.h"
#include "gate/forge/ci/event.h"
#include "gate/render/annotations.h"
#include "gate/render/escape.h"

/* A step's summary holds 1 MiB, and we may not be the only ones to write to it. */
#define SUMMARY_LIMIT (512 * KIB)

static void append_to(const char *variable, const char *text)
{
    const char *path = event_variable(variable);
    if (path == NULL)
        return;
    g_auto(Fd) fd = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
    if (fd < 0 || !fd_write_all(fd, text, strlen(text)))
        terminal_say("cannot write to %s (%s): %s", variable, path, g_strerror(errno));
}

void job_output_show(const Report *report, const MarkdownOptions *markdown)
{
    if (event_variable("GITHUB_ACTIONS") == NULL)
        return;
    g_autofree char *annotations = render_annotations(report);
    fputs(annotations, stderr);

    MarkdownOptions options = *markdown;
    options.size_limit = SUMMARY_LIMIT;
    g_autofree char *summary = render_markdown(report, &options);
    append_to("GITHUB_STEP_SUMMARY", summary);
}

void job_output_set(const char *name, const char *value)
{
    g_autofree char *line = g_strdup_printf("%s=%s\n", name, value);
    append_to("GITHUB_OUTPUT", line);
}
