/* Lists a change's functions, and writes the probes and mutants that measure them. */
#include "checks/tests/checks.h"
#include "checks/tests/logic/mutants.h"
#include "checks/tests/logic/probed_command.h"
#include "checks/tests/logic/probes.h"
#include "checks/tests/logic/statement_kind.h"
#include "gate/base/path.h"
#include "gate/base/regex.h"

/* The runtimes have room for 65,536 probes. */
enum { PROBES_LIMIT = 60000, MUTANTS_LIMIT = 2000, FEW_STATEMENTS = 2 };

typedef struct {
    const char *out_folder;
    bool wants_mutants;
    unsigned mutants;
    json_t *functions;
    /* Of the file that is being written. */
    const SourceChange *file;
    ProbeWriter probes;
} Writer;

/* `built_lines` are where a compiler would complain of it. */
static json_t *describe_site(const Writer *writer, unsigned probe, unsigned line, TSNode node)
{
    return json_pack("{si si s[ii]}", "probe", probe, "line",
                     source_change_line(writer->file, line), "built_lines", node_first_line(node),
                     node_last_line(node));
}

static void add_mutants(Writer *writer, const Statement *statement, bool wants_more, json_t *list)
{
    g_autoptr(GPtrArray) mutants = mutants_choose(writer->file, statement, wants_more);
    FOR_EACH(const Mutant, mutant, mutants) {
        unsigned probe =
            probes_wrap(&writer->probes, mutant->template, ts_node_start_byte(mutant->host),
                        mutant->host, mutant->host_text, LAYER_MUTANT);
        json_t *entry = describe_site(writer, probe, mutant->line, mutant->host);
        json_put_bool(entry, "is_subtle", mutant->is_subtle);
        json_object_set_new(entry, "diffs", mutant_diffs(writer->file->after, mutant));
        json_array_append_new(list, entry);
        writer->mutants++;
    }
}

/* What such a function returns is a message. */
static bool only_describes(const Function *function)
{
    return regex_finds(REGEX("(^|\\.)(__repr__|Error|GoString|fmt|inspect|usage|_?log(_\\w+|[A-Z]"
                             "\\w*)?(?<!_in|_out|In|Out))$"),
                       function->name);
}

/* What stands between the last return and a closing refusal only prepares that error. */
static size_t find_error_tail(const LogicSource *source, const Function *function)
{
    const Statement *last = list_at(function->statements, function->statements->len - 1);
    size_t start = SIZE_MAX;
    if (last == NULL || last->parent != NULL || last->kind != STATEMENT_REFUSAL)
        return start;
    const Statement *outermost = NULL;
    FOR_EACH(const Statement, statement, function->statements) {
        outermost = statement->parent == NULL ? statement : outermost;
        if (statement != last && outermost != NULL &&
            syntax_role(source->syntax, statement->node) == ROLE_RETURN)
            start = ts_node_end_byte(outermost->node);
    }
    return start;
}

static size_t count_new(const Function *function)
{
    size_t count = 0;
    FOR_EACH(const Statement, statement, function->statements)
        count += statement->new_line > 0;
    return count;
}

/* The first statement stands for the function. Without `probed`, each probe is 0. */
static void add_sites(Writer *writer, const Function *function, bool probed, json_t *entry)
{
    json_t *lines = json_object_get(entry, "lines");
    bool wants_more = count_new(function) <= FEW_STATEMENTS;
    bool wants_mutants = probed && writer->wants_mutants && !only_describes(function);
    size_t error_tail = find_error_tail(writer->file->after, function);
    bool is_first = true;
    FOR_EACH(const Statement, statement, function->statements) {
        if (statement->place == PLACE_NOWHERE || (!is_first && statement->new_line == 0))
            continue;
        unsigned probe = probed ? probes_add(&writer->probes, statement) : 0;
        if (is_first)
            json_put_int(entry, "entry", probe);
        unsigned line = is_first && function->lacks_logic ? function->line : statement->new_line;
        if (line > 0)
            json_array_append_new(lines, describe_site(writer, probe, line, statement->node));
        if (wants_mutants && statement->new_line > 0 && writer->mutants < MUTANTS_LIMIT &&
            ts_node_start_byte(statement->node) < error_tail)
            add_mutants(writer, statement, wants_more, json_object_get(entry, "mutants"));
        is_first = false;
    }
}

static json_t *add_entry(const Writer *writer, const char *name, unsigned line, bool is_added,
                         const char *obstacle)
{
    json_t *entry = json_pack("{s[] s[] si}", "lines", "mutants", "entry", 0);
    json_put_text(entry, "name", name);
    json_put_text(entry, "path", writer->file->file->path);
    json_put_int(entry, "line", source_change_line(writer->file, line));
    json_put_bool(entry, "is_added", is_added);
    json_put_text(entry, "obstacle", obstacle);
    json_array_append_new(writer->functions, entry);
    return entry;
}

