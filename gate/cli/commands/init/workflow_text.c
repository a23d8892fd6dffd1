#include "gate/cli/commands/init/texts.h"

#include "gate/base/formats/json_loop.h"
#include "gate/base/regex.h"
#include "gate/policy/writer.h"

#define CHECKOUT "actions/checkout@d23441a48e516b6c34aea4fa41551a30e30af803 # v6.1.0"
/* Gitea's runners lack the Node.js that later versions need. */
#define GITEA_CHECKOUT "actions/checkout@11d5960a326750d5838078e36cf38b85af677262 # v4.4.0"
#define UPLOAD "actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0"
#define DOWNLOAD "actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1"

/* Whether an event can change the verdict or the comment. Of edits, only a new target branch and an
 * approval's new text can; Gitea calls the old target `ref`. */
// clang-format off
#define MATTERS(indent) \
    "github.event.pull_request.state != 'closed' &&\n" \
    indent "(github.event.review.state != 'commented' || contains(github.event.review.body, 'gate:')) &&\n" \
    indent "(github.event.action != 'edited' || github.event.review ||\n" \
    indent "github.event.changes.base || github.event.changes.ref)"

static const char concurrency[] =
    "# A push cancels the run under way, and a review waits for it. An event that cannot change the\n"
    "# verdict, such as a new title, is skipped, and gets a group of its own so that it cancels nothing.\n"
    "concurrency:\n"
    "  group: >-\n"
    "    gate-${{ " MATTERS("    ") " &&\n"
    "    github.event.pull_request.number || format('run-{0}', github.run_id) }}\n"
    "  cancel-in-progress: >-\n"
    "    ${{ github.event_name == 'pull_request' &&\n"
    "    github.event.action != 'labeled' && github.event.action != 'ready_for_review' }}\n";
// clang-format on

static char *words_of(const json_t *job, const char *key)
{
    g_auto(GStrv) words = json_dup_strings(job, key);
    return strings_empty((Strings)words) ? NULL : g_strjoinv(" ", words);
}

/* The commands that prepare the machine, as an array that the caller owns. */
static json_t *preparations_of(const json_t *job, const char *sudo)
{
    json_t *lines = json_array();
    g_autofree char *packages = words_of(job, "packages");
    g_autofree char *components = words_of(job, "components");
    g_autofree char *tools = words_of(job, "linters");
    g_autofree char *folders = words_of(job, "folders");
    if (packages != NULL)
        json_array_append_new(lines, json_sprintf("%sapt-get update && %sapt-get install -y %s",
                                                  sudo, sudo, packages));
    if (json_object_get(json_object_get(job, "env"), "RUSTUP_TOOLCHAIN") != NULL)
        json_array_append_new(
            lines, json_text("rustup toolchain install \"$RUSTUP_TOOLCHAIN\" --profile minimal"));
    if (components != NULL)
        json_array_append_new(lines, json_sprintf("rustup component add %s", components));
    if (tools != NULL)
        json_array_append_new(lines, json_sprintf("python3 -I -m pip install %s", tools));
    if (folders != NULL)
        json_array_append_new(lines, json_sprintf("mkdir -p %s", folders));
    json_array_extend(lines, json_object_get(job, "forwards"));
    return lines;
}

static void append_if_any(GString *out, const char *key, const json_t *value, int depth)
{
    if (json_object_size(value) + json_array_size(value) > 0)
        yaml_append_member(out, key, value, depth);
}

static void append_matrix(GString *out, const json_t *rows)
{
    const json_t *first = json_array_get(rows, 0);
    if (first == NULL)
        return;
    g_string_append(out, "    strategy:\n      fail-fast: false\n      matrix:\n");
    if (json_object_size(first) > 1) {
        yaml_append_member(out, "include", rows, 8);
        return;
    }
    const char *axis = json_object_iter_key(json_object_iter((json_t *)first));
    g_autoptr(json_t) values = json_array();
    FOR_EACH_ITEM(row, rows)
        json_array_append(values, json_object_get(row, axis));
    yaml_append_member(out, axis, values, 8);
}

