#include "checks/project/make/makefile.h"

#include "checks/project/make/variables.h"
#include "checks/project/settings.h"
#include "checks/project/symlinks.h"
#include "gate/base/glob.h"
#include "gate/base/path.h"
#include "gate/base/regex.h"

enum { FILE_LIMIT = 256, BUDGET = 16 << 20 };

/* Statements that act on every recipe, or that run as the file is read. */
#define ALWAYS_USED                                                                                \
    "^(export|override|\\.IGNORE|\\.ONESHELL|\\.POSIX|\\.DEFAULT|\\.EXPORT_ALL_VARIABLES|SHELL|"   \
    "\\.SHELLFLAGS|\\.RECIPEPREFIX|\\.EXTRA_PREREQS|(GNU)?MAKEFLAGS|V?PATH)\\b|^\\S+\\s*+!=|"      \
    "^[^=]*:=.*\\$[({](shell|eval|file)\\s"
#define BUILT_IN_RECIPES "$(CC) $(CXX) $(CFLAGS) $(CXXFLAGS) $(CPPFLAGS) $(LDFLAGS) $(LDLIBS)"

typedef struct {
    View *view;
    const ObjectId *commit;
    const MakeCall *call;
    MakeRun *run;
    MakeVariables variables;
    GTree *patterns; /* targets with `%` or a function, as globs, to their rules */
    GTree *needed;   /* targets */
    const char *default_goal;
} Reader;

void make_run_free(MakeRun *run)
{
    g_ptr_array_unref(run->statements);
    g_tree_unref(run->files);
    g_tree_unref(run->targets);
    g_tree_unref(run->phony);
    g_ptr_array_unref(run->commands);
    g_free(run);
}

static const char *kept_key(GTree *map, const char *key)
{
    return g_tree_node_key(g_tree_lookup_node(map, key));
}

static bool read_file(Reader *reader, const char *path);

static void include(Reader *reader, const char *name)
{
    g_autofree char *path = path_join(reader->call->dir, name);
    read_file(reader, path);
    if (strchr(name, '*') == NULL)
        return;
    g_autofree char *folder = g_path_get_dirname(path);
    g_autoptr(GPtrArray) files = tree_list_folder(reader->view, reader->commit, folder, NULL);
    reader->variables.budget -= (gint64)(KIB * list_length(files));
    FOR_EACH(const TreeFile, file, files) {
        if (glob_match_name(path_name(path), path_name(file->path)))
            read_file(reader, file->path);
    }
}

static void index_rule(Reader *reader, MakeStatement *rule)
{
    g_auto(GStrv) targets = make_peek_words(&reader->variables, rule->names);
    if (regex_finds(REGEX("\\$[({][^)}]*?[\\s:]"), rule->names))
        list_map_add(reader->patterns, "*", rule);
    for (char **target = targets; *target != NULL; target++) {
        if (regex_finds(REGEX("^\\.[a-z]+\\.[a-z]+$"), *target))
            text_setf(target, "%%%s", strrchr(*target, '.'));
        bool is_pattern = strchr(*target, '%') != NULL;
        list_map_add(is_pattern ? reader->patterns : reader->run->targets,
                     g_strdelimit(*target, "%", '*'), rule);
        if (reader->default_goal == NULL && !is_pattern && **target != '.')
            reader->default_goal = kept_key(reader->run->targets, *target);
    }
}

static void take_statement(Reader *reader, MakeStatement *statement)
{
    g_ptr_array_add(reader->run->statements, statement);
    if (statement->kind == MAKE_VARIABLE)
        list_map_add(reader->variables.by_name, statement->names, statement);
    if (statement->kind == MAKE_RULE)
        index_rule(reader, statement);
    if (statement->kind == MAKE_OTHER || statement->kind == MAKE_INCLUDE ||
        (statement->kind != MAKE_RECIPE && regex_finds(REGEX(ALWAYS_USED), statement->text)) ||
        (statement->kind == MAKE_VARIABLE && strchr(statement->names, '$') != NULL))
        make_use(&reader->variables, statement);
    g_auto(GStrv) included = statement->kind == MAKE_INCLUDE
                                 ? make_peek_words(&reader->variables, statement->value)
                                 : NULL;
    FOR_EACH_STRING(name, included)
        include(reader, name);
}

/* False if there is no such file. */
static bool read_file(Reader *reader, const char *path)
{
    if (g_tree_nnodes(reader->run->files) >= FILE_LIMIT)
        reader->variables.budget = 0;
    if (reader->variables.budget <= 0 || !string_map_add(reader->run->files, path))
        return true;
    g_autoptr(GError) why = NULL;
    g_autoptr(Blob) text =
        symlinks_read(reader->view, reader->commit, path, SETTINGS_SIZE_LIMIT, &why);
    if (text == NULL && error_is(why, GATE_ERROR_NOT_FOUND))
        return false;
    if (text == NULL || strlen(text->bytes) != text->size) {
        reader->run->is_partial = true;
        return true;
    }
    reader->variables.budget -= (gint64)text->size;
    g_autoptr(GPtrArray) parsed = make_statements_parse(text, kept_key(reader->run->files, path));
    FOR_EACH(MakeStatement, statement, parsed)
        take_statement(reader, statement);
    return true;
}

