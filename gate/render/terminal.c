#include "gate/render/terminal.h"

#include <unistd.h>

#include "gate/render/escape.h"
#include "gate/render/functions.h"
#include "gate/render/item.h"
#include "gate/render/packages.h"
#include "gate/render/replay_repair.h"
#include "gate/render/wording.h"

/* Of each kind; --format json has them all. */
enum { SHOWN_ITEMS = 100, SHOWN_NOTES = 20, SHOWN_MEMBERS = 5, SHOWN_ERRORS = 50 };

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

static void put_place(const Screen *screen, const Finding *finding, const char *separator)
{
    g_autofree char *place = wording_place(finding->path, finding->line);
    if (place != NULL)
        put(screen, separator, CYAN, place);
    if (finding->commit != NULL) {
        g_autofree char *commit = g_strdup_printf("commit %.7s", finding->commit);
        put(screen, place != NULL ? ", " : separator, DIM, commit);
    }
}

static void put_places(const Screen *screen, const FindingGroup *group)
{
    const ItemPlaces places = item_places(group);
    for (size_t i = 0; places.at[i] != NULL; i++)
        put_place(screen, places.at[i], i == 0 ? " · " : ", ");
    if (places.more > 0)
        g_string_append_printf(screen->out, " and %zu more", places.more);
    if (!item_has_origin(group))
        return;
    const Finding *first = finding_group_first(group);
    g_autofree char *words = item_origin(group);
    g_autofree char *origin = wording_place(first->cause.path, first->cause.line);
    terminal_append_text(g_string_append(screen->out, ", "), words);
    put(screen, " ", CYAN, origin);
}

/* A terminal cannot fold, so only the first few are named, and those with an error of their own. */
static void put_members(const Screen *screen, const FindingGroup *group)
{
    MemberNames names = item_member_names(group);
    bool own_errors = item_errors_differ(group);
    g_autoptr(GTree) errors = string_map_new(NULL);
    size_t shown = 0;
    size_t rest = group->count;
    FOR_EACH(const Finding, member, group->members) {
        g_autofree char *error = own_errors ? item_member_error(group, member) : NULL;
        bool is_news = error != NULL && string_map_add(errors, error);
        if (shown >= (is_news ? SHOWN_ERRORS : SHOWN_MEMBERS))
            continue;
        shown++;
        put(screen, "      ", DIM, member->fingerprint);
        if (names != MEMBERS_ALIKE)
            put(screen, " · ", DIM,
                names == MEMBERS_BY_TEST ? member->test ?: member->message : member->message);
        if (names != MEMBERS_BY_TEST)
            put_place(screen, member, " · ");
        g_string_append_c(screen->out, '\n');
        if (error != NULL)
            terminal_append_lines(screen->out, error, "        │ ");
        rest -= MAX(member->stands_for, 1);
    }
    if (rest > 0)
        g_string_append_printf(screen->out, "      and %zu more; --format json lists them\n", rest);
}

static void put_echoes(const Screen *screen, const GPtrArray *echoes)
{
    for (size_t i = 0; i < MIN(echoes->len, SHOWN_MEMBERS); i++) {
        const Finding *echo = echoes->pdata[i];
        put(screen, "    Also: ", DIM, echo->message);
        put_place(screen, echo, " · ");
        put(screen, " · ", DIM, echo->rule);
        put(screen, " · ", DIM, echo->fingerprint);
        g_string_append_c(screen->out, '\n');
    }
    if (echoes->len > SHOWN_MEMBERS)
        g_string_append_printf(screen->out, "    and %u more; --format json lists them\n",
                               echoes->len - SHOWN_MEMBERS);
}

static void put_suggested_test(const Screen *screen, const Finding *finding)
{
    if (finding->suggested_test == NULL)
        return;
    g_string_append(screen->out, "    A test to paste:\n");
    terminal_append_lines(screen->out, finding->suggested_test, "      ");
}