static void append_steps(GString *out, const json_t *job, bool for_gitea)
{
    g_string_append_printf(out,
                           "    steps:\n"
                           "      - uses: %s\n"
                           "        with:\n"
                           "          persist-credentials: false\n",
                           for_gitea ? GITEA_CHECKOUT : CHECKOUT);
    if (json_get_text(job, "submodules") != NULL)
        yaml_append_member(out, "submodules", json_object_get(job, "submodules"), 10);
    g_string_append(out, "      # Only toolchains belong here: gate installs the project's "
                         "packages in its sandbox.\n");
    FOR_EACH_ITEM(step, json_object_get(job, "steps")) {
        yaml_append_text(g_string_append(out, "      - uses: "), json_get_text(step, "uses"));
        append_if_any(g_string_append_c(out, '\n'), "with", json_object_get(step, "with"), 8);
    }
    g_autoptr(json_t) lines = preparations_of(job, "sudo ");
    FOR_EACH_ITEM(line, lines) {
        yaml_append_text(g_string_append(out, "      - run: "), json_string_value(line));
        g_string_append_c(out, '\n');
    }
}

char *init_workflow_text(const json_t *facts, const char *action, bool for_gitea)
{
    const json_t *job = json_object_get(facts, "job");
    size_t variants = json_array_size(json_object_get(job, "matrix"));
    GString *out = g_string_new(NULL);
    g_string_printf(
        out,
        "name: gate\n"
        "on:\n"
        "  pull_request:\n"
        "    types: [opened, synchronize, reopened, edited%s] # edited: a new target branch\n"
        "  pull_request_review:\n"
        "%s"
        "permissions: {}\n"
        "%s"
        "jobs:\n"
        "  # Require the status `gate` in the branch's protection, not this job.\n"
        "  judge:\n"
        "    if: >-\n"
        "      " MATTERS("      ") "\n"
                                   "    runs-on: %s\n"
                                   "    permissions:\n"
                                   "      contents: read\n"
                                   "      pull-requests: write # the comment\n"
                                   "      statuses: write # the verdict\n",
        for_gitea ? "" : ", ready_for_review", for_gitea ? "" : "  merge_group:\n", concurrency,
        for_gitea ? "ubuntu-latest" : "ubuntu-24.04");
    append_matrix(out, json_object_get(job, "matrix"));
    append_if_any(out, "services", json_object_get(job, "services"), 4);
    append_if_any(out, "env", json_object_get(job, "env"), 4);
    append_steps(out, job, for_gitea);
    g_string_append_printf(out, "      - uses: %s\n        id: gate\n", action);
    if (for_gitea && variants > 0)
        g_string_append_printf(out, "        with:\n          variants: %zu\n", variants);
    if (!for_gitea)
        g_string_append_printf(out,
                               "      # For gate-post.yml, since a fork's token cannot post.\n"
                               "      - uses: " UPLOAD "\n"
                               "        if: ${{ !cancelled() && steps.gate.outputs.evidence }}\n"
                               "        with:\n"
                               "          name: gate-evidence%s\n"
                               "          path: ${{ steps.gate.outputs.evidence }}\n"
                               "          overwrite: true\n",
                               variants > 0 ? "-${{ strategy.job-index }}" : "");
    return g_string_free(out, false);
}

char *init_post_workflow_text(const char *action)
{
    return g_strdup_printf(
        "# Posts gate's result for forks and Dependabot, whose own token cannot.\n"
        "name: gate-post\n"
        "on:\n"
        "  workflow_run: # zizmor: ignore[dangerous-triggers] it runs none of the change's code\n"
        "    workflows: [gate]\n"
        "    types: [completed]\n"
        "permissions: {}\n"
        "jobs:\n"
        "  post:\n"
        "    if: >-\n"
        "      contains(fromJSON('[\"success\", \"failure\"]'), "
        "github.event.workflow_run.conclusion) &&\n"
        "      (github.event.workflow_run.head_repository.full_name != github.repository ||\n"
        "      github.event.workflow_run.event == 'pull_request_review' ||\n"
        "      startsWith(github.event.workflow_run.head_branch, 'dependabot/'))\n"
        "    runs-on: ubuntu-24.04\n"
        "    permissions:\n"
        "      actions: read # the result\n"
        "      contents: read\n"
        "      pull-requests: write # the comment\n"
        "      statuses: write # the verdict\n"
        "    steps:\n"
        "      - uses: " DOWNLOAD "\n"
        "        with:\n"
        "          pattern: gate-evidence*\n"
        "          path: ${{ runner.temp }}/result\n"
        "          run-id: ${{ github.event.workflow_run.id }}\n"
        "          github-token: ${{ github.token }}\n"
        "      - uses: %s\n"
        "        with:\n"
        "          results: ${{ runner.temp }}/result\n",
        action);
}

