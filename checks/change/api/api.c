#include "checks/change/api/api.h"

#include "checks/change/api/uses.h"
#include "checks/change/names/mentions.h"
#include "checks/change/names/standard.h"
#include "checks/project/path_kind.h"

#define UNUSED_REMEDY                                                                              \
    "gate found no use of the old form in this repository. If others use it, keep it working or "  \
    "announce the break."

enum { NOTES_LIMIT = 5 };

static bool is_worth_reading(const TreeFile *file, const void *families)
{
    const Dialect *dialect = dialect_of(file->path);
    return (dialect != NULL ? ((const bool *)families)[dialect->family]
                            : uses_is_manual(file->path)) &&
           !path_is_vendored(file->path) && !path_is_fixture(file->path);
}

static Source *source_for(Codebase *codebase, const Break *broken, const TreeFile *file)
{
    return dialect_shares_names(broken->dialect, file->path) ? codebase_source(codebase, file->path)
                                                             : NULL;
}

static void find_namesake(Codebase *codebase, Break *broken, const GPtrArray *files)
{
    FOR_EACH(const TreeFile, file, files) {
        const Source *source = source_for(codebase, broken, file);
        if (source == NULL || !uses_has_namesake(broken, source))
            continue;
        broken->has_namesake = true;
        /* Where no import names its file, it has only moved. */
        bool can_move = broken->owner != NULL ? broken->may_inherit : !broken->dialect->has_modules;
        broken->is_noted &= broken->kind != BREAK_NAME || !can_move;
        return;
    }
}

static void note_use(Break *broken, const TreeFile *file, unsigned line)
{
    if (line == 0)
        return;
    broken->use_path = file->path;
    broken->use_line = line;
}

/* `manuals` keeps the code of those that were read. */
static void find_use(Codebase *codebase, Break *broken, const GPtrArray *files, GTree *manuals)
{
    /* A common name counts only where the type of its object shows. */
    bool needs_owner =
        broken->owner != NULL && (broken->has_namesake || standard_has_member(broken->name));
    FOR_EACH(const TreeFile, file, files) {
        if (broken->use_path != NULL ||
            (needs_owner && !codebase_may_hold(codebase, file, broken->owner)))
            continue;
        Source *source = source_for(codebase, broken, file);
        if (source != NULL)
            note_use(broken, file, uses_in_code(codebase, broken, source));
    }
    FOR_EACH(const TreeFile, file, files) {
        if (broken->use_path != NULL || !broken->is_noted || !uses_is_manual(file->path))
            continue;
        if (!string_map_has(manuals, file->path))
            string_map_put(manuals, file->path, uses_code_of_manual(codebase, file));
        note_use(broken, file, uses_in_manual(broken, g_tree_lookup(manuals, file->path)));
    }
}

static void find_uses(Codebase *codebase, const GPtrArray *breaks)
{
    g_autoptr(Mentions) mentions = mentions_new();
    bool families[FAMILY_RUBY + 1] = {false};
    FOR_EACH(const Break, broken, breaks) {
        g_autofree char *word = break_keyword(broken);
        mentions_want(mentions, word);
        families[broken->dialect->family] = true;
    }
    mentions_find(mentions, codebase, is_worth_reading, families);
    g_autoptr(GTree) manuals = string_map_new(g_free);
    FOR_EACH(Break, broken, breaks) {
        g_autofree char *word = break_keyword(broken);
        if (broken->kind != BREAK_MODULE)
            find_namesake(codebase, broken, mentions_of(mentions, word));
        find_use(codebase, broken, mentions_of(mentions, word), manuals);
    }
}

