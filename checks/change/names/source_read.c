/* Fills a Source in one walk of a syntax tree. */
#include "checks/change/names/script_modules.h"
#include "checks/change/names/source.h"
#include "checks/change/parsing/formats.h"
#include "gate/base/regex.h"

enum { NODES_A_CHECK = 4096, NAME_LIMIT = 256 };

typedef enum {
    KIND_KNOWN = 1 << 0,
    KIND_NAME = 1 << 1,
    KIND_READS = 1 << 2,   /* its children bind nothing */
    KIND_PATTERN = 1 << 3, /* even its `value` may bind */
    KIND_GUARD = 1 << 4,
    KIND_CONDITION = 1 << 5,
    KIND_EXPORT = 1 << 6,
} Kind;

/* A node on the way down, and what holds inside it. */
typedef struct {
    TSNode node;
    Role role;
    Kind kind;
    const char *field;
    bool is_local, is_nested, in_import, in_export, in_function, is_guarded, is_conditional,
        may_fail;
} Frame;

typedef struct {
    Source *source;
    const Syntax *syntax;
    GArray *frames;
    guint8 *kinds;         /* by grammar symbol */
    unsigned excused_line; /* the one after the last comment that announces an error */
} Reader;

static Kind kind_of_type(const char *type)
{
    Strings reading =
        STRINGS("argument_list", "arguments", "raise_statement", "throw_statement", "interpolation",
                "template_substitution", "comparison_operator", "not_operator", "decorator", "list",
                "set", "expression_statement", "qualified_type", "nested_type_identifier");
    Strings guards = STRINGS("try_statement", "preproc_if", "preproc_ifdef");
    Strings conditions = STRINGS("if_statement", "with_statement", "ternary_expression",
                                 "binary_expression", "switch_statement");
    bool is_name =
        strstr(type, "identifier") != NULL || strings_contain(STRINGS("name", "constant"), type);
    return KIND_KNOWN | is_name * KIND_NAME | strings_contain(reading, type) * KIND_READS |
           (strstr(type, "pattern") != NULL) * KIND_PATTERN |
           strings_contain(guards, type) * KIND_GUARD |
           strings_contain(conditions, type) * KIND_CONDITION |
           text_equal(type, "export_statement") * KIND_EXPORT;
}

static Kind kind_of(const Reader *reader, TSNode node)
{
    if (!ts_node_is_named(node) || ts_node_is_error(node))
        return KIND_KNOWN;
    guint8 *kind = &reader->kinds[ts_node_symbol(node)];
    if (*kind == 0)
        *kind = kind_of_type(ts_node_type(node));
    return *kind;
}

/* Looks at the condition or the subject of a statement. */
static bool opens_with(const Reader *reader, TSNode node, const GRegex *regex)
{
    const Blob first = node_source(node_first_child(node), reader->source->text);
    return regex_finds_in(regex, first.bytes, MIN(first.size, NAME_LIMIT));
}

static bool expects_failure(const Reader *reader, const Frame *frame)
{
    const Source *source = reader->source;
    const Leaf *last = &g_array_index(source->leaves, Leaf, source->leaves->len - 1);
    if (frame->role == ROLE_METHOD)
        return leaf_is(source, last, 0, "(") &&
               leaf_is_any(source, last, -1, STRINGS("throws", "rejects", "expect"));
    return (frame->kind & KIND_CONDITION) != 0 && node_is(frame->node, "with_statement") &&
           opens_with(reader, frame->node, REGEX("suppress|[rR]aises"));
}

static bool guards_imports(const Reader *reader, const Frame *frame)
{
    TSNode node = frame->node;
    if ((frame->kind & KIND_CONDITION) != 0)
        return opens_with(reader, node, REGEX("TYPE_CHECKING|exists"));
    if ((frame->kind & KIND_GUARD) != 0 && node_is(ts_node_named_child(node, 1), "finally_clause"))
        return false;
    /* All of a header may stand under an `#ifndef`. */
    return (frame->kind & KIND_GUARD) != 0 &&
           !(node_is(ts_node_child(node, 0), "#ifndef") &&
             node_is(ts_node_named_child(node, 1), "preproc_def"));
}

