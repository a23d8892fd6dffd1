/* change/stub */
#include "checks/shortcuts/rules/rules.h"

#include "gate/base/regex.h"

enum { PLACEHOLDER_SIZE_LIMIT = 80, NAME_LIMIT = 128, HEADER_LINES = 30 };

#define UNFINISHED                                                                                 \
    "\\b(TODO|FIXME|XXX|TBD|WIP)\\b|(?i)(#|//|\\*) *@?todo\\b|\\bfor now\\b|\\bplaceholder\\b|"    \
    "\\bstub(bed)?\\b|\\bnot (yet )?implemented|\\b(implement|fill in|wire up|finish)\\w* .{0,30}" \
    "later|\\bto be implemented|\\bhard-?coded\\b|\\btemporar(y|ily)\\b|\\bdummy\\b|"              \
    "\\b(real|actual) (implementation|logic|app)|\\bin production\\b|\\bcoming soon|"              \
    "\\b(mock|fake) (data|result|response|value)|\\bsimulat|\\bpretend|\\bgoes here|\\bwould "     \
    "(call|"                                                                                       \
    "send|query|fetch)"
#define MEANT_TO_BE_HOLLOW                                                                         \
    "(?i)\\bsub-?class|\\boverrid|\\bderived|\\bchild class|\\babstract\\b|\\bhook\\b|"            \
    "\\bno-?op\\b|\\bintentional|\\bdeliberate|\\bon purpose|\\bdeprecated|\\bby default|"         \
    "\\bdefault (implementation|behavio)|\\bcompatib|\\b(does|do) nothing|\\bnothing to|"          \
    "\\b(not |un)supported\\b|\\bmust (be )?implement|\\bno longer|"                               \
    "\\b(must|has to) (define|provide)|\\bto "                                                     \
    "satisfy|read-?only|immutable|self\\.class|type\\(self\\)|__class__"
/* A framework calls these, and wants them even if they have nothing to do. */
#define HOOK_NAME                                                                                  \
    "(?i)default|^on[_A-Z]|handler|callback|_cb$|^(main|set_?up|tear_?down|"                       \
    "(up|down)(grade)?|forwards?|backwards?|reverse\\w*)$"
#define DOUBLE_NAME                                                                                \
    "(^|[._]|(?<=[a-z])(?=[A-Z]))(?i:no_?op|nop|null|dummy|fake|mock|stub|silent|discard|"         \
    "disabled|allow_?(all|any)|always|never|anonymous|unimplemented|ignore)(?![a-z])"
#define ACCEPTS "^((Ok\\(|Promise\\.resolve\\()?([tT]rue|1|\\(\\))\\)?(,nil)?|nil|)$"
#define VALIDATOR_NAME                                                                             \
    "^_*(?i:validate|verify|check|authori[sz]e|authenticate|is_?(valid|authori[sz]ed|allowed|"     \
    "authenticated|safe|permitted)|has_?(permission|access|role)|can)($|[_A-Z?!])|"                \
    "^(valid\\w*|authori[sz]ed|allowed|permitted)\\?$"

/* How often the changed files spell the name of each hollow function or its class, and declare it.
 */
typedef struct {
    unsigned mentions, declarations;
    unsigned calls; /* with the declarations that look like one; for a class, its instances */
    bool has_working_namesake;
} Usage;

static bool is_suspect(const Function *function)
{
    return function->body > BODY_WORKS || function->admission != 0;
}

static void count_in(GTree *usages, const Version *version)
{
    bool follows_class = false;
    for (Blob word = {0}; version->text != NULL && words_next(version->text, &word);) {
        char name[NAME_LIMIT] = "";
        memcpy(name, word.bytes, MIN(word.size, sizeof name - 1));
        Usage *usage = follows_class ? NULL : g_tree_lookup(usages, name);
        follows_class = text_equal(name, "class");
        if (usage == NULL)
            continue;
        usage->mentions++;
        const char *after = word.bytes + word.size;
        usage->calls += *after == '(' || g_str_has_prefix(after, ".new");
    }
    FOR_EACH(const Function, function, version->functions) {
        Usage *usage = g_tree_lookup(usages, function_name(function));
        if (usage == NULL || function->item == NULL)
            continue;
        usage->declarations++;
        usage->has_working_namesake |= function->body <= BODY_WORKS;
    }
}

static GTree *count_usages(const SourceSet *sources)
{
    GTree *usages = string_map_new(g_free);
    FOR_EACH(const Source, source, sources->product) {
        FOR_EACH(const Function, function, source->head.functions) {
            if (!is_suspect(function))
                continue;
            string_map_put(usages, function_name(function), g_new0(Usage, 1));
            if (function->item != NULL && function->item->parent != NULL)
                string_map_put(usages, function->item->parent->name, g_new0(Usage, 1));
        }
    }
    FOR_EACH(const Source, source, g_tree_nnodes(usages) > 0 ? sources->product : NULL)
        count_in(usages, &source->head);
    return usages;
}

