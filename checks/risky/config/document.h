/* Settings files as trees of YamlNode, read as far as they parse. */
#pragma once

#include "checks/risky/scan.h"
#include "gate/base/formats/yaml.h"

typedef struct {
    /* A regex for the words that the reader looks for. A file without them is not parsed, and a
     * line with them that cannot be parsed makes the scan incomplete. */
    const char *trigger;
    bool (*read)(Scan *scan, const YamlNode *root, GError **error);
} DocumentReader;

/* Gives the reader each document of a YAML, JSON or Terraform file; or, if that is malformed or a
 * template, each piece of it that parses. */
bool document_scan(Scan *scan, const DocumentReader *reader, GError **error);

/* Visits each entry of each map below `node`. It stops at the scan's limits, which `document_scan`
 * then reports. */
typedef struct {
    const YamlNode *map, *key, *value;
    const char *owner; /* the service, job or named thing that it belongs to, or NULL */
} Entry;
void document_walk(const Scan *scan, const YamlNode *node,
                   void (*visit)(const Entry *entry, void *data), void *data);

/* The value of the first of these keys that a map has. */
const YamlNode *document_get(const YamlNode *map, Strings keys);
/* The first scalar that matches, at or below `node`; NULL if there is none. */
const YamlNode *document_find(const YamlNode *node, const char *regex);

#define DOCUMENT_TRUE "(?i)^(true|yes|on)$"