/* Whether one of the rules has a recipe. */
static bool use_rules(Reader *reader, const GPtrArray *rules)
{
    bool has_recipe = false;
    reader->variables.budget -= (gint64)list_length(rules) + 1;
    FOR_EACH(MakeStatement, rule, rules) {
        make_use(&reader->variables, rule);
        has_recipe |= rule->recipe->len > 0;
    }
    return has_recipe;
}

static void use_patterns(Reader *reader, const char *target)
{
    FOR_EACH_NODE(node, reader->patterns) {
        reader->variables.budget -= (gint64)strlen(target ?: "") + 1;
        if (reader->variables.budget > 0 &&
            (target == NULL || glob_match_name(g_tree_node_key(node), target)))
            use_rules(reader, g_tree_node_value(node));
    }
}

static void need(Reader *reader, const char *target)
{
    if (!string_map_add(reader->needed, target))
        return;
    const GPtrArray *rules = g_tree_lookup(reader->run->targets, target);
    if (!use_rules(reader, rules) && regex_finds(REGEX("\\.(o|c|cc|cpp)$"), target))
        g_free(make_expand(&reader->variables, BUILT_IN_RECIPES, NULL));
    use_patterns(reader, target);
}

static void follow_rule(Reader *reader, MakeStatement *rule, Strings prerequisites)
{
    FOR_EACH_STRING(prerequisite, prerequisites)
        need(reader, prerequisite);
    /* What a function gives is not known, so any pattern may fit it. */
    if (regex_finds(REGEX("\\$[({]"), rule->value))
        use_patterns(reader, NULL);
    FOR_EACH(MakeStatement, line, rule->recipe) {
        make_use(&reader->variables, line);
        g_autofree char *command = make_expand(&reader->variables, line->value, rule);
        g_ptr_array_add(reader->run->commands, regex_remove(REGEX("(?m)^[ \\t@+-]++"), command));
    }
}

static void follow(Reader *reader, MakeStatement *statement)
{
    g_autofree char *value = make_expand(&reader->variables, statement->value, NULL);
    g_auto(GStrv) words = make_split_words(value);
    if (statement->kind == MAKE_RULE)
        follow_rule(reader, statement, (Strings)words);
    /* `ifdef` and `export` name variables without a dollar. */
    bool names_variables = statement->kind == MAKE_CONDITION || statement->kind == MAKE_OTHER;
    FOR_EACH_STRING(name, names_variables ? words : NULL)
        use_rules(reader, g_tree_lookup(reader->variables.by_name, name));
    if (!regex_finds(REGEX("^export$|^\\.EXPORT_ALL_VARIABLES\\b"), statement->text))
        return;
    FOR_EACH_NODE(node, reader->variables.by_name)
        use_rules(reader, g_tree_node_value(node));
}

static void need_goals(Reader *reader)
{
    FOR_EACH_STRING(goal, reader->call->goals)
        need(reader, goal);
    if (!strings_empty((Strings)reader->call->goals))
        return;
    g_autofree char *chosen = g_strstrip(make_expand(&reader->variables, "$(.DEFAULT_GOAL)", NULL));
    need(reader, !text_empty(chosen) ? chosen : reader->default_goal ?: "");
}

static void find_phony(Reader *reader)
{
    const GPtrArray *rules = g_tree_lookup(reader->run->targets, ".PHONY");
    FOR_EACH(const MakeStatement, rule, rules) {
        g_auto(GStrv) targets = make_peek_words(&reader->variables, rule->value);
        FOR_EACH_STRING(target, targets) {
            if (string_map_has(reader->needed, target))
                string_map_add(reader->run->phony, target);
        }
    }
}

static void read_call(Reader *reader)
{
    const MakeCall *call = reader->call;
    FOR_EACH_STRING(name, STRINGS("GNUmakefile", "makefile", "Makefile")) {
        g_autofree char *path = path_join(call->dir, name);
        if (read_file(reader, call->file ?: path))
            break;
    }
    need_goals(reader);
    /* make first brings its own files up to date. */
    FOR_EACH_NODE(file, reader->run->files)
        use_rules(reader, g_tree_lookup(reader->run->targets,
                                        path_below(call->dir, g_tree_node_key(file)) ?: ""));
    FOR_EACH(MakeStatement, statement, reader->variables.used) {
        if (reader->variables.budget > 0)
            follow(reader, statement);
    }
    find_phony(reader);
    reader->run->is_partial |= reader->variables.budget <= 0;
}

MakeRun *make_run_read(View *view, const ObjectId *commit, const MakeCall *call)
{
    MakeRun *run = g_new(MakeRun, 1);
    *run = (MakeRun){g_ptr_array_new_with_free_func((GDestroyNotify)make_statement_free),
                     string_map_new(NULL), list_map_new(), string_map_new(NULL), paths_new()};
    g_autoptr(GTree) variables = list_map_new();
    g_autoptr(GTree) patterns = list_map_new();
    g_autoptr(GTree) needed = string_map_new(NULL);
    g_autoptr(GPtrArray) used = g_ptr_array_new();
    read_call(&(Reader){
        view, commit, call, run, {variables, run->commands, used, BUDGET}, patterns, needed});
    return run;
}