static void put_item(const Screen *screen, const FindingGroup *group, size_t number)
{
    const Finding *first = finding_group_first(group);
    g_autofree char *title = item_title(group);
    g_autofree char *remedy = item_remedy(group);
    g_string_append_printf(screen->out, "\n%2zu.", number);
    put(screen, " ", BOLD, title);
    put_places(screen, group);
    g_string_append_c(screen->out, '\n');
    if (first->excerpt != NULL)
        terminal_append_lines(screen->out, first->excerpt, "    │ ");
    if (remedy != NULL)
        terminal_append_lines(screen->out, remedy, "    ");
    put_suggested_test(screen, first);
    const char *run = item_run_label(group);
    if (run != NULL) {
        g_string_append_printf(screen->out, "    %s:", run);
        put(screen, " ", CYAN, first->reproduce);
        g_string_append_c(screen->out, '\n');
    }
    put(screen, "    ", first->action == ACTION_BLOCK ? RED : YELLOW, action_names[first->action]);
    put(screen, " · ", DIM, first->rule);
    if (group->members->len == 1)
        put(screen, " · ", DIM, first->fingerprint);
    g_string_append_c(screen->out, '\n');
    if (group->members->len > 1)
        put_members(screen, group);
    put_echoes(screen, group->echoes);
}

static void put_note(const Screen *screen, const FindingGroup *group, size_t number)
{
    const Finding *first = finding_group_first(group);
    g_autofree char *title = item_title(group);
    g_string_append(screen->out, number == 1 ? "\nNotes\n  - " : "  - ");
    terminal_append_text(screen->out, title);
    put_places(screen, group);
    put(screen, " · ", DIM, first->rule);
    g_autofree char *allowance = wording_allowance(first);
    if (allowance != NULL)
        put(screen, " · ", DIM, allowance);
    g_string_append_c(screen->out, '\n');
    if (wording_needs_excerpt(first))
        terminal_append_lines(screen->out, first->excerpt, "    │ ");
    put_suggested_test(screen, first);
}

static void put_findings(const Screen *screen, const FindingGroups *groups, bool notes)
{
    size_t limit = notes ? SHOWN_NOTES : SHOWN_ITEMS;
    size_t count = 0;
    FOR_EACH(const FindingGroup, group, groups) {
        if ((finding_group_first(group)->action == ACTION_NOTE) == notes && ++count <= limit)
            (notes ? put_note : put_item)(screen, group, count);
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
    g_autofree char *agreement =
        functions_describe_agreement(report->functions, report->change.base_name);
    g_autofree char *uncompared = functions_describe_uncompared(report->functions);
    g_autofree char *differing = functions_describe_differing(report->functions, report->findings);
    FOR_EACH_STRING(sentence, STRINGS(agreement ?: "", differing ?: "", uncompared)) {
        if (*sentence != '\0' && report->verdict != VERDICT_BLOCK)
            terminal_append_lines(text, sentence, "");
    }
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

/* The word for a stage whose status alone would mislead, or NULL. */
static const char *qualified_status(const Report *report, const StageResult *stage)
{
    if (stage->status == STATUS_FAILED)
        return report_count_in_stage(report, stage->id, ACTION_BLOCK) == 0 ? "review" : NULL;
    if (stage->status != STATUS_PASSED)
        return NULL;
    return stage->not_run ? "partial" : stage->nothing_passed ? "ran" : NULL;
}

static void put_stage(const Screen *screen, const Report *report, const StageResult *stage)
{
    static const Style styles[] = {YELLOW, RED, GREEN, DIM};
    const char *qualified = qualified_status(report, stage);
    g_autofree char *status = g_strdup_printf("%-7s", qualified ?: status_names[stage->status]);
    g_autofree char *time = wording_duration(stage->duration_ms);
    g_autofree char *reason = text_clip(stage->reason != NULL ? stage->reason : "", 200);
    g_string_append_printf(screen->out, "  %-8s", stage_names[stage->id]);
    put(screen, " ", qualified != NULL ? YELLOW : styles[stage->status], status);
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
    g_autoptr(FindingGroups) groups = finding_groups_new(report->findings);
    put_findings(&screen, groups, false);
    packages_append_terminal(screen.out, report);
    put_sentences(&screen, report);
    put_findings(&screen, groups, true);
    g_string_append_c(screen.out, '\n');
    FOR_EACH(const StageResult, stage, report->stages)
        put_stage(&screen, report, stage);
    g_autofree char *provenance = wording_provenance(report);
    put(&screen, "\n", DIM, provenance);
    g_string_append_c(screen.out, '\n');
    put_replay_repair(&screen, report);
    return g_string_free(screen.out, FALSE);
}
