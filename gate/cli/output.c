#include "gate/cli/output.h"

#include <stdio.h>

#include "checks/catalogue.h"
#include "gate/render/sarif.h"
#include "gate/render/terminal.h"

char *output_render(const Report *report, OutputFormat format, const MarkdownOptions *markdown)
{
    switch (format) {
    case FORMAT_TEXT:
        return render_terminal(report, terminal_wants_colour(STDOUT_FILENO));
    case FORMAT_MARKDOWN:
        return render_markdown(report, markdown != NULL ? markdown : &(MarkdownOptions){0});
    case FORMAT_SARIF:
        return render_sarif(report, catalogue_rules());
    case FORMAT_JSON:
        break;
    }
    g_autoptr(json_t) json = report_to_json(report);
    return json_format(json);
}

bool output_report(const Report *report, OutputFormat format, const MarkdownOptions *markdown,
                   GError **error)
{
    g_autofree char *text = output_render(report, format, markdown);
    return output_text(text, error);
}

bool output_text(const char *text, GError **error)
{
    return (fputs(text, stdout) >= 0 && fflush(stdout) == 0) ||
           fail_errno(error, "cannot write to standard output");
}