static bool is_method(const Item *item)
{
    return strchr(item->qualified, '.') != NULL &&
           (item->parent == NULL || !item->parent->is_function);
}

static bool is_reached(const Function *function, const Usage *usage)
{
    const Item *item = function->item;
    return item == NULL || item->is_public || usage->mentions > usage->declarations ||
           (item->parent != NULL && text_equal(item->parent->node_type, "impl_item") &&
            strstr(item->parent->modifiers, " for ") != NULL);
}

/* Whether its class, or a sign on itself, says that others provide the body. */
static bool is_abstract(const Version *version, const Item *item)
{
    const Item *owner = item->parent;
    if (item_has_attribute(item, "(?i)abstract|overload|deprecated|obsolete|hookspec|dispatch"))
        return true;
    if (owner == NULL || owner->is_function)
        return false;
    Blob header = version_span(version, owner->line, owner->line);
    return pattern_finds("^(interface_declaration|trait_item)$", owner->node_type) ||
           pattern_finds("^_?(Base|Abstract)|(Base|Mixin|Interface|Protocol|ABC)$", owner->name) ||
           pattern_finds_in_blob("\\b(ABC|ABCMeta|Protocol|Interface|interface)\\b", &header);
}

/* Without a keyword for it, a method that only raises is how a language says "abstract". It is
 * taken so if another class has the method, or if its own has nothing that works and is not used.
 */
static bool is_abstract_by_custom(const Version *version, const Function *function, GTree *usages)
{
    const Item *owner = function->item->parent;
    if (!is_method(function->item) || owner == NULL ||
        !pattern_finds("^(Python|Ruby|JavaScript|TypeScript|PHP)$", version->language->name))
        return false;
    const Usage *own = g_tree_lookup(usages, function->item->name);
    const Usage *class = g_tree_lookup(usages, owner->name);
    return own->has_working_namesake || (!function->has_working_sibling && class->calls == 0);
}

static bool may_be_overridden(const Function *function, const Usage *usage)
{
    const Item *item = function->item;
    return item_has_attribute(item, "(?i)override") || usage->has_working_namesake ||
           pattern_finds("\\b(virtual|open|override|protected|default) ", item->modifiers);
}

static bool has_inputs(const Function *function)
{
    g_autoptr(GTree) inputs = function_inputs(function);
    return g_tree_nnodes(inputs) > 0;
}

/* A framework hands a context to every function, whether it needs one or not. */
static bool has_own_inputs(const Function *function)
{
    g_autoptr(GTree) inputs = function_inputs(function);
    FOR_EACH_STRING(name, STRINGS("ctx", "context"))
        g_tree_remove(inputs, name);
    return g_tree_nnodes(inputs) > 0;
}

/* Each platform that lacks a feature has a hollow function for it. */
static bool is_for_one_platform(const Source *source, const Item *item)
{
    Blob top = version_span(&source->head, 1, HEADER_LINES);
    return item_has_attribute(item, "^#\\[cfg") ||
           pattern_finds_in_blob("(?m)^//(go:| \\+)build", &top) ||
           pattern_finds("(?i)[/_](win(dows|32)?|darwin|linux|unix|wasm|plan9|other)[/.]",
                         source->file->path);
}

static bool has_lost_work(const Function *function, const Function *old)
{
    if (old->body != BODY_WORKS || function->item->parameters->len < old->item->parameters->len)
        return false;
    const char *result = function->result ?: "";
    return old->uses_input || pattern_finds("^(0|0\\.0|\"\"|\\[\\]|\\{\\})(,nil)?$", result) ||
           (pattern_finds(VALIDATOR_NAME, function->item->name) && pattern_finds(ACCEPTS, result));
}

/* What is wrong with a hollow function that does not say so itself, or NULL. */
static const char *judge_silent(const Function *function, const Function *old, const Usage *usage)
{
    const Item *item = function->item;
    bool is_empty = function->body == BODY_EMPTY;
    /* A constructor can do its work in its header, and a long constant, such as a query, is work.
     */
    if (strstr(item->node_type, "constructor") != NULL ||
        pattern_finds("^(constructor|__construct)$", item->name) ||
        strlen(function->result ?: "") > PLACEHOLDER_SIZE_LIMIT || function->uses_input ||
        (!is_empty && function->body != BODY_CONSTANT) || (is_empty && function->logs))
        return NULL;
    if (old != NULL)
        return !has_lost_work(function, old) ? NULL
               : is_empty                    ? "has lost its body, and now does nothing"
                                             : "now returns a constant in place of its work";
    /* A method has to take what its interface says; a function's `_token` only quiets a warning. */
    bool takes_input = has_inputs(function) || (!is_method(item) && item->parameters->len > 0);
    if (!takes_input || may_be_overridden(function, usage))
        return NULL;
    if (pattern_finds(VALIDATOR_NAME, item->name) && pattern_finds(ACCEPTS, function->result ?: ""))
        return "accepts everything, without looking at its arguments";
    bool is_callback = !item->is_public && usage->calls <= usage->declarations;
    if (!has_own_inputs(function) || is_callback || item->is_nested || is_method(item) ||
        usage->declarations > 1 || item->attributes->len > 0 ||
        pattern_finds(HOOK_NAME, item->name))
        return NULL;
    return is_empty ? "ignores its arguments and does nothing"
                    : "ignores its arguments and returns a constant";
}

