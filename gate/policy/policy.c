#include "gate/policy/policy.h"

#include "gate/policy/agents.h"
#include "gate/policy/reader.h"

static bool check_version(const char *text, GError **error)
{
    return text_equal(text, "1") ||
           fail(error, GATE_ERROR_INPUT,
                "this gate reads version 1, not `%s`; write `version: 1` or use a newer gate",
                text);
}

/* Keys are read in this order: commands inherit from `sandbox`, and rules may name what `lint` and
 * `secrets` define. */
#define AT(member) offsetof(Policy, member)
static const Field fields[] = {
    {"version", FIELD_COUNT, AT(version), "The format of this file.", "1", .check = check_version},
    {"mode", FIELD_CHOICE, AT(mode), "Under `report`, gate comments and never fails.", "enforce",
     .choices = STRINGS("enforce", "report")},
    {"sandbox", FIELD_SECTION, AT(sandbox), "What commands may do.", .section = &sandbox_section},
    {"setup", FIELD_SECTION, AT(setup), "Runs first; later commands see what it made.",
     .section = &setup_section},
    {"lint", FIELD_SECTIONS, AT(lint), "The linters; detected if absent, none if `[]`.",
     .section = &lint_section},
    {"test", FIELD_SECTIONS, AT(test), "The test suites; detected if absent, none if `[]`.",
     .section = &test_section},
    {"strength", FIELD_SECTION, AT(strength), "Coverage and mutants of the changed lines.",
     .section = &strength_section},
    {"behavior", FIELD_SECTION, AT(behavior), "Generated inputs, tried on the base and the head.",
     .section = &behavior_section},
    {"secrets", FIELD_SECTION, AT(secrets), "The secrets stage.", .section = &secrets_section},
    {"redact", FIELD_TEXTS, AT(redact), "More patterns to scrub from logs and excerpts.",
     .check = schema_check_pattern, .keeps_commas = true},
    {"dependencies", FIELD_SECTION, AT(dependencies), "The dependency stage.",
     .section = &dependencies_section},
    {"paths", FIELD_SECTION, AT(paths), "Paths that get more or less attention.",
     .section = &paths_section},
    {"change", FIELD_SECTION, AT(change), "When a change is too large.",
     .section = &change_section},
    {"rules", FIELD_RULES, AT(rules),
     "For a rule id or glob: `block`, `review`, `note`, `off`, or a map from severities to those."},
    {"agents", FIELD_SECTION, AT(agents), "Stricter rules for changes that declare an AI author.",
     .section = &agents_section},
    {"review", FIELD_SECTION, AT(review), "Who decides, and by when.", .section = &review_section},
    {"allow", FIELD_SECTIONS, AT(allow), "Findings that are accepted; they stay as notes.",
     .section = &allow_section},
    {NULL},
};
const Section policy_section = {sizeof(Policy), fields};

void *policy_keep(Policy *policy, void *memory)
{
    g_ptr_array_add(policy->memory, memory);
    return memory;
}

GPtrArray *policy_new_list(Policy *policy)
{
    GPtrArray *list = g_ptr_array_new();
    g_ptr_array_add(policy->lists, list);
    return list;
}

static const YamlNode *only_document(const Policy *policy, const YamlFile *yaml, GError **error)
{
    static const YamlNode empty = {YAML_SCALAR, 1, 1, "", .plain = true};
    const YamlNode *found = &empty;
    FOR_EACH(const YamlNode, document, yaml->documents) {
        if (yaml_is_null(document))
            continue;
        if (found != &empty) {
            refuse(policy, document, error, "a second document starts here; remove the `---`");
            return NULL;
        }
        found = document;
    }
    return found;
}

Policy *policy_parse(const Blob *file, const RuleSet *known_rules, GError **error)
{
    if (file->size > POLICY_SIZE_LIMIT)
        return fail_null(error, GATE_ERROR_LIMIT, "%s is larger than the limit of 1 MiB",
                         file->path);
    g_autoptr(Policy) policy = g_new0(Policy, 1);
    policy->known_rules = known_rules;
    policy->memory = g_ptr_array_new_with_free_func(g_free);
    policy->lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    policy->source = text_decode(file, error);
    g_autoptr(YamlFile) yaml = policy->source ? yaml_file_parse(policy->source, error) : NULL;
    const YamlNode *root = yaml != NULL ? only_document(policy, yaml, error) : NULL;
    if (root == NULL || !read_section(policy, &policy_section, root, policy, error))
        return NULL;
    policy_add_agent_defaults(policy);
    return g_steal_pointer(&policy);
}

void policy_free(Policy *policy)
{
    blob_free(policy->source);
    g_ptr_array_unref(policy->memory);
    g_ptr_array_unref(policy->lists);
    g_free(policy);
}
