#include "checks/ci/checks.h"

#include "checks/ci/files/document.h"
#include "checks/ci/import/account.h"

static void list_commands(const GateCommands *own, json_t *facts)
{
    json_t *suites = json_array_at(facts, "suites");
    json_t *tools = json_array_at(facts, "linters");
    FOR_EACH(const FoundSuite, suite, own->suites)
        json_array_append_new(suites, ci_policy_command(suite->run, suite->dir));
    FOR_EACH(const CiCommand, command, own->commands) {
        if (command->kind == CI_LINT)
            ci_list_add(tools, command->tool);
    }
}

/* The account is of what the written policy really runs, so that is read as any other. */
static bool describe(const CheckInput *input, CiDraft *draft, bool has_policy, json_t *facts,
                     GError **error)
{
    g_autofree char *text = json_format(draft->policy);
    const Blob blob = blob_of_string("the policy from your CI", text);
    g_autoptr(Policy) policy =
        has_policy ? NULL : policy_parse(&blob, input->policy->known_rules, error);
    if (!has_policy && policy == NULL)
        return false;
    const CheckInput proposed = {input->view, input->change, policy ?: input->policy};
    g_autoptr(GateCommands) own = gate_commands_new(&proposed, &draft->survey->project, error);
    if (own == NULL)
        return false;
    ci_draft_toolchains(draft, own);
    ci_draft_tools(draft, own);
    list_commands(own, facts);
    json_object_set_new(facts, "account", ci_account(draft, own));
    json_put_strings(facts, "stages", (Strings)draft->survey->ci->stages);
    return true;
}

static bool import(const CheckInput *input, CheckOutput *output, GError **error)
{
    g_autoptr(CiSurvey) survey = ci_survey_new(input, error);
    g_autoptr(GateCommands) detected =
        survey ? gate_commands_new(input, &survey->project, error) : NULL;
    if (detected == NULL)
        return false;
    const char *forge = json_get_text(input->arguments, "forge");
    bool has_policy = json_get_bool(input->arguments, "has_policy");
    g_auto(CiChoice) choice = ci_choose(survey, detected);
    g_autoptr(GTree) carried = string_map_new(g_free);
    CiDraft draft = {survey,
                     detected,
                     choice,
                     .in_container = !text_equal(forge, "github"),
                     .has_actions = !text_equal(forge, "gitlab"),
                     json_object_at(output->facts, "policy"),
                     json_object_at(output->facts, "job"),
                     json_array_at(output->facts, "stricter"),
                     carried};
    if (!has_policy) {
        ci_draft_tests(&draft);
        ci_draft_linters(&draft);
        ci_draft_setup(&draft);
    }
    ci_draft_services(&draft);
    return describe(input, &draft, has_policy, output->facts, error);
}

static bool find_unrun(const CheckInput *input, CheckOutput *output, GError **error)
{
    g_autoptr(CiSurvey) survey = ci_survey_new(input, error);
    g_autoptr(GateCommands) own = survey ? gate_commands_new(input, &survey->project, error) : NULL;
    if (own != NULL)
        json_object_set_new(output->facts, "unrun", ci_unrun_checks(survey, own));
    return own != NULL;
}

const Check check_ci_import = {"ci-import", import};
const Check check_ci_unrun = {"ci-unrun", find_unrun};

static void add_no_rules(G_GNUC_UNUSED RuleSet *set)
{
}

const CheckFamily family_ci = {add_no_rules,
                               (const Check *const[]){&check_ci_import, &check_ci_unrun, NULL}};
