#include <stdio.h>
#include <unistd.h>

#include "gate/cli/checkup.h"
#include "gate/cli/policy_source.h"
#include "gate/cli/session.h"
#include "gate/render/escape.h"
#include "stages/survey.h"

struct Checkup {
    unsigned gaps;
};

void checkup_report(Checkup *checkup, const char *subject, const char *state, const char *remedy)
{
    g_autoptr(GString) out = g_string_new(NULL);
    g_string_printf(out, "%-4s %-11s ", remedy == NULL ? "ok" : "gap", subject);
    g_autofree char *indent = g_strnfill(out->len, ' ');
    terminal_append_text(out, state);
    g_string_append_c(out, '\n');
    if (remedy != NULL)
        terminal_append_lines(out, remedy, indent);
    checkup->gaps += remedy != NULL;
    fputs(out->str, stdout);
    fflush(stdout);
}

/* Where the sandbox would find the program: in what the checkout has installed, or on PATH. */
static char *find_program(const Run *run, const SurveyedTool *tool)
{
    const char *checkout = view_checkout(run->view);
    FOR_EACH_STRING(folder,
                    checkout != NULL ? STRINGS(tool->dir != NULL ? tool->dir : "", "") : NULL) {
        FOR_EACH_STRING(place, STRINGS(".venv/bin", "venv/bin", "node_modules/.bin", "")) {
            g_autofree char *path = g_build_filename(checkout, folder, place, tool->program, NULL);
            bool applies = !text_empty(place) || strchr(tool->program, '/') != NULL;
            if (applies && access(path, X_OK) == 0)
                return g_steal_pointer(&path);
        }
    }
    return g_find_program_in_path(tool->program);
}

static void check_tool(Checkup *checkup, const Run *run, const char *subject,
                       const SurveyedTool *tool)
{
    g_autofree char *path = find_program(run, tool);
    const char *absence =
        run->policy->setup.run != NULL ? "not here, so `setup` must install it" : "not installed";
    g_autofree char *state = g_strdup_printf("`%s`: %s is %s", tool->command, tool->program,
                                             path != NULL ? path : absence);
    g_autofree char *remedy = g_strdup_printf(
        "Install %s and put it on PATH, or have `setup` in " POLICY_PATH " install it.",
        tool->program);
    checkup_report(checkup, subject, state,
                   path != NULL || run->policy->setup.run != NULL ? NULL : remedy);
}

static void check_tools(Checkup *checkup, Run *run, const char *subject,
                        GPtrArray *(*survey)(Run *run, GError **error), const char *remedy_for_none)
{
    g_autoptr(GError) why = NULL;
    g_autoptr(GPtrArray) tools = survey(run, &why);
    if (tools == NULL)
        checkup_report(checkup, subject, "could not be detected", why->message);
    else if (tools->len == 0)
        checkup_report(checkup, subject, "none", remedy_for_none);
    FOR_EACH(const SurveyedTool, tool, tools)
        check_tool(checkup, run, subject, tool);
}

static void check_project(Checkup *checkup, Run *run)
{
    const char *source = run->policy->source->path;
    checkup_report(checkup, "policy",
                   text_equal(source, POLICY_DEFAULTS) ? "none, so the defaults apply" : source,
                   NULL);
    checkup_sandbox(checkup, run);
    check_tools(checkup, run, "lint", survey_linters, NULL);
    check_tools(checkup, run, "tests", survey_test_suites,
                run->policy->test != NULL ? NULL
                                          : "Add `test: COMMAND` to " POLICY_PATH
                                            ", or `test: []` if there are none.");
    checkup_advisories(checkup, run);
}

static int run(const Subcommand *self, char **argv, GError **error)
{
    g_auto(Options) options = {0};
    if (!options_parse(&options, self,
                       OPTIONS_REPOSITORY | OPTIONS_POLICY | OPTIONS_ADVISORIES | OPTIONS_FORGE,
                       NULL, argv, error))
        return EXIT_NO_VERDICT;
    /* Straight after `gate init`, the policy is not committed yet. */
    if (options.policy == NULL && options.policy_path == NULL && options.head == NULL)
        options.policy = policy_source_find_working_copy(options.repo);

    Checkup checkup = {0};
    g_autoptr(GError) why = NULL;
    g_autoptr(Session) session = session_open_at_rest(&options, &why);
    if (session != NULL)
        check_project(&checkup, session->run);
    else
        checkup_report(&checkup, "project", "its sandbox, tools and advisories were not checked",
                       why->message);
    checkup_forge(&checkup, &options);
    return checkup.gaps == 0 ? EXIT_PASS : EXIT_BLOCK;
}

const Subcommand command_doctor = {
    .name = "doctor",
    .summary = "Check the sandbox, tools, advisories and forge access",
    .examples = "  gate doctor\n"
                "  gate doctor --forge gitea --api-url https://git.example.com/api/v1 --project "
                "team/shop\n",
    .run = run,
};
