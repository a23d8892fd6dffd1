#include "checks/change/ci/workflow_diff.h"

#include "checks/dependencies/parsing/yaml_loop.h"
#include "checks/project/settings.h"
#include "gate/base/regex.h"

/* Not any number: an abbreviated commit id can be all digits. */
#define VERSION "(?:v\\d++|\\d{1,3}+)(?:\\.\\d++){0,3}+(?:-(?:alpha|beta|rc)[.\\d]*+)?"
#define COMMIT "[0-9a-f]{40}"
#define STEP "(?:jobs/[^/]+|runs)/steps/\\d+"

typedef struct HarmlessEdit HarmlessEdit;

typedef struct {
    WorkflowDiff *diff;
    GArray *lines; /* Line, of the new version */
    const HarmlessEdit *harmless_edits;
} Comparison;

/* Each says whether the edit is harmless. A node is NULL where it is absent. */
typedef bool EditTest(Comparison *comparison, const YamlNode *old, const YamlNode *new);

static void bump_free(void *data)
{
    ActionBump *bump = data;
    g_free(bump->action);
    g_free(bump->version);
    g_free(bump->commit);
    g_free(bump);
}

void workflow_diff_free(WorkflowDiff *diff)
{
    g_ptr_array_unref(diff->bumps);
    g_free(diff);
}

static char *claimed_tag(const Comparison *comparison, unsigned number)
{
    if (number == 0 || number > comparison->lines->len)
        return NULL;
    const Line *line = &g_array_index(comparison->lines, Line, number - 1);
    g_autofree char *text = g_strndup(line->start, MIN(line->length, KIB));
    return regex_capture(
        REGEX("@" COMMIT "[\"']?[ \\t]++#[ \\t]*+(?:\\S*[=@]|pin )?(" VERSION ")(?!\\S)"), text);
}

static bool bumps_action(Comparison *comparison, const YamlNode *old, const YamlNode *new)
{
    const GRegex *use =
        REGEX("^((https://[\\w.:-]++/)?(\\w[\\w.-]*+/[\\w.-]++)(?:/[\\w./-]++)?)@(\\S++)\\z");
    g_auto(GStrv) from = regex_groups(use, yaml_text(old));
    g_auto(GStrv) to = regex_groups(use, yaml_text(new));
    if (from == NULL || to == NULL || !text_equal(from[1], to[1]))
        return false;
    /* Only the pull request's own forge is asked about a commit. */
    bool is_commit = regex_finds(REGEX("^" COMMIT "$"), to[4]) && text_empty(to[2]);
    if (!is_commit && !regex_finds(REGEX("^" VERSION "$"), to[4]))
        return false;
    ActionBump *bump = g_new(ActionBump, 1);
    *bump = (ActionBump){g_strdup(to[3]),
                         is_commit ? claimed_tag(comparison, new->line) : g_strdup(to[4]),
                         is_commit ? g_strdup(to[4]) : NULL, new->line};
    g_ptr_array_add(comparison->diff->bumps, bump);
    return true;
}

static bool renames_step(G_GNUC_UNUSED Comparison *comparison, G_GNUC_UNUSED const YamlNode *old,
                         const YamlNode *new)
{
    /* An expression could print a secret, or make the workflow invalid. */
    return new == NULL || (new->kind == YAML_SCALAR &&strstr(new->text, "${{") == NULL);
}

/* Two daily builds, such as 2.0.0-canary-1a2b3c4d-20250101, on the way to one version. */
static bool is_other_snapshot(const char *old, const char *new)
{
    const GRegex *snapshot = REGEX("^(\\d++\\.\\d++\\.\\d++-[a-z]++)[-.][-.0-9a-f]{8,}+\\z");
    g_autofree char *from = regex_capture(snapshot, old);
    g_autofree char *to = regex_capture(snapshot, new);
    return from != NULL && text_equal(from, to);
}

/* A value of the matrix is pasted into scripts, so only a version number is taken as harmless. */
static bool adds_versions(G_GNUC_UNUSED Comparison *comparison, const YamlNode *old,
                          const YamlNode *new)
{
    if (old == NULL || new == NULL || old->kind != YAML_LIST || new->kind != YAML_LIST)
        return false;
    size_t kept = 0;
    FOR_EACH(const YamlNode, value, new->items) {
        const YamlNode *next = list_at(old->items, kept);
        if (yaml_equal(next, value) || is_other_snapshot(yaml_text(next), yaml_text(value)))
            kept++;
        else if (!regex_finds(REGEX("^" VERSION "(\\.x|t)?\\z"), yaml_text(value)))
            return false;
    }
    return kept == list_length(old->items);
}

/* An empty list stands for a default, which its first entry would replace. */
static bool adds_travis_versions(Comparison *comparison, const YamlNode *old, const YamlNode *new)
{
    return adds_versions(comparison, old, new) && list_length(old->items) > 0;
}

static bool has_entry(const YamlNode *list, const char *text)
{
    FOR_EACH(const YamlNode, value, list->items) {
        if (text_equal(yaml_text(value), text))
            return true;
    }
    return false;
}

static bool adds_architectures(G_GNUC_UNUSED Comparison *comparison, const YamlNode *old,
                               const YamlNode *new)
{
    if (new == NULL || new->kind != YAML_LIST || (old != NULL && old->kind != YAML_LIST))
        return false;
    FOR_EACH(const YamlNode, value, new->items) {
        if (!regex_finds(REGEX("^(amd64|arm64|ppc64le|s390x)\\z"), yaml_text(value)))
            return false;
    }
    if (old == NULL || list_length(old->items) == 0)
        return has_entry(new, "amd64");
    FOR_EACH(const YamlNode, value, old->items) {
        if (!has_entry(new, yaml_text(value)))
            return false;
    }
    return true;
}

