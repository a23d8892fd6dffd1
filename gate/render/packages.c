#include "gate/render/packages.h"

#include "gate/core/package_change.h"
#include "gate/render/advisories.h"
#include "gate/render/escape.h"

enum {
    OPEN_ROWS = 6,
    /* Beside findings, which come first on the screen. */
    OPEN_ROWS_IF_HELD = 4,
    TERMINAL_ROWS = 20,
    /* The part of a comment that the tables may take; and their size if that is not given. */
    SHARE = 5,
    DEFAULT_BYTES = 12000,
    IDS_SHOWN = 2,
    NAME_LIMIT = 60,
    VERSION_LIMIT = 40,
};

/* How the same words are written in a table and on a terminal. */
typedef struct {
    void (*code)(GString *out, const char *text);
    void (*advisory)(GString *out, const char *id);
    const char *bold;
} Pen;

static const Pen markdown_pen = {markdown_append_cell_code, markdown_append_advisory, "**"};
static const Pen terminal_pen = {terminal_append_text, terminal_append_text, ""};

static void append_clipped(GString *out, const Pen *pen, const char *text, size_t limit)
{
    g_autofree char *clipped = text_clip(text ?: "", limit);
    pen->code(out, clipped);
}

static GString *start_remark(GString *remarks)
{
    return g_string_append(remarks, remarks->len > 0 ? " · " : "");
}

static void append_advisories(GString *remarks, const Pen *pen, const char *verb, GStrv ids,
                              size_t shown)
{
    size_t count = ids != NULL ? g_strv_length(ids) : 0;
    if (count == 0)
        return;
    g_string_append(start_remark(remarks), verb);
    for (size_t i = 0; i < MIN(count, shown); i++)
        pen->advisory(g_string_append(remarks, i > 0 ? ", " : " "), ids[i]);
    if (count > shown)
        g_string_append_printf(remarks, " and %zu%s more", count - shown,
                               count == PACKAGE_ADVISORIES_LIMIT ? " or" : "");
}

static void append_advice(GString *remarks, const Pen *pen, const PackageChange *change)
{
    bool adds = !strings_empty((Strings)change->added);
    size_t shown = adds && !strings_empty((Strings)change->fixed) ? 1 : IDS_SHOWN;
    g_autofree char *verb = g_strconcat(pen->bold, "adds", pen->bold, NULL);
    append_advisories(remarks, pen, verb, change->added, shown);
    append_advisories(remarks, pen, "fixes", change->fixed, shown);
    if (change->move_to == NULL)
        return;
    g_string_append(start_remark(remarks), adds ? "move to " : "older advisories remain; move to ");
    append_clipped(remarks, pen, change->move_to, VERSION_LIMIT);
}

static const char *describe_import(const PackageChange *change)
{
    if (change->imported == IMPORTED_UNKNOWN)
        return NULL;
    if (change->imported == IMPORTED_NO)
        return "not imported";
    return change->move == MOVE_REMOVED ? "still imported" : "imported";
}

static char *describe_remarks(const Pen *pen, const PackageChange *change, bool with_path)
{
    GString *remarks = g_string_new(NULL);
    if (change->move == MOVE_DOWNGRADED)
        g_string_append_printf(remarks, "%sdowngrade%s", pen->bold, pen->bold);
    else if (change->move == MOVE_ADDED || change->move == MOVE_REMOVED)
        g_string_append(remarks, package_move_names[change->move]);
    append_advice(remarks, pen, change);
    if (!change->direct) {
        g_string_append(start_remark(remarks), change->via != NULL ? "through " : "indirect");
        append_clipped(remarks, pen, change->via, NAME_LIMIT);
    }
    if (change->development_only)
        g_string_append(start_remark(remarks), "for development");
    if (describe_import(change) != NULL)
        g_string_append(start_remark(remarks), describe_import(change));
    if (with_path && change->path != NULL)
        append_clipped(g_string_append(start_remark(remarks), "in "), pen, change->path,
                       NAME_LIMIT);
    return g_string_free(remarks, FALSE);
}

