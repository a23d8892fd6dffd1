#include "checks/change/api/signature.h"

#include "gate/base/regex.h"

static void slot_free(void *data)
{
    g_free(((Slot *)data)->name);
    g_free(data);
}

void signature_free(Signature *signature)
{
    g_ptr_array_unref(signature->slots);
    g_free(signature);
}

/* Whether the first group of some match is `name`. */
static bool captures(const GRegex *regex, const char *text, const char *name)
{
    g_autoptr(GTree) found = string_map_new(NULL);
    regex_collect(regex, text, found);
    return string_map_has(found, name);
}

/* JavaScript marks no parameter as optional, but the function then tests whether it is there. */
static bool is_tested(const char *body, const char *name)
{
    return captures(REGEX("(?|(?<![\\w$.])([\\w$]++)\\s*+(?:\\|\\||&&|\\?|[!=]==?\\s*+"
                          "(?:undefined|null|void|true|false))|"
                          "(?:\\btypeof |!|\\bif\\s*+\\(|\\.\\.\\.|\\|\\| |&& )([\\w$]++)(?![.[(])"
                          "(?! *[<>*/+-]))"),
                    body, name) &&
           !captures(REGEX("\\bif\\s*+\\((?:!|typeof "
                           ")?([\\w$]++)(?:\\s*+[!=]==?\\s*+(?:undefined|null|['\"]\\w++['\"]))?\\)"
                           "[\\s{]*+throw\\b"),
                     body, name);
}

/* Whether the function does more with it than hand it to another, which may do without. */
static bool is_needed(const char *body, const char *name)
{
    return captures(REGEX("(?:[(,{:]|[^=!<>+*/-]=)\\s*+[\\w$]++(?=\\s*+[,;)}\\n])(*SKIP)(*FAIL)|"
                          "(?<![\\w$.])([\\w$]++)"),
                    body, name);
}

typedef struct {
    const Dialect *dialect;
    const char *header, *body;
    bool is_untyped_script;
} Definition;

static void add_slot(Signature *signature, const Definition *definition, const Parameter *parameter,
                     bool by_position)
{
    const char *name =
        parameter->name + (*parameter->name == '$' && !definition->is_untyped_script);
    Family family = definition->dialect->family;
    Slot slot = {g_strdup(name), parameter->default_value == NULL, by_position,
                 definition->dialect->keyword_sign != NULL};
    if (family == FAMILY_SCRIPT)
        slot.is_required &= definition->is_untyped_script
                                ? (*name == '\0' || is_needed(definition->body, name)) &&
                                      !is_tested(definition->body, name)
                                : !captures(REGEX("([\\w$]++)\\s*+\\?"), definition->header, name);
    slot.is_idle = definition->is_untyped_script && strstr(definition->body, name) == NULL;
    if (family == FAMILY_RUBY) {
        slot.by_keyword = captures(REGEX("[(,\\s](\\w++):(?!:)"), definition->header, name);
        slot.by_position = !slot.by_keyword;
    }
    signature->positions += slot.by_position;
    g_ptr_array_add(signature->slots, g_memdup2(&slot, sizeof slot));
}

static bool is_self(const Item *function, const Dialect *dialect, const char *name)
{
    if (dialect->family == FAMILY_PYTHON)
        return function->parent != NULL && !item_has_attribute(function, "^@staticmethod") &&
               *name != '*';
    return text_equal(name, dialect->self);
}

static void read_parameters(Signature *signature, const Item *function,
                            const Definition *definition)
{
    bool by_position = true;
    FOR_EACH(const Parameter, parameter, function->parameters) {
        const char *name = parameter->name;
        if (parameter == function->parameters->pdata[0] &&
            is_self(function, definition->dialect, name)) {
            signature->has_self = true;
        } else if (text_equal(name, "/")) {
            FOR_EACH(Slot, slot, signature->slots)
                slot->by_keyword = false;
        } else if (g_str_has_prefix(name, "**")) {
            signature->has_keyword_rest = true;
        } else if (*name == '*' || g_str_has_prefix(name, "...")) {
            signature->has_rest |=
                !text_equal(name, "*") || definition->dialect->family != FAMILY_PYTHON;
            by_position = false;
        } else if (definition->dialect->family != FAMILY_RUBY ||
                   !captures(REGEX("&(\\w++)"), definition->header, name)) {
            add_slot(signature, definition, parameter, by_position);
        }
    }
}

Signature *signature_read(const Item *function, const Blob *text)
{
    const Dialect *dialect = dialect_of(text->path);
    size_t end = function->body.end != 0 ? function->body.start : function->whole.end;
    g_autofree char *header =
        range_text((Range){MIN(function->name_range.end, end), end}, text->bytes);
    g_autofree char *body = range_text(function->body, text->bytes);
    if (function->parameters->len > PARAMETERS_LIMIT ||
        regex_finds(REGEX("\\b[gs]et $"), function->modifiers) ||
        (dialect->family == FAMILY_C_SHARP && regex_finds(REGEX("\\(\\s*+this "), header)) ||
        (dialect->family == FAMILY_PYTHON &&
         item_has_attribute(function, "^@(?!(\\w+\\.)*((static|class|abstract)method|overload|"
                                      "override|final|(lru_)?cache|(async)?contextmanager)\\b)")))
        return NULL;
    Signature *signature = g_new0(Signature, 1);
    signature->slots = g_ptr_array_new_with_free_func(slot_free);
    const Definition definition = {dialect, header, body,
                                   regex_finds(REGEX("\\.[cm]?jsx?\\z"), text->path)};
    read_parameters(signature, function, &definition);
    if (definition.is_untyped_script && regex_finds(REGEX("\\barguments\\b"), body)) {
        signature->has_rest = true;
        FOR_EACH(Slot, slot, signature->slots)
            slot->is_required = false;
    }
    return signature;
}
