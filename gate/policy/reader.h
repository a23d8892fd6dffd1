/* Fills a Policy from YAML by walking the schema. Private to this folder. */
#pragma once

#include "gate/base/formats/yaml.h"
#include "gate/policy/policy.h"

/* `node` may be NULL, which leaves every default. */
bool read_section(Policy *policy, const Section *section, const YamlNode *node, void *value,
                  GError **error);
bool read_rules(Policy *policy, const YamlNode *node, bool only_stricter, GPtrArray **rules,
                GError **error);
bool check_rule_pattern(const Policy *policy, const YamlNode *node, GError **error);
/* The index of the scalar among `choices`, or -1 with the nearest one in the error. */
int read_choice(const Policy *policy, const YamlNode *node, const char *what, Strings choices,
                GError **error);

/* Fails with the node's place before the message. */
bool refuse(const Policy *policy, const YamlNode *node, GError **error, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* Memory that lasts as long as the policy. */
void *policy_keep(Policy *policy, void *memory);
GPtrArray *policy_new_list(Policy *policy);