static char *find_obstacle(const Writer *writer, const Function *function)
{
    const LogicSource *source = writer->file->after;
    if (source->dialect->probe == NULL)
        return g_strdup_printf("gate has no probes for %s", source->syntax->language->name);
    if (writer->probes.number + function->statements->len + 2 * MUTANTS_LIMIT > PROBES_LIMIT)
        return g_strdup("the change has too many statements");
    return g_strdup(function->obstacle);
}

/* An old function counts for its logging too, but not for a body such as `...`. */
static bool has_logic(const LogicSource *source, const Function *function)
{
    FOR_EACH(const Statement, statement, function->statements) {
        bool counts_anyway = function->change == FUNCTION_EDITED &&
                             (function->lacks_logic || !statement_is_filler(source, statement));
        if (statement->place != PLACE_NOWHERE &&
            (statement->kind != STATEMENT_IDLE || counts_anyway))
            return true;
    }
    return false;
}

static void add_function(Writer *writer, const Function *function)
{
    g_autofree char *obstacle = find_obstacle(writer, function);
    json_t *entry = add_entry(writer, function->name, function->line,
                              function->change == FUNCTION_ADDED, obstacle);
    add_sites(writer, function, obstacle == NULL, entry);
    const char *attribute = writer->file->after->dialect->before_function;
    if (obstacle == NULL && attribute != NULL && node_exists(node_field(function->node, "name")))
        insertions_wrap(writer->probes.insertions, ts_node_start_byte(function->node),
                        ts_node_end_byte(function->node), attribute, NULL, LAYER_RUNTIME, 0);
}

/* What cannot be told apart into functions is listed as one, under the file's name. */
static void add_unread(const Writer *writer)
{
    const SourceChange *file = writer->file;
    const char *name = path_name(file->file->path);
    bool is_added = file->file->before.mode == FILE_ABSENT;
    if (file->obstacle != NULL && file->file->after.mode != FILE_ABSENT)
        add_entry(writer, name, 1, is_added, file->obstacle);
    for (size_t i = 0; file->after != NULL && i < file->after->unread->len; i++) {
        const Range lines = g_array_index(file->after->unread, Range, i);
        if (lines.end > lines.start && hunks_add_lines(file->hunks, lines.start, lines.end)) {
            add_entry(writer, name, lines.start, is_added,
                      "gate cannot parse a changed part of it");
            return;
        }
    }
}

static void add_file(Writer *writer, const SourceChange *file, json_t *files)
{
    g_autoptr(Insertions) insertions = insertions_new();
    writer->file = file;
    writer->probes = (ProbeWriter){file->after, insertions, writer->probes.number};
    add_unread(writer);
    FOR_EACH(const Function, function, file->after != NULL ? file->after->functions : NULL) {
        if (function->change != FUNCTION_SAME && has_logic(file->after, function))
            add_function(writer, function);
    }
    writer->probes.insertions = NULL;
    if (insertions->pieces->len == 0)
        return;
    file->after->dialect->add_runtime(file->after->syntax, writer->out_folder, insertions);
    json_t *entry = json_object();
    json_put_text(entry, "path", file->file->path);
    json_put_text(entry, "companion_name", insertions->companion_name);
    json_put_text(entry, "companion", insertions->companion);
    json_object_set_new(entry, "insertions", insertions_to_json(insertions, file->mark_size));
    json_array_append_new(files, entry);
}

static bool instrument(const CheckInput *input, CheckOutput *output, GError **error)
{
    g_autoptr(Invocation) invocation =
        invocation_from_json(json_object_get(input->arguments, "invocation"), error);
    if (invocation == NULL)
        return false;
    probed_command_adapt(invocation);
    json_object_set_new(output->facts, "invocation", invocation_to_json(invocation));
    ObjectId tested = {0};
    object_id_parse(&tested, json_get_text(input->arguments, "commit"));
    g_auto(GStrv) paths = json_dup_strings(input->arguments, "paths");
    g_autoptr(LogicChange) change = logic_change_read(input, &tested, (Strings)paths);
    Writer writer = {json_get_text(input->arguments, "out_folder"),
                     input->policy->strength.mutants > 0, .functions = json_array()};
    json_t *files = json_array();
    FOR_EACH(const SourceChange, file, change->files)
        add_file(&writer, file, files);
    json_object_set_new(output->facts, "functions", writer.functions);
    json_object_set_new(output->facts, "files", files);
    json_put_bool(output->facts, "changes_behavior", change->changes_behavior);
    json_put_bool(output->facts, "is_only_in_functions", change->is_only_in_functions);
    return true;
}

const Check check_test_logic = {"test-logic", instrument};