typedef struct {
    GPtrArray *rows; /* PackageChange */
    size_t total;    /* with those that the report does not list */
    GTree *paths;    /* a name to the path of its rows, or to NULL if they have several */
    unsigned others[MOVE_COUNT]; /* the indirect packages that have no row */
} Table;

static Table table_of(const PackageChanges *changes)
{
    Table table = {g_ptr_array_new(), changes->direct, string_map_new(NULL)};
    memcpy(table.others, changes->indirect, sizeof table.others);
    FOR_EACH(PackageChange, change, changes->list) {
        if (!change->direct && !package_change_has_advisories(change))
            continue;
        g_ptr_array_add(table.rows, change);
        bool is_elsewhere = string_map_has(table.paths, change->name) &&
                            !text_equal(g_tree_lookup(table.paths, change->name), change->path);
        string_map_put(table.paths, change->name, is_elsewhere ? NULL : change->path);
        table.total += !change->direct;
        table.others[change->move] -= !change->direct && table.others[change->move] > 0;
    }
    table.total = MAX(table.total, table.rows->len);
    return table;
}

static void table_clear(Table *table)
{
    g_ptr_array_unref(table->rows);
    g_tree_unref(table->paths);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Table, table_clear)

static char *remarks_of(const Table *table, const Pen *pen, const PackageChange *change)
{
    return describe_remarks(pen, change, g_tree_lookup(table->paths, change->name) == NULL);
}

static void append_indirect(GString *out, const Table *table, const char *end)
{
    static const PackageMove order[] = {MOVE_DOWNGRADED, MOVE_ADDED, MOVE_UPGRADED, MOVE_REMOVED,
                                        MOVE_CHANGED};
    g_autoptr(GString) counts = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(order); i++) {
        if (table->others[order[i]] > 0)
            g_string_append_printf(counts, "%s%u %s", counts->len > 0 ? ", " : "",
                                   table->others[order[i]], package_move_names[order[i]]);
    }
    bool has_indirect_row = false;
    FOR_EACH(const PackageChange, change, table->rows)
        has_indirect_row |= !change->direct;
    if (counts->len > 0)
        g_string_append_printf(out, "%s packages: %s.%s",
                               has_indirect_row ? "Other indirect" : "Indirect", counts->str, end);
}

/* One sentence for each policy key and outcome. */
static void append_lowered(GString *out, const Report *report, const char *end)
{
    FOR_EACH_STRING(key, STRINGS(KEY_DEVELOPMENT_ONLY, KEY_NO_FIX)) {
        size_t counts[ACTION_OFF] = {0};
        FOR_EACH(const Finding, finding, report->findings) {
            Action action = finding->allowed.by != NULL ? finding->allowed.lifted : finding->action;
            counts[MIN(action, ACTION_NOTE)] += text_equal(finding->lowered.by, key);
        }
        for (Action action = ACTION_REVIEW; action <= ACTION_NOTE; action++) {
            size_t count = counts[action];
            if (count > 0)
                g_string_append_printf(out, "The policy's `%s` lowered %zu advisor%s to %s.%s", key,
                                       count, count == 1 ? "y" : "ies",
                                       action == ACTION_REVIEW ? "review"
                                       : count == 1            ? "a note"
                                                               : "notes",
                                       end);
        }
    }
}

static void append_row(GString *out, const Table *table, const PackageChange *change)
{
    g_autofree char *remarks = remarks_of(table, &markdown_pen, change);
    append_clipped(g_string_append(out, "| "), &markdown_pen, change->name, NAME_LIMIT);
    append_clipped(g_string_append(out, " | "), &markdown_pen, change->from, VERSION_LIMIT);
    append_clipped(g_string_append(out, " | "), &markdown_pen, change->to, VERSION_LIMIT);
    g_string_append_printf(out, " | %s |\n", remarks);
}

