#include "checks/catalogue.h"
#include "gate/core/comparison.h"
#include "gate/core/conclusion.h"
#include "gate/render/markdown.h"
#include "gate/render/sarif.h"
#include "gate/render/terminal.h"
#include "tests/fuzz/fuzz.h"

/* `gate post` renders a report that the change's author may have written. */
void fuzz_one(const Blob *input)
{
    g_autoptr(json_t) json = json_parse(input, NULL);
    g_autoptr(Report) report = json != NULL ? report_from_json(json, NULL) : NULL;
    if (report == NULL)
        return;
    report_conclude(report, catalogue_rules());
    g_autofree char *markdown =
        render_markdown(report, &(MarkdownOptions){"https://forge.example/"});
    g_autofree char *terminal = render_terminal(report, false);
    g_autofree char *sarif = render_sarif(report, catalogue_rules());
    g_autoptr(json_t) comparison = comparison_make(report, report);
    g_assert(strchr(terminal, '\033') == NULL && g_utf8_validate(markdown, -1, NULL));
}