struct HarmlessEdit {
    const char *place; /* a pattern for the keys and indexes that lead to the node */
    EditTest *is_harmless;
    const char *what; /* NULL if it is not worth saying */
};

static const HarmlessEdit workflow_edits[] = {
    {"^/(?:" STEP "|jobs/[^/]+)/uses\\z", bumps_action},
    {"^/" STEP "/name\\z", renames_step},
    {"^/jobs/[^/]+/strategy/matrix/(?!(?:in|ex)clude\\z)[^/]+\\z", adds_versions,
     "adds versions to its matrix"},
    {NULL},
};

static const HarmlessEdit travis_edits[] = {
    {"^/(?:go|node_js|php|python|ruby|rust|rvm)\\z", adds_travis_versions,
     "adds versions to its matrix"},
    {"^/arch\\z", adds_architectures, "adds architectures to its matrix"},
    {NULL},
};

static const HarmlessEdit *harmless_edits_of(const char *path, const YamlNode *document)
{
    static const HarmlessEdit none[] = {{NULL}};
    if (!text_equal(path, TRAVIS_FILE))
        return workflow_edits;
    /* Listed jobs inherit from the matrix or are excused by its values, and each job deploys. */
    FOR_EACH_ENTRY(key, value, document) {
        if (strings_contain(STRINGS("jobs", "matrix", "import", "deploy"), key->text))
            return none;
    }
    return travis_edits;
}

static void compare(Comparison *comparison, const char *place, const YamlNode *old,
                    const YamlNode *new);

static void compare_below(Comparison *comparison, const char *place, const char *key,
                          const YamlNode *old, const YamlNode *new)
{
    g_autofree char *part = g_strdelimit(g_strndup(key, KIB), "/", '_');
    g_autofree char *below = g_strconcat(place, "/", part, NULL);
    compare(comparison, below, old, new);
}

static void compare_maps(Comparison *comparison, const char *place, const YamlNode *old,
                         const YamlNode *new)
{
    g_autoptr(GTree) olds = yaml_index(old);
    FOR_EACH_ENTRY(key, value, new) {
        compare_below(comparison, place, key->text, g_tree_lookup(olds, key->text), value);
        g_tree_remove(olds, key->text);
    }
    FOR_EACH_NODE(gone, olds)
        compare_below(comparison, place, g_tree_node_key(gone), g_tree_node_value(gone), NULL);
}

static void compare_lists(Comparison *comparison, const char *place, const YamlNode *old,
                          const YamlNode *new)
{
    for (guint i = 0; i < MAX(list_length(old->items), list_length(new->items)); i++) {
        g_autofree char *index = g_strdup_printf("%u", i);
        compare_below(comparison, place, index, list_at(old->items, i), list_at(new->items, i));
    }
}

static void note_edit(WorkflowDiff *diff, const char *harmless, const YamlNode *new)
{
    if (!diff->can_weaken && (harmless == NULL || diff->harmless == NULL)) {
        diff->line = new != NULL ? new->line : 0;
        diff->harmless = harmless;
        diff->can_weaken = harmless == NULL;
    }
}

static void compare(Comparison *comparison, const char *place, const YamlNode *old,
                    const YamlNode *new)
{
    if (yaml_equal(old, new))
        return;
    for (const HarmlessEdit *edit = comparison->harmless_edits; edit->place != NULL; edit++) {
        if (!pattern_finds(edit->place, place) || !edit->is_harmless(comparison, old, new))
            continue;
        if (edit->what != NULL)
            note_edit(comparison->diff, edit->what, new);
        return;
    }
    if (old == NULL || new == NULL || old->kind != new->kind || new->kind == YAML_SCALAR ||
        !text_equal(old->tag, new->tag)) {
        note_edit(comparison->diff, NULL, new);
        return;
    }
    (new->kind == YAML_MAP ? compare_maps : compare_lists)(comparison, place, old, new);
}

/* Parsers disagree about merge keys and about the rarer ends of a line. */
static YamlFile *parse_plainly(const Blob *text)
{
    if (text->size > SETTINGS_SIZE_LIMIT ||
        pattern_finds_in_blob("<<\\s*+:|\\r(?!\\n)|\\xC2\\x85|\\xE2\\x80[\\xA8\\xA9]", text))
        return NULL;
    g_autoptr(YamlFile) file = yaml_file_parse(text, NULL);
    return file != NULL && file->documents->len == 1 ? g_steal_pointer(&file) : NULL;
}

WorkflowDiff *workflow_diff(const Blob *before, const Blob *after)
{
    WorkflowDiff *diff = g_new(WorkflowDiff, 1);
    *diff = (WorkflowDiff){.bumps = g_ptr_array_new_with_free_func(bump_free)};
    g_autoptr(YamlFile) old = parse_plainly(before);
    g_autoptr(YamlFile) new = parse_plainly(after);
    if (old == NULL || new == NULL) {
        diff->can_weaken = true;
        return diff;
    }
    g_autoptr(GArray) lines = g_array_new(false, false, sizeof(Line));
    for (Line line = {0}; text_next_line(after, &line);)
        g_array_append_val(lines, line);
    Comparison comparison = {diff, lines, harmless_edits_of(after->path, new->documents->pdata[0])};
    compare(&comparison, "", old->documents->pdata[0], new->documents->pdata[0]);
    return diff;
}