/* Appends up to `most` rows from `first`, while `out` stays within `end` bytes. Gives how many. */
static size_t append_rows(GString *out, const Table *table, size_t first, size_t most, size_t end)
{
    size_t count = 0;
    for (; first + count < table->rows->len && count < most; count++) {
        size_t before = out->len;
        g_string_append(out, count == 0 ? "| Package | From | To | |\n|---|---|---|---|\n" : "");
        append_row(out, table, table->rows->pdata[first + count]);
        if (out->len > end) {
            g_string_truncate(out, before);
            break;
        }
    }
    g_string_append(out, count > 0 ? "\n" : "");
    return count;
}

/* "12 more packages, 2 with new advisories", so that folding hides no bad news. */
static void append_rest(GString *out, const Table *table, size_t shown)
{
    size_t adding = 0;
    size_t downgraded = 0;
    for (size_t i = shown; i < table->rows->len; i++) {
        const PackageChange *change = table->rows->pdata[i];
        adding += !strings_empty((Strings)change->added);
        downgraded += change->move == MOVE_DOWNGRADED;
    }
    g_string_append_printf(out, "%zu %s package%s", table->total - shown,
                           shown > 0 ? "more" : "changed", plural(table->total - shown));
    if (adding > 0)
        g_string_append_printf(out, ", %zu with new advisories", adding);
    if (downgraded > 0)
        g_string_append_printf(out, ", %zu downgraded", downgraded);
}

static void append_folded(GString *out, const Table *table, size_t shown, size_t end)
{
    append_rest(g_string_append(out, "<details><summary>"), table, shown);
    g_string_append(out, "</summary>\n\n");
    shown += append_rows(out, table, shown, G_MAXSIZE, end);
    if (shown < table->total)
        g_string_append_printf(out, "%zu more did not fit here; `report.json` lists up to %d.\n\n",
                               table->total - shown, PACKAGE_CHANGES_LIMIT);
    g_string_append(out, "</details>\n\n");
}

void packages_append_markdown(GString *out, const Report *report, size_t size_limit)
{
    size_t end =
        out->len + (size_limit > 0 ? MIN(size_limit / SHARE, DEFAULT_BYTES) : DEFAULT_BYTES);
    g_auto(Table) table = table_of(report->packages);
    size_t most = report->verdict == VERDICT_PASS ? OPEN_ROWS : OPEN_ROWS_IF_HELD;
    /* One more row takes no more room than the line that would fold it. */
    most += table.total == most + 1;
    size_t shown = append_rows(out, &table, 0, most, end);
    if (shown < table.rows->len)
        append_folded(out, &table, shown, end);
    append_indirect(out, &table, "\n\n");
    append_lowered(out, report, "\n\n");
}

bool packages_replace_remark(const Report *report, const StageResult *stage)
{
    return stage->id == STAGE_SCA && report->packages->list->len > 0;
}

static void append_line(GString *out, const Table *table, const PackageChange *change)
{
    /* No line starts with a name, which a CI runner could take for a command. */
    append_clipped(g_string_append(out, "  - "), &terminal_pen, change->name, NAME_LIMIT);
    append_clipped(g_string_append_c(out, ' '), &terminal_pen, change->from, VERSION_LIMIT);
    g_string_append(out, change->from != NULL && change->to != NULL ? " → " : "");
    append_clipped(out, &terminal_pen, change->to, VERSION_LIMIT);
    g_autofree char *remarks = remarks_of(table, &terminal_pen, change);
    g_string_append_printf(out, "%s%s\n", text_empty(remarks) ? "" : " · ", remarks);
}

void packages_append_terminal(GString *out, const Report *report)
{
    g_auto(Table) table = table_of(report->packages);
    g_autoptr(GString) lines = g_string_new(NULL);
    size_t shown = MIN(table.rows->len, TERMINAL_ROWS);
    for (size_t i = 0; i < shown; i++)
        append_line(lines, &table, table.rows->pdata[i]);
    if (shown < table.total) {
        append_rest(g_string_append(lines, "  and "), &table, shown);
        g_string_append(lines, "; see --format json\n");
    }
    append_indirect(lines, &table, "\n");
    append_lowered(lines, report, "\n");
    if (lines->len > 0)
        g_string_append_printf(out, "\n%s%s", shown > 0 ? "Packages\n" : "", lines->str);
}
