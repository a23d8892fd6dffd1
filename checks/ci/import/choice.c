#include "checks/ci/import/choice.h"

#include "checks/ci/commands/arguments.h"
#include "checks/ci/import/variables.h"
#include "gate/base/regex.h"

#define SPECIAL                                                                                    \
    "(?i)(?<![a-z])(?<!not )(browsers?|e2e|playwright|cypress|selenium|bench\\w*|fuzz\\w*|miri|"   \
    "valgrind|docker|wasm\\w*|nightly|saniti[sz]\\w*|[atm]san|cross(?!-env)|android|bun|deno|"     \
    "downstream|ecosystem|integrations?|mutation|stress|codeql|codspeed)(?![a-z])"

bool ci_is_ordinary_test(const CiCommand *command)
{
    if (command->kind != CI_TEST)
        return false;
    g_autofree char *arguments = g_strjoinv(" ", command->invocation->arguments);
    g_autofree char *chosen =
        regex_remove(REGEX("--(ignore|exclude|deselect)\\S*+( [^-]\\S*+)?"), arguments);
    return !pattern_finds(SPECIAL, chosen) &&
           !(command->is_script && pattern_finds(SPECIAL, command->text)) &&
           !regex_finds(REGEX(" (\\+\\w|-Z|--target\\b|--(include-)?ignored)"), command->text);
}

const CiCommand *ci_entry_first_test(const CiEntry *entry)
{
    FOR_EACH(const CiCommand, command, entry->commands) {
        if (ci_is_ordinary_test(command))
            return command;
    }
    return NULL;
}

const CiCommand *ci_entry_first_suite(const CiEntry *entry, const GateCommands *detected)
{
    const CiCommand *found = ci_entry_first_test(entry);
    FOR_EACH(const CiCommand, command, entry->commands) {
        if (found == NULL && command->kind == CI_OTHER &&
            gate_commands_suite_of(detected, gate_commands_find(detected, command)) != NULL)
            found = command;
    }
    return found;
}

/* All of an entry that a policy would have to say, and which toolchains it has. */
static char *signature_of(const CiEntry *entry)
{
    GString *out = g_string_new(NULL);
    FOR_EACH(const CiCommand, command, entry->commands) {
        if (command->kind == CI_TOOLCHAIN && command->step->uses != NULL)
            g_string_append_printf(out, "%s\n", command->step->uses);
        if (!ci_is_ordinary_test(command))
            continue;
        g_auto(GStrv) arguments = ci_arguments(command);
        g_autofree char *words = g_strjoinv(" ", arguments);
        g_autoptr(json_t) variables = ci_variables_of(command);
        g_autofree char *settings = json_format(variables);
        g_string_append_printf(out, "%s %s %s %s", command->dir, command->tool, words, settings);
    }
    g_autofree char *services = json_format(entry->job->services);
    return g_string_free(g_string_append(out, services), false);
}

static bool is_ordinary(const CiEntry *entry)
{
    return entry->commands->len > 0 && !entry->is_preview &&
           !pattern_finds(SPECIAL, entry->job->name) &&
           !pattern_finds(SPECIAL, path_name(entry->job->file));
}

/* The largest group of a job's entries that differ only in versions. The caller frees the array. */
static GPtrArray *find_variants(const CiSurvey *survey, const CiJob *job)
{
    g_autoptr(GTree) groups = list_map_new();
    GPtrArray *best = NULL;
    size_t best_score = 0;
    FOR_EACH(CiEntry, entry, survey->entries) {
        if (!ci_jobs_are_one(entry->job, job) || !is_ordinary(entry))
            continue;
        g_autofree char *signature = signature_of(entry);
        GPtrArray *group = list_map_at(groups, signature);
        g_ptr_array_add(group, entry);
        /* SQLite needs no server, so the policy works on a developer's machine too. */
        size_t score =
            group->len + CI_JOB_LIMIT * (2 * (ci_entry_first_test(entry) != NULL) +
                                         pattern_finds("(?i)sqlite", entry->job->entry ?: ""));
        best = score > best_score ? group : best;
        best_score = MAX(score, best_score);
    }
    return g_ptr_array_ref(best);
}

static int score_of(const GPtrArray *variants, const GateCommands *detected)
{
    const CiEntry *entry = variants->pdata[0];
    const CiCommand *test = ci_entry_first_test(entry);
    const CiCommand *twin = test != NULL ? gate_commands_find(detected, test) : NULL;
    bool is_named = regex_finds(REGEX("(?i)test|spec|unit"), entry->job->name);
    return 32 * (test != NULL) + 16 * (twin != NULL) + 4 * (variants->len > 1) + 2 * is_named +
           8 * (test != NULL && ci_entry_count(entry, CI_OTHER, test) == 0) +
           (test == NULL ? 8 * (ci_entry_first_suite(entry, detected) != NULL)
                         : twin != NULL && ci_commands_agree(twin, test));
}

static bool has_job(const GPtrArray *entries, const CiJob *job)
{
    FOR_EACH(const CiEntry, entry, entries) {
        if (ci_jobs_are_one(entry->job, job))
            return true;
    }
    return false;
}

CiChoice ci_choose(const CiSurvey *survey, const GateCommands *detected)
{
    CiChoice choice = {NULL, g_ptr_array_new(), g_ptr_array_new()};
    int best = 0;
    FOR_EACH(const CiEntry, entry, survey->entries) {
        if (!is_ordinary(entry) || has_job(choice.models, entry->job))
            continue;
        g_autoptr(GPtrArray) variants = find_variants(survey, entry->job);
        int score = score_of(variants, detected);
        g_ptr_array_insert(choice.models, score > best ? 0 : -1, variants->pdata[0]);
        if (score <= best)
            continue;
        best = score;
        choice.main = variants->pdata[0];
        g_ptr_array_unref(choice.variants);
        choice.variants = g_steal_pointer(&variants);
    }
    return choice;
}

void ci_choice_clear(CiChoice *choice)
{
    g_clear_pointer(&choice->variants, g_ptr_array_unref);
    g_clear_pointer(&choice->models, g_ptr_array_unref);
}
