#include "checks/tests/logic/logic_plan.h"

#include "checks/tests/logic/insertions.h"
#include "gate/base/embed.h"
#include "gate/base/formats/json_decode.h"

EMBED(javascript_preload, "checks/tests/logic/runtimes/" PRELOAD_NAME);

const char *logic_preload(void)
{
    return javascript_preload;
}

static bool read_span(const json_t *span, Site *site)
{
    site->first_built_line = (int)json_integer_value(json_array_get(span, 0));
    site->last_built_line = (int)json_integer_value(json_array_get(span, 1));
    return true;
}

static bool decode_line(json_t *json, void *item, GError **error)
{
    Site *site = item;
    json_t *span;
    return json_decode(json, error, JSON_INT("probe", &site->probe), JSON_INT("line", &site->line),
                       JSON_LIST("built_lines", &span)) &&
           read_span(span, site);
}

static bool decode_mutant(json_t *json, void *item, GError **error)
{
    Site *site = item;
    json_t *span;
    return json_decode(json, error, JSON_INT("probe", &site->probe), JSON_INT("line", &site->line),
                       JSON_LIST("built_lines", &span), JSON_BOOL("is_subtle", &site->is_subtle),
                       JSON_MAP("diffs", &site->diffs)) &&
           read_span(span, site);
}

static bool decode_function(json_t *json, void *item, GError **error)
{
    ChangedFunction *function = item;
    json_t *lines, *mutants;
    function->lines = g_ptr_array_new_with_free_func(g_free);
    function->mutants = g_ptr_array_new_with_free_func(g_free);
    return json_decode(json, error, JSON_TEXT("name", &function->name),
                       JSON_TEXT("path", &function->path), JSON_INT("line", &function->line),
                       JSON_BOOL("is_added", &function->is_added),
                       JSON_OPTIONAL_TEXT("obstacle", &function->obstacle),
                       JSON_INT("entry", &function->entry), JSON_LIST("lines", &lines),
                       JSON_LIST("mutants", &mutants)) &&
           json_decode_list(lines, decode_line, sizeof(Site), function->lines, error) &&
           json_decode_list(mutants, decode_mutant, sizeof(Site), function->mutants, error);
}

static bool decode_file(json_t *json, void *item, GError **error)
{
    ProbedFile *file = item;
    return json_decode(json, error, JSON_TEXT("path", &file->path),
                       JSON_LIST("insertions", &file->insertions),
                       JSON_OPTIONAL_TEXT("companion_name", &file->companion_name),
                       JSON_OPTIONAL_TEXT("companion", &file->companion));
}

bool probed_files_decode(json_t *list, GPtrArray *files, GError **error)
{
    return json_decode_list(list, decode_file, sizeof(ProbedFile), files, error);
}

bool logic_plan_add_recording(LogicPlan *plan, json_t *recording, GError **error)
{
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    if (!probed_files_decode(recording, files, error))
        return false;
    FOR_EACH(const ProbedFile, file, files) {
        ProbedFile *probed = NULL;
        FOR_EACH(ProbedFile, other, plan->files)
            probed = text_equal(other->path, file->path) ? other : probed;
        if (probed == NULL) {
            probed = g_memdup2(&(ProbedFile){file->path}, sizeof *probed);
            g_ptr_array_add(plan->files, probed);
        }
        probed->insertions = insertions_join(file->insertions, probed->insertions);
        json_array_append_new(json_object_get(plan->facts, "files"), probed->insertions);
    }
    plan->records = files->len > 0;
    return true;
}

static void function_free(void *data)
{
    ChangedFunction *function = data;
    g_ptr_array_unref(function->lines);
    g_ptr_array_unref(function->mutants);
    g_free(function);
}

void logic_plan_free(LogicPlan *plan)
{
    g_ptr_array_unref(plan->functions);
    g_ptr_array_unref(plan->files);
    g_clear_pointer(&plan->invocation, invocation_free);
    json_decref(plan->facts);
    g_free(plan);
}

LogicPlan *logic_plan_decode(json_t *facts, GError **error)
{
    g_autoptr(LogicPlan) plan = g_new(LogicPlan, 1);
    *plan = (LogicPlan){g_ptr_array_new_with_free_func(function_free),
                        g_ptr_array_new_with_free_func(g_free), .facts = json_incref(facts)};
    json_t *functions, *files, *invocation;
    bool is_whole = json_decode(facts, error, JSON_LIST("functions", &functions),
                                JSON_LIST("files", &files), JSON_MAP("invocation", &invocation),
                                JSON_BOOL("changes_behavior", &plan->changes_behavior),
                                JSON_BOOL("is_only_in_functions", &plan->is_only_in_functions)) &&
                    json_decode_list(functions, decode_function, sizeof(ChangedFunction),
                                     plan->functions, error) &&
                    (plan->invocation = invocation_from_json(invocation, error)) != NULL &&
                    probed_files_decode(files, plan->files, error);
    return is_whole ? g_steal_pointer(&plan) : NULL;
}
