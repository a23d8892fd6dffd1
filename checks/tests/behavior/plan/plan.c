/* Works out what to compare, and the code that it takes on both sides. */
#include "checks/tests/behavior/plan/entries.h"
#include "checks/tests/checks.h"
#include "gate/base/regex.h"

static json_t *describe_file(const Module *module, Insertions *insertions, const char *out_folder)
{
    if (module == NULL || insertions->pieces->len == 0)
        return NULL;
    module->source->dialect->add_runtime(module->source->syntax, out_folder, insertions);
    return json_pack("{so so}", "path", json_text(module->path), "insertions",
                     insertions_to_json(insertions, module->mark_size));
}

static void describe_files(Modules *modules, const char *out_folder, json_t *facts)
{
    FOR_EACH(Module, module, modules->searched) {
        Module *base = g_tree_lookup(modules->in_base, module->path);
        json_array_append_new(json_object_get(facts, "recording"),
                              describe_file(module, module->recording, out_folder));
        json_array_append_new(json_object_get(facts, "head"),
                              describe_file(module, module->probes, out_folder));
        if (base == NULL)
            continue;
        json_array_append_new(json_object_get(facts, "base"),
                              describe_file(base, base->probes, out_folder));
        if (!text_equal(base->path, module->path))
            json_put_text(json_object_get(json_object_get(facts, "search"), "base_paths"),
                          module->path, base->path);
    }
}

/* What one side's changed files declare. */
typedef struct {
    GTree *classes, *properties;
} Names;

static void names_clear(Names *names)
{
    g_tree_unref(names->classes);
    g_tree_unref(names->properties);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Names, names_clear)

static Names find_names(const Modules *modules, bool is_base)
{
    Names names = {string_map_new(NULL), string_map_new(NULL)};
    FOR_EACH(const SourceChange, change, modules->change->files) {
        const char *path = (is_base ? change->file->before : change->file->after).path;
        g_autofree char *text =
            path != NULL ? project_read(is_base ? &modules->base : &modules->head, ".", path)
                         : NULL;
        regex_collect(REGEX("\\bclass +([\\w$]++)"), text ?: "", names.classes);
        regex_collect(REGEX("(?:\\bget|property\\s+def) +([\\w$]++) *\\("), text ?: "",
                      names.properties);
    }
    return names;
}

static void list_missing(GTree *names, GTree *others, json_t *list)
{
    FOR_EACH_NODE(node, names) {
        if (others == NULL || !string_map_has(others, g_tree_node_key(node)))
            json_array_append_new(list, json_text(g_tree_node_key(node)));
    }
}

/* TypeScript's private fields look like any other as it runs. */
static void list_private_fields(const Modules *modules, json_t *list)
{
    g_autoptr(GTree) fields = string_map_new(NULL);
    FOR_EACH(const Module, module, modules->searched)
        regex_collect(REGEX("\\b(?:private|protected) +(?:readonly +|get +)?([\\w$]++)"),
                      module->scrubbed, fields);
    list_missing(fields, NULL, list);
}

static void describe_names(const Modules *modules, json_t *search)
{
    g_auto(Names) old = find_names(modules, true);
    g_auto(Names) new = find_names(modules, false);
    json_t *ignored = json_object_get(search, "ignored_names");
    list_private_fields(modules, ignored);
    /* A class that is gone may be there under a new name. */
    list_missing(old.classes, new.classes, ignored);
    /* Reading a property on only one side could make a difference. */
    json_t *unread = json_object_get(search, "unread");
    list_missing(old.properties, new.properties, unread);
    list_missing(new.properties, old.properties, unread);
}

/* A new function has no base to be compared with, but may have a risk to reproduce. */
static GPtrArray *choose_roots(const GPtrArray *subjects, const json_t *search)
{
    GPtrArray *roots = g_ptr_array_new();
    for (size_t i = 0; i < subjects->len; i++) {
        Subject *subject = subjects->pdata[i];
        bool has_risk = false;
        FOR_EACH_ITEM(risk, json_object_get(search, "risks")) {
            const json_t *probe =
                json_array_get(json_object_get(search, "probes"), json_get_int(risk, "probe") - 1);
            has_risk |= json_get_int(probe, "subject") == (json_int_t)i;
        }
        if (has_risk || subject->function->change != FUNCTION_ADDED)
            g_ptr_array_add(roots, subject);
    }
    return roots;
}

static bool has_work(Modules *modules, const json_t *risks)
{
    g_autoptr(GPtrArray) subjects = subjects_find(modules);
    FOR_EACH(const Subject, subject, subjects) {
        if (subject->function->change != FUNCTION_ADDED || json_array_size(risks) > 0)
            return true;
    }
    return subjects_may_be_elsewhere(modules);
}

static bool plan(const CheckInput *input, CheckOutput *output, G_GNUC_UNUSED GError **error)
{
    const json_t *arguments = input->arguments;
    ObjectId tested = {0};
    object_id_parse(&tested, json_get_text(arguments, "commit"));
    g_auto(GStrv) paths = json_dup_strings(arguments, "paths");
    g_autoptr(json_t) risks = json_deep_copy(json_object_get(arguments, "risks"));
    g_autoptr(LogicChange) change = logic_change_read(input, &tested, (Strings)paths);
    const char *test_path = json_get_text(arguments, "test_path") ?: "";
    const DriverLanguage *language = driver_language_of(test_path);
    g_autoptr(Modules) modules =
        language != NULL ? modules_new(input, &tested, change, language) : NULL;
    json_t *search = json_pack("{s[] s[] s[] s[] s[] s[] s[] s{}}", "subjects", "probes", "entries",
                               "risks", "constants", "ignored_names", "unread", "base_paths");
    g_autofree char *test = modules != NULL ? project_read(&modules->head, ".", test_path) : NULL;
    json_object_update_new(output->facts, json_pack("{so s[] s[] s[] sb}", "search", search,
                                                    "recording", "head", "base", "tests_import",
                                                    regex_finds(REGEX("(?m)^import "), test)));
    if (modules == NULL || !has_work(modules, risks))
        return true;
    modules_add_importers(modules, json_get_text(arguments, "dir") ?: ".");
    g_autoptr(GPtrArray) subjects = subjects_find(modules);
    g_auto(GStrv) granted = json_dup_strings(arguments, "granted");
    subjects_describe(modules, subjects, risks, (Strings)granted, search);
    g_autoptr(GPtrArray) roots = choose_roots(subjects, search);
    entries_describe(modules, subjects, roots, search);
    describe_names(modules, search);
    describe_files(modules, json_get_text(arguments, "out_folder"), output->facts);
    return true;
}

const Check check_behavior_plan = {"behavior-plan", plan};
