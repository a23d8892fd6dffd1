#include "checks/risky/config/document.h"

#include "checks/risky/config/hcl.h"
#include "gate/base/regex.h"

enum { ENTRIES_A_CHECK = 16 };

/* Lines of a YAML file that are parsed as a file of their own. */
typedef struct {
    size_t first, count;
} Piece;

typedef struct {
    Scan *scan;
    const DocumentReader *reader;
    GArray *lines; /* Line, with templates blanked */
} Splitter;

static bool read_documents(Scan *scan, const DocumentReader *reader, const YamlFile *file,
                           GError **error)
{
    FOR_EACH(const YamlNode, root, file->documents) {
        if (!reader->read(scan, root, error) || !scan_may_continue(scan, error))
            return false;
    }
    return true;
}

/* Overwrites each `{{ ... }}` of a template: with spaces if it leads its line, else with a word. */
static char *blank_templates(const Blob *file)
{
    char *text = g_memdup2(file->bytes, file->size + 1);
    bool leads = true;
    for (char *at = text; *at != '\0'; at++) {
        if (!g_str_has_prefix(at, "{{") || (at > text && at[-1] == '$')) {
            leads = *at == '\n' || (leads && *at == ' ');
            continue;
        }
        const char *end = strstr(at, "}}");
        if (end == NULL)
            break;
        for (; at < end + strlen("}}"); at++)
            *at = *at == '\n' ? '\n' : leads ? ' ' : 'x';
        at--;
    }
    return text;
}

static const Line *line_at(const Splitter *splitter, size_t index)
{
    return &g_array_index(splitter->lines, Line, index);
}

/* Gives NULL and the offset of the line at fault if the piece does not parse. */
static YamlFile *parse_piece(const Splitter *splitter, Piece piece, size_t *fault)
{
    const Line *first = line_at(splitter, piece.first);
    const Line *last = line_at(splitter, piece.first + piece.count - 1);
    Blob text = {"", first->start, last->start + last->length - first->start};
    g_autoptr(GError) why = NULL;
    YamlFile *file = yaml_file_parse(&text, &why);
    if (file == NULL) {
        *fault = g_ascii_strtoull(why->message + strlen(":"), NULL, 10) - 1;
        return NULL;
    }
    FOR_EACH(YamlNode, node, file->nodes)
        node->line += piece.first;
    return file;
}

static bool skip_line(const Splitter *splitter, const Line *line, GError **error)
{
    if (pattern_finds_in(splitter->reader->trigger, line->start, line->length))
        return fail(error, GATE_ERROR_INPUT, "line %u is not valid YAML", line->number);
    return true;
}

/* Reads the longest piece that parses from each line on, and skips a line that starts none. */
static bool scan_pieces(const Splitter *splitter, GError **error)
{
    size_t total = splitter->lines->len;
    bool complete = true;
    for (Piece piece = {0, total}; piece.first < total;) {
        GError **first_error = complete ? error : NULL;
        if (!scan_may_continue(splitter->scan, first_error))
            return false;
        size_t fault = 0;
        g_autoptr(YamlFile) file = parse_piece(splitter, piece, &fault);
        if (file == NULL && piece.count > 1) {
            piece.count = fault > 0 && fault < piece.count ? fault : piece.count / 2;
            continue;
        }
        if (file != NULL ? !read_documents(splitter->scan, splitter->reader, file, first_error)
                         : !skip_line(splitter, line_at(splitter, piece.first), first_error))
            complete = false;
        piece = (Piece){piece.first + piece.count, total - piece.first - piece.count};
    }
    return complete;
}

static bool scan_yaml(Scan *scan, const DocumentReader *reader, GError **error)
{
    g_autoptr(GError) why = NULL;
    g_autoptr(YamlFile) file = yaml_file_parse(scan->file, &why);
    if (file != NULL)
        return read_documents(scan, reader, file, error);
    g_autofree char *blanked = blank_templates(scan->file);
    Blob text = {scan->file->path, blanked, scan->file->size};
    g_autoptr(GArray) lines = g_array_new(FALSE, FALSE, sizeof(Line));
    for (Line line = {0}; text_next_line(&text, &line);)
        g_array_append_val(lines, line);
    return scan_pieces(&(Splitter){scan, reader, lines}, error);
}

bool document_scan(Scan *scan, const DocumentReader *reader, GError **error)
{
    const Blob *text = scan->file;
    if (!pattern_finds_in_blob(reader->trigger, text))
        return true;
    if (!parser_check_size(scan->file, error))
        return false;
    if (!pattern_finds("\\.(json|tf|tofu|hcl)$", text->path) &&
        !pattern_finds_in_blob("^\\s*\\{\\s*\"", text))
        return scan_yaml(scan, reader, error);
    g_autoptr(YamlFile) file = hcl_parse(text, error);
    return file != NULL && read_documents(scan, reader, file, error);
}

typedef struct {
    const Scan *scan;
    void (*visit)(const Entry *entry, void *data);
    void *data;
} Walk;

static void walk_below(const Walk *walk, const Entry *above)
{
    const YamlNode *node = above->value;
    bool keys_are_names = strings_contain(STRINGS("services", "jobs"), yaml_text(above->key));
    const char *name = above->map != NULL ? yaml_get_text(node, "name") : NULL;
    for (size_t i = 0; i < list_length(node->items); i++) {
        if (i % ENTRIES_A_CHECK == 0 && !scan_may_continue(walk->scan, NULL))
            return;
        Entry entry = {node, list_at(node->keys, i), node->items->pdata[i], above->owner};
        if (entry.owner == NULL)
            entry.owner = keys_are_names ? yaml_text(entry.key) : name;
        if (entry.key != NULL)
            walk->visit(&entry, walk->data);
        walk_below(walk, &entry);
    }
}

void document_walk(const Scan *scan, const YamlNode *node,
                   void (*visit)(const Entry *entry, void *data), void *data)
{
    walk_below(&(Walk){scan, visit, data}, &(Entry){.value = node});
}

const YamlNode *document_get(const YamlNode *map, Strings keys)
{
    FOR_EACH_STRING(key, keys) {
        const YamlNode *value = yaml_get(map, key);
        if (value != NULL)
            return value;
    }
    return NULL;
}

const YamlNode *document_find(const YamlNode *node, const char *regex)
{
    if (node == NULL || node->kind == YAML_SCALAR)
        return pattern_finds(regex, yaml_text(node)) ? node : NULL;
    FOR_EACH(const YamlNode, item, node->items) {
        const YamlNode *found = document_find(item, regex);
        if (found != NULL)
            return found;
    }
    return NULL;
}
