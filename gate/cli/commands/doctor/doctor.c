#include <stdio.h>
#include <unistd.h>

#include "checks/project/managers/manager.h"
#include "gate/cli/commands/doctor/doctor.h"
#include "gate/cli/policy_source.h"
#include "gate/cli/session/session.h"
#include "gate/render/escape.h"
#include "stages/lint/detect.h"
#include "stages/tests/detect.h"

struct Doctor {
    unsigned gaps;
};

void doctor_report(Doctor *doctor, const char *subject, const char *state, const char *remedy)
{
    g_autoptr(GString) out = g_string_new(NULL);
    g_string_printf(out, "%-4s %-11s ", remedy == NULL ? "ok" : "gap", subject);
    g_autofree char *indent = g_strnfill(out->len, ' ');
    terminal_append_text(out, state);
    g_string_append_c(out, '\n');
    if (remedy != NULL)
        terminal_append_lines(out, remedy, indent);
    doctor->gaps += remedy != NULL;
    fputs(out->str, stdout);
    fflush(stdout);
}

/* Where the sandbox would find the program: in what the checkout has installed, or on PATH. */
static char *find_program(const Run *run, const DetectedTool *tool)
{
    const char *checkout = view_checkout(run->view);
    FOR_EACH_STRING(folder,
                    checkout != NULL ? STRINGS(tool->dir != NULL ? tool->dir : "", "") : NULL) {
        FOR_EACH_STRING(place, strchr(tool->program, '/') != NULL ? STRINGS("")
                                                                  : managers_program_folders()) {
            g_autofree char *path = g_build_filename(checkout, folder, place, tool->program, NULL);
            if (access(path, X_OK) == 0)
                return g_steal_pointer(&path);
        }
    }
    return g_find_program_in_path(tool->program);
}

static void check_tool(Doctor *doctor, const Run *run, const char *subject,
                       const DetectedTool *tool)
{
    g_autofree char *path = find_program(run, tool);
    const char *absence =
        run->policy->setup.run != NULL ? "not here, so `setup` must install it" : "not installed";
    g_autofree char *state = g_strdup_printf("`%s`: %s is %s", tool->command, tool->program,
                                             path != NULL ? path : absence);
    g_autofree char *remedy = g_strdup_printf(
        "Install %s and put it on PATH, or have `setup` in " POLICY_PATH " install it.",
        tool->program);
    doctor_report(doctor, subject, state,
                  path != NULL || run->policy->setup.run != NULL ? NULL : remedy);
}

static void check_tools(Doctor *doctor, Run *run, const char *subject,
                        GPtrArray *(*detect)(Run *run, GError **error), const char *remedy_for_none)
{
    g_autoptr(GError) why = NULL;
    g_autoptr(GPtrArray) tools = detect(run, &why);
    if (tools == NULL)
        doctor_report(doctor, subject, "could not be detected", why->message);
    else if (tools->len == 0)
        doctor_report(doctor, subject, "none", remedy_for_none);
    FOR_EACH(const DetectedTool, tool, tools)
        check_tool(doctor, run, subject, tool);
}

static void check_project(Doctor *doctor, Run *run)
{
    const char *source = run->policy->source->path;
    doctor_report(doctor, "policy",
                  text_equal(source, POLICY_DEFAULTS) ? "none, so the defaults apply" : source,
                  NULL);
    doctor_check_sandbox(doctor, run);
    check_tools(doctor, run, "lint", lint_detect_tools, NULL);
    check_tools(doctor, run, "tests", tests_detect_tools,
                run->policy->test != NULL ? NULL
                                          : "Add `test: COMMAND` to " POLICY_PATH
                                            ", or `test: []` if there are none.");
    doctor_check_advisories(doctor, run);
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

    Doctor doctor = {0};
    g_autoptr(GError) why = NULL;
    g_autoptr(Session) session = session_open_at_rest(&options, &why);
    if (session != NULL)
        check_project(&doctor, session->run);
    else
        doctor_report(&doctor, "project", "its sandbox, tools and advisories were not checked",
                      why->message);
    doctor_check_forge(&doctor, &options);
    return doctor.gaps == 0 ? EXIT_PASS : EXIT_BLOCK;
}

const Subcommand command_doctor = {
    .name = "doctor",
    .summary = "Check the sandbox, tools, advisories and forge access",
    .examples = "  gate doctor\n"
                "  gate doctor --forge gitea --api-url https://git.example.com/api/v1 --project "
                "team/shop\n",
    .run = run,
};
