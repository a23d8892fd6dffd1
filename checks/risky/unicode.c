/* Characters that make the source that a reviewer reads differ from the source that runs. Unlike
 * the other rules, this one looks inside comments and strings: that is where they do their work. */
#include "checks/project/path_kind.h"
#include "checks/risky/scan.h"
#include "gate/base/regex.h"

#define REMEDY "Delete it, or write it as an escape so that a reviewer can see it."
static const Hazard reorders = {RISK_UNICODE, "reorders the text that a reviewer sees", REMEDY};
static const Hazard hides = {RISK_UNICODE, "is invisible to a reviewer", REMEDY};
static const Hazard breaks = {
    RISK_UNICODE, "ends a line for a compiler but not in a diff, so code can hide behind a comment",
    "Use a plain line end, or write it as an escape."};

enum { BLACK_FLAG = 0x1F3F4, KEYCAP = 0x20E3, FLAG_TAGS_LIMIT = 7, ASCII_END = 0x80 };

/* Where a character has an honest use. */
typedef enum { NOWHERE, IN_WORDS, AFTER_SYMBOL, IN_FLAG } LegitimateUse;

typedef struct {
    gunichar first, last;
    const Hazard *hazard;
    LegitimateUse use;
} CharacterRange;

static const CharacterRange ranges[] = {
    {0x000D, 0x000D, &breaks, NOWHERE},       /* a carriage return without its line feed */
    {0x00AD, 0x00AD, &hides, IN_WORDS},       /* soft hyphen */
    {0x034F, 0x034F, &hides, IN_WORDS},       /* grapheme joiner */
    {0x061C, 0x061C, &reorders, IN_WORDS},    /* Arabic letter mark */
    {0x115F, 0x1160, &hides, NOWHERE},        /* Hangul fillers, which are valid names */
    {0x180E, 0x180E, &hides, IN_WORDS},       /* Mongolian vowel separator */
    {0x200B, 0x200D, &hides, IN_WORDS},       /* zero-width space and joiners */
    {0x200E, 0x200F, &reorders, IN_WORDS},    /* direction marks */
    {0x2028, 0x2029, &breaks, NOWHERE},       /* line and paragraph separators */
    {0x202A, 0x202E, &reorders, NOWHERE},     /* embeddings and overrides */
    {0x2060, 0x2064, &hides, IN_WORDS},       /* word joiner and invisible operators */
    {0x2066, 0x2069, &reorders, NOWHERE},     /* isolates */
    {0x3164, 0x3164, &hides, NOWHERE},        /* Hangul filler */
    {0xFE00, 0xFE0F, &hides, AFTER_SYMBOL},   /* variation selectors */
    {0xFEFF, 0xFEFF, &hides, NOWHERE},        /* a byte order mark past the start */
    {0xFFA0, 0xFFA0, &hides, NOWHERE},        /* half-width Hangul filler */
    {0xE0000, 0xE007F, &hides, IN_FLAG},      /* tags, a hidden copy of ASCII */
    {0xE0100, 0xE01EF, &hides, AFTER_SYMBOL}, /* more variation selectors */
};

/* What stands around a character. */
typedef struct {
    gunichar visible; /* the last character before it that can be seen */
    unsigned hidden;  /* the invisible ones since then */
    gunichar next;
} Neighbours;

static const CharacterRange *find_range(gunichar character)
{
    for (size_t i = 0; i < G_N_ELEMENTS(ranges) && character >= ranges[i].first; i++) {
        if (character <= ranges[i].last)
            return &ranges[i];
    }
    return NULL;
}

static bool is_legitimate(LegitimateUse use, const Neighbours *around)
{
    bool after_script = around->visible >= ASCII_END;
    bool before_script = around->next >= ASCII_END && find_range(around->next) == NULL;
    switch (use) {
    case IN_WORDS:
        return around->hidden <= 1 && (after_script || before_script);
    case AFTER_SYMBOL:
        return around->hidden <= 1 && (after_script || around->next == KEYCAP);
    case IN_FLAG:
        return around->visible == BLACK_FLAG && around->hidden < FLAG_TAGS_LIMIT;
    default:
        return false;
    }
}

/* Reads one character. A byte that starts none stands for a question mark. */
static gunichar take_character(const char **at, const char *end)
{
    if (*at == end)
        return ' ';
    gunichar character = g_utf8_get_char_validated(*at, end - *at);
    bool valid = g_unichar_validate(character);
    *at = valid ? g_utf8_next_char(*at) : *at + 1;
    return valid ? character : '?';
}

static void scan_line(Hits *hits, const Line *line)
{
    const char *at = line->start;
    const char *end = at + line->length;
    Neighbours around = {.visible = ' ', .next = take_character(&at, end)};
    for (bool more = line->length > 0; more;) {
        gunichar character = around.next;
        more = at < end;
        around.next = take_character(&at, end);
        const CharacterRange *range = find_range(character);
        if (range != NULL && !is_legitimate(range->use, &around)) {
            g_autofree char *name = g_strdup_printf("U+%04X", character);
            hit_describe(hits_add(hits, range->hazard, name, line->number), line->start,
                         line->length);
            return;
        }
        around.hidden = range != NULL ? around.hidden + 1 : 0;
        around.visible = range != NULL ? around.visible : character;
    }
}

static bool is_plain(const Line *line)
{
    guchar all = 0;
    for (size_t i = 0; i < line->length; i++)
        all |= (guchar)line->start[i];
    return all < ASCII_END && memchr(line->start, '\r', line->length) == NULL;
}

/* Programs, their settings and the instructions that coding assistants follow; not translations
 * or other prose, which have a use for these characters. */
static bool wants_source(const char *path)
{
    const char *source =
        "(?i)(\\.(pyi|pyw|sh|bash|zsh|ksh|ps1|bat|cmd|sql|tf|tfvars|hcl|ya?ml|toml|json|cfg|ini|mk|"
        "cmake|gradle|groovy|kts|m|mm|r|jl|hs|ml|clj|sol|proto|astro|mdc|dockerfile)|"
        "(^|/)(\\.?[^./]+|Dockerfile\\..*|CMakeLists\\.txt|requirements[^/]*\\.txt|go\\.mod|"
        "(AGENTS|CLAUDE|GEMINI|SKILL|copilot-instructions)\\.md))$";
    const char *prose = "(?i)(^|/)(locales?|i18n|l10n|lang|translations?)/.*\\.(json|ya?ml|toml|"
                        "ini)$|(^|/)(authors|contributors|news|change(log|s)|\\.mailmap)$";
    return path_is_code(path) || (pattern_finds(source, path) && !pattern_finds(prose, path));
}

static bool scan_unicode(Scan *scan, GError **error)
{
    const Blob *file = scan->file;
    bool is_binary = memchr(file->bytes, '\0', file->size) != NULL;
    if (is_binary && !path_is_code(file->path) && !g_str_has_prefix(file->bytes, "#!"))
        return true;
    for (Line line = {0}; text_next_line(file, &line);) {
        if (!is_plain(&line))
            scan_line(scan->hits, &line);
        if (scan->hits->len > SCAN_HIT_LIMIT)
            return scan_may_continue(scan, error);
    }
    return true;
}

const Scanner scanner_unicode = {wants_source, scan_unicode};
