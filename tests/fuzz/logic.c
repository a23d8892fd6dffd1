/* The first line of the input is the file's path. Its first half is the version before. */
#include "checks/tests/logic/mutants.h"
#include "checks/tests/logic/pairing.h"
#include "tests/fuzz/fuzz.h"

static LogicSource *read_part(const Language *language, const char *path, const char *bytes,
                              size_t size)
{
    return logic_source_read(language, blob_new_take(path, g_strndup(bytes, size), size), NULL);
}

static void mutate(const SourceChange *file, const Function *function)
{
    FOR_EACH(const Statement, statement, function->statements) {
        g_autoptr(GPtrArray) mutants = mutants_choose(file, statement, true);
        FOR_EACH(const Mutant, mutant, mutants) {
            g_autoptr(json_t) diffs = mutant_diffs(file->after, mutant);
            g_assert(ts_node_start_byte(mutant->host) <= ts_node_start_byte(mutant->node));
        }
    }
}

void fuzz_one(const Blob *input)
{
    Line first = {0};
    if (!text_next_line(input, &first) || first.next > input->size)
        return;
    g_autofree char *path = g_strndup(first.start, first.length);
    const Language *language = language_of_path(path);
    if (language == NULL)
        return;
    size_t size = input->size - first.next;
    g_autoptr(LogicSource) before = read_part(language, path, input->bytes + first.next, size / 2);
    g_autoptr(LogicSource) after = read_part(language, path, input->bytes + first.next, size);
    g_autoptr(Hunks) hunks =
        before && after ? hunks_between(before->text, after->text, NULL) : NULL;
    if (hunks == NULL)
        return;
    SourceChange file = {.before = before, .after = after, .hunks = hunks};
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    g_ptr_array_add(files, &file);
    pairing_compare(files);
    g_hash_table_unref(source_change_idle_lines(&file));
    FOR_EACH(const Function, function, after->functions) {
        if (after->dialect->probe != NULL && function->obstacle == NULL)
            mutate(&file, function);
    }
}