static Frame frame_below(const Reader *reader, const Frame *above, const TSTreeCursor *cursor)
{
    Frame frame = *above;
    frame.node = ts_tree_cursor_current_node(cursor);
    frame.kind = kind_of(reader, frame.node);
    if (!ts_node_is_named(frame.node)) {
        frame.role = ROLE_OTHER;
        return frame;
    }
    frame.role = syntax_role(reader->syntax, frame.node);
    frame.field = ts_tree_cursor_current_field_name(cursor);
    bool is_function = above->role == ROLE_FUNCTION || above->role == ROLE_METHOD;
    bool is_type = above->role == ROLE_CLASS || above->role == ROLE_TYPE;
    bool is_inside =
        (is_function || is_type) && !strings_contain(STRINGS("name", "declarator"), frame.field);
    frame.is_local |= (is_function && is_inside) || frame.role == ROLE_PARAMETERS;
    frame.is_nested |= is_inside;
    frame.in_function |= is_function;
    frame.in_import |= frame.role == ROLE_IMPORT;
    frame.in_export |= (frame.kind & KIND_EXPORT) != 0;
    frame.may_fail |= expects_failure(reader, &frame);
    frame.is_guarded |= frame.may_fail || guards_imports(reader, &frame);
    frame.is_conditional |= (frame.kind & KIND_CONDITION) != 0;
    return frame;
}

static bool is_read(const Frame *frame, const Frame *above)
{
    Strings fields = STRINGS("right", "value", "condition", "operand", "receiver");
    switch (above->role) {
    case ROLE_CALL:
    case ROLE_MEMBER:
    case ROLE_INDEX:
    case ROLE_OPERATION:
    case ROLE_CHOICE:
    case ROLE_RETURN:
        return true;
    default:
        return (above->kind & KIND_READS) != 0 ||
               ((above->kind & KIND_PATTERN) == 0 && strings_contain(fields, frame->field));
    }
}

static bool is_declared(const Frame *frame, const Frame *above)
{
    /* A prototype promises a function, and defines none. */
    if (text_equal(frame->field, "declarator"))
        return !frame->is_local &&
               (frame->in_function || !node_is(above->node, "function_declarator"));
    switch (above->role) {
    case ROLE_FUNCTION:
    case ROLE_METHOD:
    case ROLE_CLASS:
    case ROLE_TYPE:
        return text_equal(frame->field, "name");
    case ROLE_PAIR:
        return text_equal(frame->field, "key");
    case ROLE_FIELD:
        return true;
    case ROLE_ASSIGNMENT:
    case ROLE_DECLARATION:
        /* An interface's method is declared wherever the interface stands. */
        return (!frame->is_local || node_is(above->node, "method_elem")) &&
               !text_equal(frame->field, "type");
    default:
        return node_is(frame->node, "shorthand_property_identifier") ||
               node_is(above->node, "class_parameter") || node_is(above->node, "enum_entry") ||
               node_is(above->node, "enumerator") || node_is(above->node, "setter");
    }
}

/* These export all that they declare. */
static bool is_declaration_file(const Source *source)
{
    const char *path = source->text->path;
    return g_str_has_suffix(path, ".d.ts") || g_str_has_suffix(path, ".d.mts") ||
           g_str_has_suffix(path, ".d.cts");
}

/* TypeScript's `constructor(private a: A)`. */
static bool is_parameter_property(const Source *source, const Leaf *leaf)
{
    return source->dialect->family == FAMILY_SCRIPT &&
           leaf_is_any(source, leaf, -1, STRINGS("private", "protected", "public", "readonly"));
}

