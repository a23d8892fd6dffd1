/* YAML as a tree that remembers places, read from libyaml's events under limits. */
#pragma once

#include "gate/base/text.h"

enum {
    YAML_DEPTH_LIMIT = 64,
    /* Aliases may stand for this many nodes in all, so walking a tree stays cheap. */
    YAML_ALIAS_LIMIT = 100000,
};

typedef enum { YAML_SCALAR, YAML_LIST, YAML_MAP } YamlKind;

typedef struct YamlNode {
    YamlKind kind;
    unsigned line, column; /* from 1 */
    const char *text;      /* a scalar's; "" otherwise */
    bool plain;            /* a scalar written without quotes or a block sign */
    const char *tag;       /* such as "!Ref", or NULL */
    GPtrArray *keys;       /* a map's keys, all scalars, with `<<` merged in */
    GPtrArray *items;      /* a list's items, or a map's values in the order of `keys` */
    size_t weight;         /* nodes in this subtree, with aliases expanded */
} YamlNode;

typedef struct {
    GPtrArray *documents; /* of YamlNode; empty for an empty file */
    GPtrArray *nodes;
    GStringChunk *texts;
} YamlFile;

/* Refuses repeated keys. Errors give path, line and column. The caller bounds the blob's size. */
YamlFile *yaml_file_parse(const Blob *blob, GError **error);
void yaml_file_free(YamlFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(YamlFile, yaml_file_free)

/* These give NULL when the node is NULL, the kind is wrong or the key is absent. */
const YamlNode *yaml_get(const YamlNode *map, const char *key);
const char *yaml_text(const YamlNode *scalar);
const char *yaml_get_text(const YamlNode *map, const char *key);

/* A string map of a map's values, for many look-ups; empty for any other node. The caller frees it.
 */
GTree *yaml_index(const YamlNode *map);
/* Whether two trees say the same, whatever their layout and the order of their keys. */
bool yaml_equal(const YamlNode *left, const YamlNode *right);

static inline bool yaml_is_null(const YamlNode *node)
{
    return node == NULL ||
           (node->plain && strings_contain(STRINGS("", "~", "null", "Null", "NULL"), node->text));
}
