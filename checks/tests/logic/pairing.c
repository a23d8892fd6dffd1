#include "checks/tests/logic/pairing.h"

/* One as short as `return None` has not moved just because another function lost one like it. */
enum { DISTINCT_SIZE = 72 };

static void *take(GTree *map, const char *key)
{
    GPtrArray *items = g_tree_lookup(map, key);
    return list_length(items) > 0 ? g_ptr_array_steal_index_fast(items, 0) : NULL;
}

static const GPtrArray *functions_of(const LogicSource *source)
{
    return source != NULL ? source->functions : NULL;
}

typedef struct {
    GTree *gone;    /* the functions that their file has lost, by their form */
    GTree *removed; /* the statements that their function has lost, by their text */
    Differences found;
} Pairing;

static unsigned first_changed_line(const SourceChange *file, const Statement *statement)
{
    for (size_t i = 0; i < statement->lines->len; i++) {
        unsigned line = g_array_index(statement->lines, unsigned, i);
        if (hunks_add_lines(file->hunks, line, line))
            return line;
    }
    return 0;
}

static gboolean pass_on(void *text, void *statements, void *removed)
{
    FOR_EACH(Statement, statement, statements)
        list_map_add(removed, text, statement);
    return false;
}

/* Of equal statements, those on unchanged lines are the old ones. `old` may be NULL. */
static void pair_statements(Pairing *pairing, const SourceChange *file, const Function *old,
                            const Function *function)
{
    g_autoptr(GTree) known = list_map_new();
    FOR_EACH(Statement, statement, old != NULL ? old->statements : NULL)
        list_map_add(known, statement->text->str, statement);
    FOR_EACH(Statement, statement, function->statements) {
        statement->new_line = first_changed_line(file, statement);
        if (statement->new_line == 0 && take(known, statement->text->str) == NULL)
            statement->new_line = node_first_line(statement->node);
    }
    FOR_EACH(Statement, statement, function->statements) {
        if (first_changed_line(file, statement) > 0 && take(known, statement->text->str))
            statement->new_line = 0;
    }
    g_tree_foreach(known, pass_on, pairing->removed);
}

static bool is_all_idle(const Function *function)
{
    FOR_EACH(const Statement, statement, function->statements) {
        if (statement->kind != STATEMENT_IDLE)
            return false;
    }
    return true;
}

static void pair_edited(Pairing *pairing, const SourceChange *file, Function *old,
                        Function *function)
{
    old->is_paired = function->is_paired = true;
    function->change = FUNCTION_EDITED;
    if (text_equal(old->logic_form, function->logic_form) ||
        (is_all_idle(old) && is_all_idle(function)))
        return;
    function->lacks_logic = true;
    pair_statements(pairing, file, old, function);
}

/* Namesakes, such as callbacks, pair with an equal one first. */
static void pair_by_name(Pairing *pairing, const SourceChange *file)
{
    g_autoptr(GTree) equal = list_map_new();
    g_autoptr(GTree) named = list_map_new();
    FOR_EACH(Function, old, functions_of(file->before)) {
        g_autofree char *key = g_strconcat(old->form, old->name, NULL);
        list_map_add(equal, key, old);
    }
    FOR_EACH(Function, function, functions_of(file->after)) {
        g_autofree char *key = g_strconcat(function->form, function->name, NULL);
        Function *old = take(equal, key);
        if (old != NULL)
            old->is_paired = function->is_paired = true;
    }
    FOR_EACH(Function, old, functions_of(file->before)) {
        if (!old->is_paired)
            list_map_add(named, old->name, old);
    }
    FOR_EACH(Function, function, functions_of(file->after)) {
        Function *old = function->is_paired ? NULL : take(named, function->name);
        if (old != NULL)
            pair_edited(pairing, file, old, function);
    }
    FOR_EACH(Function, old, functions_of(file->before)) {
        if (!old->is_paired)
            list_map_add(pairing->gone, old->form, old);
    }
}

static void pair_by_form(Pairing *pairing, const SourceChange *file)
{
    FOR_EACH(Function, function, functions_of(file->after)) {
        Function *old = function->is_paired ? NULL : take(pairing->gone, function->form);
        if (old != NULL) {
            old->is_paired = function->is_paired = pairing->found.moves = true;
        } else if (!function->is_paired) {
            function->change = FUNCTION_ADDED;
            pair_statements(pairing, file, NULL, function);
        }
    }
}

static void collect_deleted(Pairing *pairing, const SourceChange *file)
{
    FOR_EACH(const Function, old, functions_of(file->before)) {
        pairing->found.outside_functions |= !old->is_paired;
        FOR_EACH(Statement, statement, old->is_paired ? NULL : old->statements)
            list_map_add(pairing->removed, statement->text->str, statement);
    }
}

static bool was_removed(const Pairing *pairing, const Statement *statement)
{
    return statement != NULL && statement->new_line > 0 &&
           list_length(g_tree_lookup(pairing->removed, statement->text->str)) > 0;
}

static void drop_moved_statements(Pairing *pairing, Function *function)
{
    bool follows_moved = false;
    for (size_t i = 0; i < function->statements->len; i++) {
        Statement *statement = function->statements->pdata[i];
        follows_moved = was_removed(pairing, statement) &&
                        (follows_moved || statement->text->len >= DISTINCT_SIZE ||
                         was_removed(pairing, list_at(function->statements, i + 1)));
        if (follows_moved)
            take(pairing->removed, statement->text->str);
        if (follows_moved || statement->kind == STATEMENT_IDLE || statement->place == PLACE_NOWHERE)
            statement->new_line = 0;
        function->lacks_logic &= statement->new_line == 0;
    }
}

/* A function's name outside it only declares or exports it. */
static char *join_outside(const LogicSource *source, GTree *names)
{
    GString *text = g_string_new(NULL);
    FOR_EACH(const char, word, source != NULL ? source->outside : NULL) {
        if (!string_map_has(names, word))
            g_string_append_printf(text, "%s\n", word);
    }
    return g_string_free(text, false);
}

static void collect_names(const LogicSource *source, GTree *names)
{
    FOR_EACH(const Function, function, functions_of(source)) {
        g_auto(GStrv) parts = g_strsplit(function->name, ".", -1);
        FOR_EACH_STRING(part, parts)
            string_map_add(names, part);
    }
}

static bool differs_outside(const SourceChange *file)
{
    g_autoptr(GTree) names = string_map_new(NULL);
    FOR_EACH_STRING(word, STRINGS("module", "exports", "__all__", "=", "."))
        string_map_add(names, word);
    collect_names(file->before, names);
    collect_names(file->after, names);
    g_autofree char *before = join_outside(file->before, names);
    g_autofree char *after = join_outside(file->after, names);
    return file->obstacle != NULL || (file->before == NULL && file->after == NULL) ||
           !text_equal(before, after);
}

Differences pairing_compare(const GPtrArray *files)
{
    g_autoptr(GTree) gone = list_map_new();
    g_autoptr(GTree) removed = list_map_new();
    Pairing pairing = {gone, removed};
    FOR_EACH(const SourceChange, file, files)
        pair_by_name(&pairing, file);
    FOR_EACH(const SourceChange, file, files)
        pair_by_form(&pairing, file);
    FOR_EACH(const SourceChange, file, files)
        collect_deleted(&pairing, file);
    FOR_EACH(const SourceChange, file, files) {
        pairing.found.outside_functions |= differs_outside(file);
        FOR_EACH(Function, function, functions_of(file->after)) {
            pairing.found.in_functions |= function->change != FUNCTION_SAME;
            drop_moved_statements(&pairing, function);
        }
    }
    return pairing.found;
}