/* Modules that move or go together are one cause, and so is one name that changes in many files. */
static void set_cause(Finding *finding, const Break *first)
{
    const char *use = first->use_path != NULL ? ", but are still used by their old names" : "";
    bool is_deleted = first->revision->file->after.mode == FILE_ABSENT;
    g_autofree char *summary =
        g_strconcat("modules ", is_deleted ? "are deleted" : "have moved", use, NULL);
    if (first->kind == BREAK_MODULE)
        finding_set_cause(finding, STRINGS(summary), summary);
    else
        finding_set_cause(finding, STRINGS(first->name, first->what, use), NULL);
}

/* One finding stands for the breaks of a file, all of which are still used or none. */
static void report(const GPtrArray *breaks, FindingList *findings)
{
    const Break *first = list_at(breaks, 0);
    if (first == NULL)
        return;
    bool is_used = first->use_path != NULL;
    Finding *finding = finding_add(findings, RULE_API, is_used ? SEVERITY_MEDIUM : SEVERITY_LOW,
                                   "`%s` %s", first->shown, first->what);
    if (is_used)
        text_setf(&finding->message, "%s, but `%s:%u` still %s", finding->message, first->use_path,
                  first->use_line,
                  first->kind == BREAK_SIGNATURE ? "calls it the old way" : "uses it");
    else
        text_set(&finding->remedy, UNUSED_REMEDY);
    size_t more = first->kind == BREAK_MODULE ? 0 : breaks->len - 1;
    if (more > 0)
        text_setf(&finding->message, "%s (and %zu more such name%s, as `%s`)", finding->message,
                  more, plural(more), ((const Break *)breaks->pdata[1])->shown);
    finding_place(finding, first->revision->file->path, first->line);
    set_cause(finding, first);
    g_autoptr(GString) names = g_string_new(NULL);
    FOR_EACH(const Break, broken, breaks)
        g_string_append_printf(names, "%s %s\n", broken->shown, broken->what);
    finding_identify(finding, STRINGS(finding->path, is_used ? "used" : "unused", names->str));
}

static bool are_alike_modules(const Break *one, const Break *other)
{
    return one->kind == BREAK_MODULE && other->kind == BREAK_MODULE &&
           text_equal(one->what, other->what);
}

/* `rest` has the first break of each file. */
static void report_rest(const GPtrArray *rest, FindingList *findings)
{
    size_t count = rest->len;
    Finding *finding = finding_add(
        findings, RULE_API, SEVERITY_LOW,
        "Public names or parameters are gone or changed in %zu more file%s", count, plural(count));
    text_set(&finding->remedy, UNUSED_REMEDY);
    finding_identify(finding, STRINGS("more files"));
    finding->stands_for = count;
    FOR_EACH(const Break, broken, rest) {
        if (!are_alike_modules(broken, rest->pdata[0]))
            return;
    }
    set_cause(finding, rest->pdata[0]);
}

void api_report(Codebase *codebase, GTree *reported, FindingList *findings)
{
    g_autoptr(GPtrArray) breaks = breaks_find(codebase);
    find_uses(codebase, breaks);
    g_autoptr(GPtrArray) used = g_ptr_array_new();
    g_autoptr(GPtrArray) unused = g_ptr_array_new();
    g_autoptr(GPtrArray) rest = g_ptr_array_new();
    size_t notes = 0;
    for (guint i = 0; i < breaks->len; i++) {
        Break *broken = breaks->pdata[i];
        if (broken->use_path != NULL)
            string_map_add(reported, broken->name);
        if (broken->use_path != NULL || broken->is_noted)
            g_ptr_array_add(broken->use_path != NULL ? used : unused, broken);
        const Break *next = list_at(breaks, i + 1);
        if (next != NULL && next->revision == broken->revision)
            continue;
        if (used->len > 0)
            report(used, findings);
        else if (unused->len > 0 && ++notes <= NOTES_LIMIT)
            report(unused, findings);
        else if (unused->len > 0)
            g_ptr_array_add(rest, unused->pdata[0]);
        g_ptr_array_set_size(used, 0);
        g_ptr_array_set_size(unused, 0);
    }
    if (rest->len > 0)
        report_rest(rest, findings);
}
