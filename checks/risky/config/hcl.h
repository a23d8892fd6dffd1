/* Terraform's language, and JSON, which is nearly a part of it, as a tree of YamlNode.
 *
 * A block `resource "type" "name" { ... }` is an entry `resource` whose map has the tag "type". A
 * key may repeat. An expression of several terms, such as `jsonencode({...})`, is the list of
 * them. A heredoc of JSON is the map that it holds. */
#pragma once

#include "gate/base/formats/yaml.h"

/* Passes over what it cannot read, and fails only past YAML_DEPTH_LIMIT. */
YamlFile *hcl_parse(const Blob *text, GError **error);
