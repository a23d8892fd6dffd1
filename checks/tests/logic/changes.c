#include "checks/tests/logic/changes.h"

#include "checks/project/generated.h"
#include "checks/project/path_kind.h"
#include "checks/project/tree.h"
#include "checks/syntax/renamed.h"
#include "checks/tests/logic/pairing.h"
#include "gate/base/regex.h"

enum { FILES_LIMIT = 300 };

typedef struct {
    View *view;
    Project base, tested;
    const Renamed *renamed;
} Sides;

static void source_change_free(void *data)
{
    SourceChange *change = data;
    g_clear_pointer(&change->before, logic_source_free);
    g_clear_pointer(&change->after, logic_source_free);
    g_clear_pointer(&change->hunks, g_array_unref);
    g_clear_pointer(&change->to_head, g_array_unref);
    g_free(change->obstacle);
    g_free(change);
}

void logic_change_free(LogicChange *change)
{
    g_ptr_array_unref(change->files);
    g_free(change);
}

bool logic_is_for_tests(const char *path)
{
    const GRegex *tooling =
        REGEX("(^|/)(setup\\.py|noxfile\\.py|build\\.rs|([Gg]ulp|Grunt)file\\.js|"
              "[^/]+\\.(d\\.[cm]?ts|min\\.js|(config|stories)\\.\\w+))$|(^|/)(dist|fuzzers?)/|"
              "(^|[/._-])bench(marks?)?\\.\\w+$");
    return !path_is_peripheral(path) && !path_is_prose(path) && !path_is_test_support(path) &&
           !regex_finds(tooling, path);
}

unsigned source_change_line(const SourceChange *change, unsigned line)
{
    return (change->to_head != NULL ? hunks_follow_line(change->to_head, line) : 0) ?: line;
}

GHashTable *source_change_idle_lines(const SourceChange *change)
{
    GHashTable *idle = g_hash_table_new(NULL, NULL);
    const GPtrArray *functions = change->after != NULL ? change->after->functions : NULL;
    FOR_EACH(const Function, function, functions) {
        for (unsigned line = node_first_line(function->node);
             function->obstacle == NULL && line <= node_last_line(function->node); line++)
            g_hash_table_add(idle, GUINT_TO_POINTER(source_change_line(change, line)));
    }
    FOR_EACH(const Function, function, functions) {
        FOR_EACH(const Statement, statement, function->statements) {
            for (size_t i = 0; statement->new_line > 0 && i < statement->lines->len; i++) {
                unsigned line = g_array_index(statement->lines, unsigned, i);
                g_hash_table_remove(idle, GUINT_TO_POINTER(source_change_line(change, line)));
            }
        }
    }
    return idle;
}

static Blob *take_string(const char *path, char *text)
{
    return blob_new_take(path, text, strlen(text));
}

/* It has the new names already, so that a rename is no difference. */
static bool read_before(SourceChange *change, const Sides *sides, GError **error)
{
    const char *path = change->file->before.path;
    const Language *language = path != NULL ? language_of_path(path) : NULL;
    g_autofree char *text = language != NULL ? project_read(&sides->base, ".", path) : NULL;
    if (text == NULL)
        return true;
    bool follows = !renamed_is_empty(sides->renamed) && g_utf8_validate(text, -1, NULL);
    Blob *blob =
        take_string(path, follows ? renamed_apply(sides->renamed, text) : g_steal_pointer(&text));
    return (change->before = logic_source_read(language, blob, error)) != NULL;
}

LogicSource *logic_source_load(View *view, const ObjectId *commit, const char *path,
                               size_t *mark_size, GError **error)
{
    const Language *language = language_of_path(path);
    g_autoptr(Blob) raw = view_read(view, commit, path, PROJECT_FILE_LIMIT, error);
    if (raw == NULL)
        return NULL;
    if (language == NULL || text_is_utf16(raw))
        return fail_null(error, GATE_ERROR_INPUT, "gate does not parse %s",
                         language == NULL ? "its language" : "UTF-16");
    const Blob text = text_skip_utf8_mark(raw);
    *mark_size = raw->size - text.size;
    return logic_source_read(language, take_string(path, g_strndup(text.bytes, text.size)), error);
}

static bool read_after(SourceChange *change, const Sides *sides, GError **error)
{
    const char *path = change->file->path;
    change->after =
        logic_source_load(sides->view, &sides->tested.commit, path, &change->mark_size, error);
    if (change->after == NULL)
        return false;
    g_autofree char *in_head = project_text(sides->view, &change->file->after);
    const Blob head = blob_of_string(path, in_head ?: "");
    const Blob none = blob_of_string(path, "");
    change->to_head = hunks_between(change->after->text, &head, NULL);
    change->hunks =
        hunks_between(change->before ? change->before->text : &none, change->after->text, error);
    return change->hunks != NULL;
}

static SourceChange *read_file(const ChangedFile *file, const Sides *sides, bool is_past_limit)
{
    SourceChange *change = g_new0(SourceChange, 1);
    change->file = file;
    g_autoptr(GError) why = NULL;
    if (is_past_limit) {
        change->obstacle = g_strdup_printf("over %d source files changed", FILES_LIMIT);
    } else if (!read_before(change, sides, &why) ||
               (file->after.mode != FILE_ABSENT && !read_after(change, sides, &why))) {
        change->obstacle = g_strdup(why->message);
        g_clear_pointer(&change->after, logic_source_free);
    }
    return change;
}

static bool is_source(const CheckInput *input, Exemptions *exemptions, const ChangedFile *file)
{
    const char *dir = json_get_text(input->arguments, "dir") ?: ".";
    return path_is_code(file->path) && !path_is_test(input->policy, file->path) &&
           logic_is_for_tests(path_below(dir, file->path) ?: file->path) &&
           (file->after.mode == FILE_ABSENT || tree_file_is_regular(&file->after)) &&
           (exemptions == NULL || !exemptions_cover(exemptions, file->path));
}

LogicChange *logic_change_read(const CheckInput *input, const ObjectId *tested, Strings paths)
{
    g_autoptr(Exemptions) exemptions = exemptions_load(input, NULL);
    g_autoptr(GPtrArray) sources = g_ptr_array_new();
    bool has_other_files = false;
    FOR_EACH_STRING(path, paths) {
        const ChangedFile *file = change_find_file(input->change, path);
        if (file != NULL && is_source(input, exemptions, file))
            g_ptr_array_add(sources, (void *)file);
        else
            has_other_files |= !path_is_test(input->policy, path);
    }
    g_autoptr(Renamed) renamed =
        renamed_detect(input->view, sources->len <= FILES_LIMIT ? sources : NULL);
    const Sides sides = {input->view,
                         {input->view, *change_baseline(input->change, tested)},
                         {input->view, *tested},
                         renamed};
    LogicChange *change = g_new0(LogicChange, 1);
    change->files = g_ptr_array_new_with_free_func(source_change_free);
    FOR_EACH(const ChangedFile, file, sources)
        g_ptr_array_add(change->files, read_file(file, &sides, change->files->len >= FILES_LIMIT));
    const Differences found = pairing_compare(change->files);
    bool is_elsewhere = has_other_files || found.outside_functions;
    change->changes_behavior = is_elsewhere || found.in_functions;
    change->is_only_in_functions = !is_elsewhere && !found.moves && renamed_is_empty(renamed);
    return change;
}
