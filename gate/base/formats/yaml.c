#include "gate/base/formats/yaml.h"

#include <yaml.h>

#include "gate/base/regex.h"

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(yaml_parser_t, yaml_parser_delete)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(yaml_event_t, yaml_event_delete)

typedef struct {
    const Blob *blob;
    yaml_parser_t *parser;
    YamlFile *file;
    GTree *anchors;
    size_t aliased;
} YamlReader;

static YamlNode *read_node(YamlReader *reader, const yaml_event_t *event, unsigned depth,
                           GError **error);

static bool refuse(const YamlReader *reader, yaml_mark_t mark, const char *problem, GError **error)
{
    fail(error, GATE_ERROR_INPUT, "%s:%zu:%zu: %s", reader->blob->path, mark.line + 1,
         mark.column + 1, problem);
    return error_set_line(error, mark.line + 1);
}

/* The causes that cannot be seen in an editor. */
static char *describe_blank(const YamlReader *reader)
{
    const yaml_parser_t *parser = reader->parser;
    if (parser->buffer.pointer < parser->buffer.last && *parser->buffer.pointer == '\t')
        return g_strdup("; indent with spaces, not tabs");
    for (Line line = {0};
         line.number <= parser->problem_mark.line && text_next_line(reader->blob, &line);) {
        if (memmem(line.start, line.length, "\u00a0", strlen("\u00a0")) != NULL)
            return g_strdup_printf("; line %u has a no-break space", line.number);
    }
    return g_strdup("");
}

static bool next_event(YamlReader *reader, yaml_event_t *event, GError **error)
{
    if (yaml_parser_parse(reader->parser, event))
        return true;
    const yaml_parser_t *parser = reader->parser;
    g_autofree char *blank = describe_blank(reader);
    g_autofree char *problem = g_strdup_printf("not valid YAML: %s%s", parser->problem, blank);
    return refuse(reader, parser->problem_mark, problem, error);
}

static void node_free(void *data)
{
    YamlNode *node = data;
    g_clear_pointer(&node->keys, g_ptr_array_unref);
    g_clear_pointer(&node->items, g_ptr_array_unref);
    g_free(node);
}

static YamlNode *node_new(YamlReader *reader, YamlKind kind, yaml_mark_t mark,
                          const yaml_char_t *tag)
{
    YamlNode *node = g_new(YamlNode, 1);
    *node = (YamlNode){
        .kind = kind,
        .line = mark.line + 1,
        .column = mark.column + 1,
        .text = "",
        .tag = tag != NULL ? g_string_chunk_insert(reader->file->texts, (const char *)tag) : NULL,
        .keys = kind == YAML_MAP ? g_ptr_array_new() : NULL,
        .items = kind != YAML_SCALAR ? g_ptr_array_new() : NULL,
        .weight = 1,
    };
    g_ptr_array_add(reader->file->nodes, node);
    return node;
}

/* Reads the children of a list or map into `into`, up to the event that closes it. */
static bool read_children(YamlReader *reader, YamlNode *parent, GPtrArray *into, unsigned depth,
                          GError **error)
{
    for (;;) {
        g_auto(yaml_event_t) event = {0};
        if (!next_event(reader, &event, error))
            return false;
        if (event.type == YAML_SEQUENCE_END_EVENT || event.type == YAML_MAPPING_END_EVENT)
            return true;
        YamlNode *child = read_node(reader, &event, depth + 1, error);
        if (child == NULL)
            return false;
        parent->weight += child->weight;
        g_ptr_array_add(into, child);
    }
}

static bool add_entry(YamlNode *map, GTree *seen, YamlNode *key, YamlNode *value)
{
    if (g_tree_lookup(seen, key->text) != NULL)
        return false;
    g_tree_insert(seen, (char *)key->text, key);
    g_ptr_array_add(map->keys, key);
    g_ptr_array_add(map->items, value);
    return true;
}

static void merge_entries(YamlNode *map, GTree *seen, const YamlNode *source)
{
    for (size_t i = 0; i < list_length(source->items); i++) {
        if (source->kind == YAML_MAP)
            add_entry(map, seen, source->keys->pdata[i], source->items->pdata[i]);
        else if (((YamlNode *)source->items->pdata[i])->kind == YAML_MAP)
            merge_entries(map, seen, source->items->pdata[i]);
    }
}

static bool read_map(YamlReader *reader, YamlNode *map, unsigned depth, GError **error)
{
    g_autoptr(GPtrArray) children = g_ptr_array_new();
    if (!read_children(reader, map, children, depth, error))
        return false;
    g_autoptr(GTree) seen = g_tree_new((GCompareFunc)strcmp);
    g_autoptr(GPtrArray) merged = g_ptr_array_new();
    for (size_t i = 0; i + 1 < children->len; i += 2) {
        YamlNode *key = children->pdata[i];
        yaml_mark_t mark = {.line = key->line - 1, .column = key->column - 1};
        if (key->kind != YAML_SCALAR)
            return refuse(reader, mark, "a key must be plain text; quote it", error);
        if (key->plain && strcmp(key->text, "<<") == 0) {
            g_ptr_array_add(merged, children->pdata[i + 1]);
        } else if (!add_entry(map, seen, key, children->pdata[i + 1])) {
            g_autofree char *problem =
                g_strdup_printf("the key `%.80s` is repeated; keep one", key->text);
            return refuse(reader, mark, problem, error);
        }
    }
    FOR_EACH(const YamlNode, source, merged)
        merge_entries(map, seen, source);
    return true;
}