static const char *gitlab_stage(const json_t *stages)
{
    FOR_EACH_ITEM(stage, stages) {
        if (text_equal(json_string_value(stage), "test"))
            return "test";
    }
    return json_string_value(json_array_get(stages, 0)) ?: "test";
}

static json_t *gitlab_services(const json_t *job)
{
    json_t *services = json_array();
    FOR_EACH_MEMBER(name, service, json_object_get(job, "services"))
        json_array_append_new(services, json_pack("{sO ss sO*}", "name",
                                                  json_object_get(service, "image"), "alias", name,
                                                  "variables", json_object_get(service, "env")));
    return services;
}

/* The settings that differ are variables of the matrix. Gives the options that name a variant. */
static char *append_gitlab_machine(GString *out, const json_t *job, const char *archive)
{
    g_autoptr(json_t) variables = json_pack("{ss}", "GATE_ARCHIVE", archive);
    const json_t *rows = json_object_get(job, "matrix");
    FOR_EACH_MEMBER(name, value, json_object_get(job, "env")) {
        if (json_object_get(json_array_get(rows, 0), name) == NULL)
            json_object_set(variables, name, value);
    }
    const char *submodules = json_get_text(job, "submodules");
    json_put_text(variables, "GIT_SUBMODULE_STRATEGY",
                  text_equal(submodules, "true") ? "normal" : submodules);
    if (json_object_get(json_object_get(job, "env"), "IMAGE") != NULL)
        g_string_append(out, "  image: $IMAGE\n");
    yaml_append_member(out, "variables", variables, 2);
    g_autoptr(json_t) services = gitlab_services(job);
    append_if_any(out, "services", services, 2);
    if (rows == NULL)
        return g_strdup("");
    yaml_append_member(g_string_append(out, "  parallel:\n"), "matrix", rows, 4);
    return g_strdup(" --variant \"$CI_NODE_INDEX\" --variants \"$CI_NODE_TOTAL\"");
}

char *init_gitlab_text(const json_t *facts, const char *action)
{
    const json_t *job = json_object_get(facts, "job");
    g_autofree char *project = regex_capture(REGEX("([\\w.-]++/[\\w.-]++)@"), action);
    g_autofree char *archive =
        g_strdup_printf("https://github.com/%s/releases/download/v" GATE_VERSION
                        "/gate-" GATE_VERSION "-linux-x86_64.tar.gz",
                        project ?: "OWNER/gate");
    GString *out = g_string_new(
        "# Needs the masked, unprotected variable GATE_TOKEN to post. The image needs glibc 2.36.\n"
        "judge:\n  stage: ");
    yaml_append_text(out, gitlab_stage(json_object_get(facts, "stages")));
    g_string_append(
        out,
        "\n  needs: []\n"
        "  interruptible: true # a push cancels the run under way\n"
        "  inherit:\n"
        "    default: [image, tags] # a `before_script` would run the change outside the sandbox\n"
        "  rules:\n"
        "    - if: $CI_PIPELINE_SOURCE == \"merge_request_event\"\n");
    g_autofree char *variant = append_gitlab_machine(out, job, archive);
    g_string_append(out, "  script:\n");
    g_autoptr(json_t) lines = preparations_of(job, "");
    FOR_EACH_ITEM(line, lines) {
        yaml_append_text(g_string_append(out, "    - "), json_string_value(line));
        g_string_append_c(out, '\n');
    }
    g_string_append_printf(out,
                           "    - mkdir /tmp/gate && curl -fsSL \"$GATE_ARCHIVE\" | tar -xz -C "
                           "/tmp/gate --strip-components=1\n"
                           "    - /tmp/gate/bin/gate run --post --out evidence%s\n"
                           "  artifacts:\n"
                           "    when: always\n"
                           "    paths: [evidence]\n"
                           "    reports:\n"
                           "      codequality: evidence/code-quality.json\n",
                           variant);
    return g_string_free(out, false);
}
