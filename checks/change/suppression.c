#include "checks/change/suppression.h"

#include "checks/change/change.h"
#include "gate/base/glob.h"
#include "gate/base/path.h"
#include "gate/base/regex.h"

/* Longer lines are machine-made. */
enum { LINE_LIMIT = 2000, MARK_LIMIT = 80 };

#define COMMENT "(?:#|//|/\\*|<!--|--)[\\s*]*+"
#define CODES "(?:[:=] ?[\\w/.@-]++(?:, ?[\\w/.@-]++)*+|\\[[^]]*+\\]|\\([^)]*+\\))?"
#define WORDS "(?: [\\w@][\\w/@-]*+(?:, ?[\\w/@-]++)*+)?"

/* The group `mark` is the mark with the rules that it names. */
static const char marks[] =
    "(?J)" COMMENT "(?<mark>(?:"
    "(?i:(?:(?:ruff|flake8): ?)?noqa)|ruff: ?(?:disable|ignore)|(?:type|pyright|ty): ?ignore|"
    "mypy: ?(?:ignore-errors|disable-error-code)|pylint: ?(?:disable(?:-next)?|skip-file)|"
    "@ts-(?:ignore|expect-error|nocheck)|nolint|NOLINT(?:NEXTLINE|BEGIN)?|NOSONAR|NOPMD|"
    "nosemgrep|shellcheck disable|zizmor: ?ignore|checkov:skip|(?:tfsec|trivy):ignore|"
    "hadolint ignore|gitleaks:allow|pragma: ?allowlist secret|CHECKSTYLE:OFF"
    ")\\b" CODES ")|" COMMENT "(?<mark>(?:"
    "(?:es|ox|style)lint-disable(?:-next-line|-line)?|biome-ignore|deno-lint-ignore|#?nosec|"
    "lint:(?:file-)?ignore|cppcheck-suppress(?:-\\w++)?|(?:rubocop|swiftlint):disable"
    ")\\b" WORDS CODES ")|"
    "(?<mark>/\\* ?eslint [\"']?[\\w/@-]++[\"']?: ?[\"']?(?:off|0)\\b)|"
    "(?<mark>#!?\\[(?:allow|expect)\\([^)]*+\\)\\]|@Suppress(?:FB)?(?:Warnings)?\\([^)]*+\\))|"
    "(?<mark># ?pragma (?:(?:GCC|clang) diagnostic ignored|warning ?\\(? ?disable)\\b.*)|"
    "(?<mark>\\bgate:allow\\b)";

/* A mark within quotes is text about a mark. */
static bool is_quoted(const char *line, size_t end)
{
    char open = '\0';
    for (size_t i = 0; i < end; i++) {
        bool apostrophe = line[i] == '\'' && open == '\0' && i > 0 &&
                          (g_ascii_isalnum(line[i - 1]) || line[i - 1] == '&');
        if (line[i] == '\\')
            i++;
        else if (line[i] == open)
            open = '\0';
        else if (open == '\0' && !apostrophe && strchr("\"'`", line[i]) != NULL)
            open = line[i];
    }
    return open != '\0' && strchr(line + end, open) != NULL;
}

static GPtrArray *marks_on(const Line *line)
{
    GPtrArray *found = g_ptr_array_new_with_free_func(g_free);
    if (line->length > LINE_LIMIT)
        return found;
    g_autofree char *text = g_strndup(line->start, line->length);
    FOR_EACH_MATCH(match, REGEX(marks), text) {
        int start = 0;
        g_match_info_fetch_pos(match, 0, &start, NULL);
        if (!is_quoted(text, start))
            g_ptr_array_add(found, g_match_info_fetch_named(match, "mark"));
    }
    return found;
}

typedef struct {
    const Edit *edit;
    FindingList *findings;
    GTree *removed; /* a mark, to how many of it the edit takes away */
    size_t added;
} MarkCount;

static void count_removed(MarkCount *count, const char *mark, G_GNUC_UNUSED const Line *line)
{
    size_t removed = GPOINTER_TO_SIZE(g_tree_lookup(count->removed, mark));
    string_map_put(count->removed, mark, GSIZE_TO_POINTER(removed + 1));
}

static void count_added(MarkCount *count, const char *mark, const Line *line)
{
    size_t removed = GPOINTER_TO_SIZE(g_tree_lookup(count->removed, mark));
    if (removed > 0) {
        string_map_put(count->removed, mark, GSIZE_TO_POINTER(removed - 1));
        return;
    }
    if (++count->added > SUPPRESSION_FILE_LIMIT)
        return;
    g_autofree char *shown =
        g_strndup(mark, strlen(mark) <= MARK_LIMIT ? MARK_LIMIT : strcspn(mark, " =[("));
    Finding *finding = finding_add(count->findings, RULE_SUPPRESSION, SEVERITY_LOW,
                                   "A new `%s` silences a check", shown);
    finding_place(finding, count->edit->file->path, line->number);
    g_autofree char *text = g_strstrip(g_strndup(line->start, line->length));
    finding_identify(finding, STRINGS(finding->path, mark, text));
}

static void visit_marks(MarkCount *count, const Blob *side,
                        void (*visit)(MarkCount *, const char *, const Line *))
{
    const Hunks *hunks = count->edit->hunks;
    bool is_old = side == count->edit->before;
    Line line = {0};
    for (guint i = 0; i < hunks->len; i++) {
        const Hunk *hunk = &g_array_index(hunks, Hunk, i);
        unsigned first = is_old ? hunk->old_start : hunk->new_start;
        unsigned end = first + (is_old ? hunk->old_count : hunk->new_count);
        while (line.number + 1 < end && text_next_line(side, &line)) {
            g_autoptr(GPtrArray) found = line.number >= first ? marks_on(&line) : NULL;
            FOR_EACH(const char, mark, found)
                visit(count, mark, &line);
        }
    }
}

void suppressions_find(const Edit *edit, FindingList *findings)
{
    const char *path = edit->file->path;
    if (edit->hunks == NULL ||
        glob_match_path("*.{md,mdx,rst,txt,adoc,json,lock,patch,diff,snap,po}", path_name(path)))
        return;
    g_autoptr(GTree) removed = string_map_new(NULL);
    MarkCount count = {edit, findings, removed};
    visit_marks(&count, edit->before, count_removed);
    visit_marks(&count, edit->after, count_added);
    if (count.added > SUPPRESSION_FILE_LIMIT)
        finding_place(finding_add(findings, RULE_SUPPRESSION, SEVERITY_LOW,
                                  "%zu more new marks silence checks",
                                  count.added - SUPPRESSION_FILE_LIMIT),
                      path, 0);
}