static YamlNode *read_alias(YamlReader *reader, const yaml_event_t *event, GError **error)
{
    YamlNode *node = g_tree_lookup(reader->anchors, event->data.alias.anchor);
    if (node == NULL) {
        refuse(reader, event->start_mark,
               "no anchor has this name; quote a value that starts with *", error);
        return NULL;
    }
    reader->aliased += node->weight;
    if (reader->aliased > YAML_ALIAS_LIMIT) {
        refuse(reader, event->start_mark, "aliases expand to more than 100,000 nodes", error);
        return NULL;
    }
    return node;
}

static YamlNode *read_node(YamlReader *reader, const yaml_event_t *event, unsigned depth,
                           GError **error)
{
    if (depth > YAML_DEPTH_LIMIT) {
        refuse(reader, event->start_mark, "nested more than 64 levels deep", error);
        return NULL;
    }
    YamlNode *node = NULL;
    const yaml_char_t *anchor = NULL;
    switch (event->type) {
    case YAML_ALIAS_EVENT:
        return read_alias(reader, event, error);
    case YAML_SEQUENCE_START_EVENT:
        node = node_new(reader, YAML_LIST, event->start_mark, event->data.sequence_start.tag);
        anchor = event->data.sequence_start.anchor;
        if (!read_children(reader, node, node->items, depth, error))
            return NULL;
        break;
    case YAML_MAPPING_START_EVENT:
        node = node_new(reader, YAML_MAP, event->start_mark, event->data.mapping_start.tag);
        anchor = event->data.mapping_start.anchor;
        if (!read_map(reader, node, depth, error))
            return NULL;
        break;
    default:
        node = node_new(reader, YAML_SCALAR, event->start_mark, event->data.scalar.tag);
        anchor = event->data.scalar.anchor;
        node->text = g_string_chunk_insert(reader->file->texts, (char *)event->data.scalar.value);
        node->plain = event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
    }
    /* Named only once it is whole, so a node can never contain itself. */
    if (anchor != NULL)
        string_map_put(reader->anchors, (const char *)anchor, node);
    return node;
}

static bool read_documents(YamlReader *reader, GError **error)
{
    for (;;) {
        g_auto(yaml_event_t) event = {0};
        if (!next_event(reader, &event, error))
            return false;
        if (event.type == YAML_STREAM_END_EVENT)
            return true;
        if (event.type == YAML_STREAM_START_EVENT || event.type == YAML_DOCUMENT_START_EVENT ||
            event.type == YAML_DOCUMENT_END_EVENT)
            continue;
        YamlNode *root = read_node(reader, &event, 0, error);
        if (root == NULL)
            return false;
        g_ptr_array_add(reader->file->documents, root);
    }
}

YamlFile *yaml_file_parse(const Blob *blob, GError **error)
{
    g_autoptr(YamlFile) file = g_new(YamlFile, 1);
    *file = (YamlFile){g_ptr_array_new(), g_ptr_array_new_with_free_func(node_free),
                       g_string_chunk_new(4 * KIB)};
    g_auto(yaml_parser_t) parser = {0};
    yaml_parser_initialize(&parser);
    yaml_parser_set_input_string(&parser, (const unsigned char *)blob->bytes, blob->size);
    g_autoptr(GTree) anchors = string_map_new(NULL);
    YamlReader reader = {blob, &parser, file, anchors};
    return read_documents(&reader, error) ? g_steal_pointer(&file) : NULL;
}

void yaml_file_free(YamlFile *file)
{
    g_ptr_array_unref(file->documents);
    g_ptr_array_unref(file->nodes);
    g_string_chunk_free(file->texts);
    g_free(file);
}

const YamlNode *yaml_get(const YamlNode *map, const char *key)
{
    for (size_t i = 0; map != NULL && i < list_length(map->keys); i++) {
        if (strcmp(((YamlNode *)map->keys->pdata[i])->text, key) == 0)
            return map->items->pdata[i];
    }
    return NULL;
}

const char *yaml_text(const YamlNode *scalar)
{
    return scalar != NULL && scalar->kind == YAML_SCALAR ? scalar->text : NULL;
}

const char *yaml_get_text(const YamlNode *map, const char *key)
{
    return yaml_text(yaml_get(map, key));
}

/* Quotes matter only around what would otherwise be a number, a truth value or null. */
static bool scalars_equal(const YamlNode *left, const YamlNode *right)
{
    return text_equal(left->text, right->text) &&
           (left->plain == right->plain ||
            !regex_finds(REGEX("(?i)^([-+.]?\\d.*|true|false|yes|no|on|off|null|~|)$"),
                         left->text));
}

GTree *yaml_index(const YamlNode *map)
{
    GTree *values = string_map_new(NULL);
    for (size_t i = 0; map != NULL && i < list_length(map->keys); i++)
        string_map_put(values, yaml_text(map->keys->pdata[i]), map->items->pdata[i]);
    return values;
}

bool yaml_equal(const YamlNode *left, const YamlNode *right)
{
    if (left == NULL || right == NULL)
        return left == right;
    if (left->kind != right->kind || !text_equal(left->tag, right->tag) ||
        list_length(left->items) != list_length(right->items))
        return false;
    if (left->kind == YAML_SCALAR)
        return scalars_equal(left, right);
    g_autoptr(GTree) values = yaml_index(right);
    for (size_t i = 0; i < list_length(left->items); i++) {
        const YamlNode *other = left->kind == YAML_MAP
                                    ? g_tree_lookup(values, yaml_text(left->keys->pdata[i]))
                                    : right->items->pdata[i];
        if (!yaml_equal(left->items->pdata[i], other))
            return false;
    }
    return true;
}