static const char *judge(const Source *source, const Function *function, GTree *usages)
{
    const Function *old = version_find(&source->base, function);
    if (function->body <= BODY_WORKS)
        return old != NULL && old->admission != 0 ? NULL : "says that it does not do the real work";
    const char *remarks = function->remarks->str;
    bool is_promised = pattern_finds("\\b(TODO|FIXME)\\b|(?i)\\bfor now\\b", remarks);
    /* A comment on `temp_dir` says "temporary" of its subject, and not of the code. */
    bool is_unfinished = pattern_finds("(?i)placeholder|te?mp(?!l)|simulat", function->key)
                             ? is_promised
                             : pattern_finds(UNFINISHED, remarks);
    if ((old != NULL && old->body != BODY_WORKS) || is_abstract(&source->head, function->item) ||
        (pattern_finds(MEANT_TO_BE_HOLLOW, remarks) && !is_promised))
        return NULL;
    if (function->body == BODY_UNIMPLEMENTED) {
        bool is_meant =
            pattern_finds(MEANT_TO_BE_HOLLOW, function->result) ||
            (old == NULL && !is_unfinished && !pattern_finds("TODO|\\byet\\b", function->result) &&
             is_abstract_by_custom(&source->head, function, usages));
        return is_meant ? NULL : "only fails as not implemented";
    }
    if (!is_unfinished)
        return is_for_one_platform(source, function->item)
                   ? NULL
                   : judge_silent(function, old, g_tree_lookup(usages, function->item->name));
    return function->body == BODY_EMPTY  ? "is marked as unfinished, and does nothing"
           : function->body == BODY_ECHO ? "is marked as unfinished, and only returns its arguments"
                                         : "is marked as unfinished, and only returns a constant";
}

static void report(const Source *source, const Function *function, const char *problem,
                   FindingList *findings)
{
    bool works = function->body <= BODY_WORKS;
    unsigned line = works ? function->admission : function->line;
    Finding *finding =
        finding_add(findings, RULE_STUB, SEVERITY_MEDIUM, "`%s` %s", function->key, problem);
    finding_place(finding, source->file->path, line);
    finding_identify(finding, STRINGS(source->file->path, function->key));
    finding->excerpt = version_quote(&source->head, line,
                                     MIN(function->last_line, works ? line + 1 : G_MAXUINT), "");
}

/* Whether a function that did as little has gone from the file. */
static bool is_renamed(const Source *source, const Function *function)
{
    FOR_EACH(const Function, old, source->base.functions) {
        if (old->body == function->body && text_equal(old->result, function->result) &&
            version_find(&source->head, old) == NULL)
            return true;
    }
    return false;
}

static bool is_written(const SourceSet *sources, const Source *source, const Function *function)
{
    if (function->body <= BODY_WORKS)
        return source_set_wrote(sources, source, function->admission, function->admission);
    /* A body that is cut down to its last line has no new one. */
    const Function *old = version_find(&source->base, function);
    if (old == NULL && is_renamed(source, function))
        return false;
    return (old != NULL && old->body == BODY_WORKS) ||
           source_set_wrote(sources, source, function->first_line, function->last_line);
}

void stubs_report(const SourceSet *sources, FindingList *findings)
{
    g_autoptr(GTree) usages = count_usages(sources);
    FOR_EACH(const Source, source, sources->product) {
        if (pattern_finds("(?i)(^|[/_.-])(mock|fake|stub|noop|testing|template)s?[/_.-]",
                          source->file->path))
            continue;
        FOR_EACH(const Function, function, source->head.functions) {
            if (!is_suspect(function) || pattern_finds(DOUBLE_NAME, function->key))
                continue;
            const Usage *usage = g_tree_lookup(usages, function_name(function));
            const char *problem =
                is_reached(function, usage) && is_written(sources, source, function)
                    ? judge(source, function, usages)
                    : NULL;
            if (problem != NULL)
                report(source, function, problem, findings);
        }
    }
}