static void read_name(Source *source, Leaf *leaf, const Frame *frame, const Frame *above)
{
    leaf->is_name = true;
    bool is_arrow = source->dialect->family == FAMILY_C || source->dialect->family == FAMILY_PHP;
    /* `def self.a` and `fun B.a` declare a name. */
    leaf->is_member = !frame->in_import && above->role != ROLE_FUNCTION &&
                      above->role != ROLE_METHOD && above->role != ROLE_DECLARATION &&
                      (leaf_is_any(source, leaf, -1, STRINGS("?.", "&.", "?->", "::")) ||
                       (leaf_is(source, leaf, -1, ".") && source->dialect->family != FAMILY_PHP) ||
                       (leaf_is(source, leaf, -1, "->") && is_arrow));
    leaf->is_imported = frame->in_import;
    leaf->is_local = frame->is_local;
    leaf->is_in_error = ts_node_has_error(above->node);
    leaf->is_read = !frame->in_import && is_read(frame, above);
    leaf->is_declared = !frame->in_import && !leaf->is_read && !leaf->is_member &&
                        (is_declared(frame, above) || is_parameter_property(source, leaf));
    g_autofree char *name = leaf_text(source, leaf);
    Word *word = source_add_word(source, name);
    uint32_t index = source->leaves->len - 1;
    *(word->first == 0 ? &word->first : &g_array_index(source->leaves, Leaf, word->last).next) =
        index;
    word->last = index;
    bool binds = !leaf->is_read && !leaf->is_member && !node_is(above->node, "keyword_argument") &&
                 !node_is(frame->node, "property_identifier");
    word->bindings += binds && !leaf->is_imported;
    word->local_bindings += binds && !leaf->is_imported && leaf->is_local && !leaf->is_declared;
    word->is_declared |= leaf->is_declared;
    word->is_imported |= leaf->is_imported;
    if (source->dialect->family == FAMILY_SCRIPT)
        word->is_provided |=
            binds && (frame->in_export || (leaf->is_declared && is_declaration_file(source))) &&
            !frame->is_nested && !node_exists(node_field(above->node, "alias"));
    else
        word->is_provided |= binds && !frame->in_import &&
                             (!frame->is_nested || above->role == ROLE_EXPOSURE) &&
                             !node_is(above->node, "method_declaration");
}

/* `self.total = 0` declares a member, unless types fix what the members are. */
static void read_assigned_member(Source *source, Leaf *sign)
{
    Leaf *member = sign - 1;
    Family family = source->dialect->family;
    bool is_typed = family == FAMILY_PYTHON && leaf_is(source, sign, 0, ":") &&
                    leaf_is(source, sign, -3, "self");
    if (!member->is_member || (family != FAMILY_PYTHON && family != FAMILY_SCRIPT) ||
        !(is_typed || leaf_is_any(source, sign, 0, STRINGS("=", "||=", "?\?="))))
        return;
    g_autofree char *name = leaf_text(source, member);
    member->is_declared = true;
    source_add_word(source, name)->is_declared = true;
}

static void read_leaf(const Reader *reader, const Frame *frame, const Frame *above)
{
    Source *source = reader->source;
    uint32_t start = ts_node_start_byte(frame->node);
    uint32_t length = ts_node_end_byte(frame->node) - start;
    const Leaf added = {start, node_first_line(frame->node), 0, MIN(length, NAME_LIMIT),
                        MIN(reader->frames->len, UINT16_MAX)};
    g_array_append_val(source->leaves, added);
    Leaf *leaf = &g_array_index(source->leaves, Leaf, source->leaves->len - 1);
    leaf->may_fail = frame->may_fail || leaf->line == reader->excused_line;
    /* PHP's variables are apart from its other names. */
    if ((frame->kind & KIND_NAME) != 0 && !leaf_is(source, leaf, -1, "$"))
        read_name(source, leaf, frame, above);
    else if (!ts_node_is_named(frame->node))
        read_assigned_member(source, leaf);
}

static void read_imports(const Reader *reader, const Frame *frame)
{
    Source *source = reader->source;
    guint known = source->imports->len;
    if (frame->role == ROLE_IMPORT)
        reader->syntax->language->read_import(reader->syntax, frame->node, source->imports);
    if (source->dialect->family == FAMILY_SCRIPT)
        script_modules_read(source, reader->syntax, frame->node);
    for (guint i = known; (frame->is_guarded || frame->is_conditional) && i < source->imports->len;
         i++)
        g_hash_table_add(frame->is_guarded ? source->optional : source->conditional,
                         source->imports->pdata[i]);
}

static void read_comment(Reader *reader, TSNode comment)
{
    const Blob text = node_source(comment, reader->source->text);
    if (reader->source->dialect->family == FAMILY_SCRIPT &&
        regex_finds_in(REGEX("^\\W++ts-(expect-error|ignore)"), text.bytes,
                       MIN(text.size, NAME_LIMIT)))
        reader->excused_line = node_last_line(comment) + 1;
}

