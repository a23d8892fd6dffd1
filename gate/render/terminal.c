#include "gate/render/terminal.h"

#include <unistd.h>

#include "gate/render/escape.h"
#include "gate/render/functions.h"
#include "gate/render/packages.h"
#include "gate/render/replay_repair.h"
#include "gate/render/wording.h"

/* Of each kind; --format json has them all. */
enum { SHOWN_ITEMS = 100, SHOWN_NOTES = 20 };

typedef enum { BOLD = 1, DIM = 2, RED = 31, GREEN = 32, YELLOW = 33, CYAN = 36 } Style;

typedef struct {
    GString *out;
    bool colour;
} Screen;

bool terminal_is_interactive(int fd)
{
    return isatty(fd) && !text_equal(g_getenv("TERM"), "dumb");
}

bool terminal_wants_colour(int fd)
{
    return terminal_is_interactive(fd) && text_empty(g_getenv("NO_COLOR"));
}

static void put(const Screen *screen, const char *before, Style style, const char *text)
{
    g_string_append(screen->out, before);
    if (screen->colour)
        g_string_append_printf(screen->out, "\033[%dm", style);
    terminal_append_text(screen->out, text);
    if (screen->colour)
        g_string_append(screen->out, "\033[0m");
}

static void put_place(const Screen *screen, const Finding *finding)
{
    g_autofree char *place = wording_place(finding);
    if (place != NULL)
        put(screen, " · ", CYAN, place);
    if (finding->commit != NULL) {
        g_autofree char *commit = g_strdup_printf("commit %.7s", finding->commit);
        put(screen, place != NULL ? ", " : " · ", DIM, commit);
    }
}

static void put_item(const Screen *screen, const Finding *finding, size_t number)
{
    g_string_append_printf(screen->out, "\n%2zu.", number);
    put(screen, " ", BOLD, finding->message);
    put_place(screen, finding);
    g_string_append_c(screen->out, '\n');
    if (finding->excerpt != NULL)
        terminal_append_lines(screen->out, finding->excerpt, "    │ ");
    if (finding->remedy != NULL)
        terminal_append_lines(screen->out, finding->remedy, "    ");
    if (finding->reproduce != NULL) {
        put(screen, "    Run it: ", CYAN, finding->reproduce);
        g_string_append_c(screen->out, '\n');
    }
    put(screen, "    ", finding->action == ACTION_BLOCK ? RED : YELLOW,
        action_names[finding->action]);
    put(screen, " · ", DIM, finding->rule);
    put(screen, " · ", DIM, finding->fingerprint);
    g_string_append_c(screen->out, '\n');
}

static void put_note(const Screen *screen, const Finding *finding, size_t number)
{
    g_string_append(screen->out, number == 1 ? "\nNotes\n  - " : "  - ");
    terminal_append_text(screen->out, finding->message);
    put_place(screen, finding);
    put(screen, " · ", DIM, finding->rule);
    g_autofree char *allowance = wording_allowance(finding);
    if (allowance != NULL)
        put(screen, " · ", DIM, allowance);
    g_string_append_c(screen->out, '\n');
    if (wording_needs_excerpt(finding))
        terminal_append_lines(screen->out, finding->excerpt, "    │ ");
}

static void put_findings(const Screen *screen, const Report *report, bool notes)
{
    size_t limit = notes ? SHOWN_NOTES : SHOWN_ITEMS;
    size_t count = 0;
    const Finding *earlier = NULL;
    FOR_EACH(const Finding, finding, report->findings) {
        if ((finding->action == ACTION_NOTE) != notes || wording_repeats(finding, earlier))
            continue;
        earlier = finding;
        if (++count <= limit)
            (notes ? put_note : put_item)(screen, finding, count);
    }
    if (count > limit)
        g_string_append_printf(screen->out, "  and %zu more; --format json lists them all\n",
                               count - limit);
}

static void put_sentences(const Screen *screen, const Report *report)
{
    g_autoptr(GString) text = g_string_new(NULL);
    FOR_EACH(const StageResult, stage, report->stages) {
        if (stage->remark != NULL && report->verdict == VERDICT_PASS &&
            !packages_replace_remark(report, stage))
            terminal_append_lines(text, stage->remark, "");
    }
    g_autofree char *strength = functions_describe_strength(report->functions);
    if (strength != NULL && report->verdict == VERDICT_PASS)
        terminal_append_lines(text, strength, "");
    FOR_EACH_STRING(fixed, report->fixed)
        terminal_append_lines(text, fixed, "Fixed: ");
    g_auto(GStrv) caveats = wording_caveats(report);
    FOR_EACH_STRING(caveat, caveats)
        terminal_append_lines(text, caveat, "");
    g_autofree char *owners = report->verdict == VERDICT_REVIEW ? wording_owners(report) : NULL;
    if (owners != NULL)
        terminal_append_lines(text, owners, "");
    if (text->len > 0)
        g_string_append_printf(screen->out, "\n%s", text->str);
}

static void put_stage(const Screen *screen, const Report *report, const StageResult *stage)
{
    static const Style styles[] = {YELLOW, RED, GREEN, DIM};
    bool for_review = stage->status == STATUS_FAILED &&
                      report_count_in_stage(report, stage->id, ACTION_BLOCK) == 0;
    g_autofree char *status =
        g_strdup_printf("%-7s", for_review ? "review" : status_names[stage->status]);
    g_autofree char *time = wording_duration(stage->duration_ms);
    g_autofree char *reason = text_clip(stage->reason != NULL ? stage->reason : "", 200);
    g_string_append_printf(screen->out, "  %-8s", stage_names[stage->id]);
    put(screen, " ", for_review ? YELLOW : styles[stage->status], status);
    g_string_append_printf(screen->out, " %7s  ", stage->status == STATUS_SKIPPED ? "" : time);
    terminal_append_text(screen->out, reason);
    g_string_append_c(screen->out, '\n');
}

static void put_replay_repair(const Screen *screen, const Report *report)
{
    g_autoptr(GPtrArray) lines = replay_repair_lines(report);
    g_string_append(screen->out, lines->len > 0 ? "\n" : "");
    FOR_EACH(const char, line, lines)
        terminal_append_lines(screen->out, line, g_str_has_prefix(line, "- ") ? "  " : "");
}

char *render_terminal(const Report *report, bool colour)
{
    static const Style verdict_styles[] = {RED, YELLOW, GREEN};
    const Screen screen = {g_string_new(NULL), colour};
    put(&screen, "", verdict_styles[report->verdict], verdict_titles[report->verdict]);
    put(&screen, ": ", BOLD, report->headline);
    g_string_append_c(screen.out, '\n');
    put_findings(&screen, report, false);
    packages_append_terminal(screen.out, report);
    put_sentences(&screen, report);
    put_findings(&screen, report, true);
    g_string_append_c(screen.out, '\n');
    FOR_EACH(const StageResult, stage, report->stages)
        put_stage(&screen, report, stage);
    g_autofree char *provenance = wording_provenance(report);
    put(&screen, "\n", DIM, provenance);
    g_string_append_c(screen.out, '\n');
    put_replay_repair(&screen, report);
    return g_string_free(screen.out, FALSE);
}
