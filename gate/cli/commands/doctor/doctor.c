#include <stdio.h>

#include "checks/project/command_line.h"
#include "gate/cli/commands/doctor/doctor.h"
#include "gate/cli/policy_source.h"
#include "gate/cli/session/session.h"
#include "gate/render/escape.h"
#include "stages/engine/stage.h"
#include "stages/exec/installed.h"
#include "stages/exec/installs.h"
#include "stages/lint/detect.h"
#include "stages/tests/detect.h"

struct Doctor {
    gboolean runs_commands;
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

static void check_tool(Doctor *doctor, Run *run, const char *subject, const DetectedTool *tool)
{
    g_autofree char *path =
        installed_find_program(view_checkout(run->view), tool->dir, tool->program);
    g_autofree char *state =
        g_strdup_printf("`%s`: %s is %s", tool->command, tool->program, path ?: "not installed");
    bool has_setup = run->policy->setup.run != NULL || stage_setup.has_work(run);
    g_autofree char *remedy = g_strdup_printf(
        has_setup ? "Run `gate doctor --run` to see whether `setup` installs %s.%s"
                  : "Install %s and put it on PATH, or have `setup` in " POLICY_PATH
                    " install it.%s",
        tool->program, tool->optional ? " Without it, a run names it as not run." : "");
    doctor_report(doctor, subject, state, path != NULL ? NULL : remedy);
}

/* The managers of npm's and Python's packages are fetched by the first of their kind. */
static void check_installs(Doctor *doctor, Run *run)
{
    const GPtrArray *installs = installs_pending(run, NULL);
    FOR_EACH(const PlannedInstall, install, installs) {
        const PackageSource *source = install->manager->source;
        g_autofree char *own = command_line_program(install->of[SIDE_HEAD].command);
        const char *program = source == &source_pypi  ? "python3"
                              : source == &source_npm ? "node"
                                                      : own;
        g_autofree char *path =
            installed_find_program(view_checkout(run->view), install->dir, program);
        g_autofree char *title = install_title(install);
        g_autofree char *state =
            g_strdup_printf("will run %s: %s is %s", title, program, path ?: "not installed");
        g_autofree char *remedy = g_strdup_printf("Install %s and put it on PATH.", program);
        doctor_report(doctor, "setup", state, path != NULL ? NULL : remedy);
    }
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
    FOR_EACH(const DetectedTool, tool, (doctor->runs_commands ? NULL : tools))
        check_tool(doctor, run, subject, tool);
}

static void check_project(Doctor *doctor, Run *run)
{
    const char *source = run->policy->source->path;
    doctor_report(doctor, "policy",
                  text_equal(source, POLICY_DEFAULTS) ? "none, so the defaults apply" : source,
                  NULL);
    doctor_check_sandbox(doctor, run);
    run->options.sets_up_everything = true;
    if (doctor->runs_commands)
        doctor_try_project(doctor, run);
    else
        check_installs(doctor, run);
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
    Doctor doctor = {0};
    const GOptionEntry own[] = {
        {"run", 0, 0, G_OPTION_ARG_NONE, &doctor.runs_commands,
         "Also run setup, the linters and the tests once, on the current commit"},
        G_OPTION_ENTRY_NULL,
    };
    if (!options_parse(&options, self,
                       OPTIONS_REPOSITORY | OPTIONS_POLICY | OPTIONS_ADVISORIES | OPTIONS_FORGE,
                       own, argv, error))
        return EXIT_NO_VERDICT;
    /* Straight after `gate init`, the policy is not committed yet. */
    if (options.policy == NULL && options.policy_path == NULL && options.head == NULL)
        options.policy = policy_source_find_working_copy(options.repo);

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
                "  gate doctor --run\n"
                "  gate doctor --forge gitea --api-url https://git.example.com/api/v1 --project "
                "team/shop\n",
    .run = run,
};