static bool walk(Reader *reader)
{
    g_auto(TSTreeCursor) cursor = ts_tree_cursor_new(syntax_root(reader->syntax));
    GArray *frames = reader->frames;
    g_array_append_vals(frames, &(Frame){0}, 1);
    for (size_t visited = 1;; visited++) {
        if (visited % NODES_A_CHECK == 0 && !parser_check_time(reader->syntax->deadline, NULL))
            return false;
        const Frame *above = &g_array_index(frames, Frame, frames->len - 1);
        const Frame frame = frame_below(reader, above, &cursor);
        bool counts = !ts_node_is_extra(frame.node) || ts_node_is_error(frame.node);
        if (counts && ts_tree_cursor_goto_first_child(&cursor)) {
            read_imports(reader, &frame);
            g_array_append_val(frames, frame);
            continue;
        }
        if (counts)
            read_leaf(reader, &frame, above);
        else
            read_comment(reader, frame.node);
        while (!ts_tree_cursor_goto_next_sibling(&cursor)) {
            if (!ts_tree_cursor_goto_parent(&cursor))
                return true;
            g_array_set_size(frames, frames->len - 1);
        }
    }
}

static void index_imports(Source *source)
{
    bool is_python = source->dialect->family == FAMILY_PYTHON;
    FOR_EACH(Import, import, source->imports) {
        if (text_equal(import->name, IMPORT_ALL))
            g_ptr_array_add(source->stars, import);
        if (import->local == NULL)
            continue;
        const Import *other = g_tree_lookup(source->by_local, import->local);
        bool is_only = other != NULL ? text_equal(other->module, import->module) &&
                                           text_equal(other->name, import->name)
                                     : !string_map_has(source->by_local, import->local);
        string_map_put(source->by_local, import->local, is_only ? import : NULL);
        g_autofree char *first = g_strndup(import->local, strcspn(import->local, "."));
        source_add_word(source, first)->is_provided |= is_python;
    }
}

static void finish(Source *source, const Syntax *syntax)
{
    g_array_append_vals(source->leaves, &(Leaf){0}, 1);
    source->has_errors = ts_node_has_error(syntax_root(syntax));
    source->is_well_formed = format_syntax(syntax, NULL);
    source->is_open |= source->has_errors;
    index_imports(source);
    if (source->dialect->family == FAMILY_SCRIPT)
        script_modules_finish(source);
    if (source->dialect->family != FAMILY_PYTHON)
        return;
    FOR_EACH_STRING(name, STRINGS("globals", "exec", "__path__", "global_enum"))
        source->is_open |= source_word(source, name)->first != 0;
    source->is_open |= source_word(source, "__getattr__")->is_provided ||
                       strstr(source->text->bytes, "modules[__name__]") != NULL;
}

Source *source_read(Blob *text, bool with_outline)
{
    if (text == NULL)
        return NULL;
    const Source empty = {text,
                          dialect_of(text->path),
                          g_array_new(FALSE, FALSE, sizeof(Leaf)),
                          string_map_new(g_free),
                          imports_new(),
                          g_hash_table_new(NULL, NULL),
                          g_hash_table_new(NULL, NULL),
                          g_ptr_array_new(),
                          string_map_new(NULL)};
    g_autoptr(Source) source = g_memdup2(&empty, sizeof empty);
    const Language *language = language_for_imports(text->path);
    g_autoptr(Syntax) syntax = source->dialect != NULL && parser_check_size(text, NULL)
                                   ? syntax_parse(language, text, parser_deadline(), NULL)
                                   : NULL;
    if (syntax == NULL)
        return NULL;
    g_autoptr(GArray) frames = g_array_new(FALSE, FALSE, sizeof(Frame));
    g_autofree guint8 *kinds = g_malloc0(ts_language_symbol_count(language->grammar()));
    g_array_append_vals(source->leaves, &(Leaf){0}, 1);
    if (!walk(&(Reader){source, syntax, frames, kinds}))
        return NULL;
    finish(source, syntax);
    if (with_outline && language == language_of_path(text->path))
        source->outline = outline_of_syntax(syntax);
    return g_steal_pointer(&source);
}
