#include <errno.h>
#include <fcntl.h>

#include "checks/ci/checks.h"
#include "gate/base/file.h"
#include "gate/base/path.h"
#include "gate/base/regex.h"
#include "gate/cli/commands/init/texts.h"
#include "gate/cli/output.h"
#include "gate/cli/policy_source.h"
#include "gate/cli/session/session.h"
#include "stages/engine/worker.h"

#define GITLAB_JOB ".gitlab/gate.yml"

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

static const char *find_forge_folder(const char *checkout)
{
    if (path_exists(checkout, ".gitlab-ci.yml") && !path_exists(checkout, ".github/workflows"))
        return NULL;
    return path_exists(checkout, ".forgejo") ? ".forgejo"
           : path_exists(checkout, ".gitea") ? ".gitea"
                                             : ".github";
}

static bool create_gitlab_job(const char *checkout, const json_t *facts, const char *action,
                              GString *account, GError **error)
{
    g_autofree char *text = init_gitlab_text(facts, action);
    if (!create(checkout, GITLAB_JOB, text, account, error))
        return false;
    g_string_append(account, "  Add `include: " GITLAB_JOB
                             "` to .gitlab-ci.yml, and check the URL in GATE_ARCHIVE.\n");
    return true;
}

static bool create_workflows(const char *checkout, const char *folder, const json_t *facts,
                             const char *action, GString *account, GError **error)
{
    bool for_gitea = !text_equal(folder, ".github");
    g_autofree char *name = g_build_filename(folder, "workflows/gate.yml", NULL);
    g_autofree char *text = init_workflow_text(facts, action, for_gitea);
    g_autofree char *post = init_post_workflow_text(action);
    bool is_new = !path_exists(checkout, name);
    if (!create(checkout, name, text, account, error))
        return false;
    /* A workflow that was kept may not upload what the second one needs. */
    if (!is_new)
        return true;
    g_string_append_printf(account, "  It uses %s; change that if you keep gate elsewhere.\n",
                           action);
    if (!for_gitea)
        return create(checkout, ".github/workflows/gate-post.yml", post, account, error);
    g_string_append(account, "  Gitea gives a fork's job no token that can post, so there the "
                             "verdict is the job's result.\n");
    return true;
}

static json_t *read_ci(Run *run, const char *folder, bool has_policy, GError **error)
{
    const char *forge = folder == NULL                  ? "gitlab"
                        : text_equal(folder, ".github") ? "github"
                                                        : "gitea";
    g_autoptr(json_t) arguments = json_pack("{ss sb}", "forge", forge, "has_policy", has_policy);
    return worker_run(run, &check_ci_import, arguments, NULL, error);
}

static bool initialise(Options *options, const char *action, GError **error)
{
    options->policy = policy_source_find_working_copy(options->repo);
    g_autoptr(Session) session = session_open_at_rest(options, error);
    if (session == NULL)
        return false;
    const char *checkout = view_checkout(session->view);
    if (checkout == NULL)
        return fail(error, GATE_ERROR_INPUT,
                    "`gate init` writes into a checkout, and this repository has none");
    const char *name = path_exists(checkout, POLICY_OTHER_PATH) ? POLICY_OTHER_PATH : POLICY_PATH;
    const char *folder = find_forge_folder(checkout);
    bool has_policy = path_exists(checkout, name);
    g_autoptr(json_t) facts = read_ci(session->run, folder, has_policy, error);
    if (facts == NULL)
        return false;
    g_autofree char *policy = init_policy_text(facts);
    g_autofree char *steps = init_account_text(facts, !has_policy);
    g_autoptr(GString) account = g_string_append_c(g_string_new(steps), '\n');
    if (!create(checkout, name, policy, account, error) ||
        !(folder != NULL ? create_workflows(checkout, folder, facts, action, account, error)
                         : create_gitlab_job(checkout, facts, action, account, error)))
        return false;
    g_string_append_printf(
        account,
        "\nNext:\n"
        "  1. gate doctor --run\n"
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
    .summary = "Write a policy and a workflow from your CI; overwrites nothing",
    .examples = "  gate init\n"
                "  gate init --action my-org/gate@v" GATE_VERSION "\n",
    .run = run,
};
