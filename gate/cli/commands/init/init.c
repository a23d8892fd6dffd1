#include <errno.h>
#include <fcntl.h>

#include "gate/base/file.h"
#include "gate/base/path.h"
#include "gate/base/regex.h"
#include "gate/cli/commands/init/templates.h"
#include "gate/cli/output.h"
#include "gate/cli/policy_source.h"
#include "gate/cli/session/session.h"

/* Writes the file unless it is there, and adds a line to `account` either way. */
static bool create(const char *checkout, const char *name, const char *text, GString *account,
                   GError **error)
{
    g_autofree char *path = g_build_filename(checkout, name, NULL);
    g_autofree char *folder = g_path_get_dirname(path);
    if (g_mkdir_with_parents(folder, 0777) != 0)
        return fail_errno(error, "cannot make %s", folder);
    g_auto(Fd) fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (fd < 0 && errno != EEXIST)
        return fail_errno(error, "cannot write %s", path);
    if (fd >= 0 && !fd_write_all(fd, text, strlen(text))) {
        fail_errno(error, "cannot write %s", path);
        unlink(path);
        return false;
    }
    g_string_append_printf(account, fd >= 0 ? "Wrote %s\n" : "Kept %s, which already exists\n",
                           name);
    return true;
}

static bool create_workflow(const char *checkout, const char *action, GString *account,
                            GError **error)
{
    if (path_exists(checkout, ".gitlab-ci.yml") && !path_exists(checkout, ".github")) {
        g_string_append(account,
                        "Wrote no workflow: docs/ci.md has the job to add to .gitlab-ci.yml\n");
        return true;
    }
    const char *forge = path_exists(checkout, ".forgejo") ? ".forgejo"
                        : path_exists(checkout, ".gitea") ? ".gitea"
                                                          : ".github";
    g_autofree char *name = g_build_filename(forge, "workflows/gate.yml", NULL);
    g_autofree char *text = template_workflow(action, !text_equal(forge, ".github"));
    bool is_new = !path_exists(checkout, name);
    if (!create(checkout, name, text, account, error))
        return false;
    if (is_new)
        g_string_append_printf(account, "  It uses %s; change that if you keep gate elsewhere.\n",
                               action);
    return true;
}

static bool initialise(Options *options, const char *action, GError **error)
{
    g_autoptr(Session) session = session_open_at_rest(options, error);
    if (session == NULL)
        return false;
    const char *checkout = view_checkout(session->view);
    if (checkout == NULL)
        return fail(error, GATE_ERROR_INPUT,
                    "`gate init` writes into a checkout, and this repository has none");
    g_autoptr(GString) account = g_string_new(NULL);
    g_autofree char *policy = template_policy(session->run, error);
    const char *name = path_exists(checkout, POLICY_OTHER_PATH) ? POLICY_OTHER_PATH : POLICY_PATH;
    if (policy == NULL || !create(checkout, name, policy, account, error) ||
        !create_workflow(checkout, action, account, error))
        return false;
    g_string_append_printf(
        account,
        "\nNext:\n"
        "  1. gate doctor\n"
        "  2. gate run --base HEAD~1 --policy %s   (tries it on your last commit)\n"
        "  3. Merge the files, and require the status `gate` in the branch's protection.\n",
        name);
    return output_text(account->str, error);
}

static int run(const Subcommand *self, char **argv, GError **error)
{
    g_autofree char *given = NULL;
    const GOptionEntry own[] = {
        {"action", 0, 0, G_OPTION_ARG_FILENAME, &given,
         "The Action that the workflow uses (default: " GATE_ACTION ")", "OWNER/NAME@REF"},
        G_OPTION_ENTRY_NULL,
    };
    g_auto(Options) options = {0};
    if (!options_parse(&options, self, OPTIONS_REPOSITORY, own, argv, error))
        return EXIT_NO_VERDICT;
    const char *action = given != NULL ? given : GATE_ACTION;
    if (!regex_finds(REGEX("^(\\./[\\w./-]*|\\w[\\w.:/-]*/[\\w.-]+@[\\w./-]+)\\z"), action)) {
        fail(error, GATE_ERROR_INPUT, "--action takes OWNER/NAME@REF, not `%s`", action);
        return EXIT_NO_VERDICT;
    }
    return initialise(&options, action, error) ? EXIT_PASS : EXIT_NO_VERDICT;
}

const Subcommand command_init = {
    .name = "init",
    .summary = "Write a commented policy and a workflow; overwrites nothing",
    .examples = "  gate init\n"
                "  gate init --action my-org/gate@v" GATE_VERSION "\n",
    .run = run,
};
