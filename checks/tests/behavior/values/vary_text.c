#include "checks/tests/behavior/values/vary.h"

enum { TEXT_LIMIT = 1000, CONSTANT_TRIES = 4 };

static const char *const spaces[] = {" ", " ", " ", "  ", "\t", "\n", "\n", "\r\n", "\u00a0"};
static const char *const scripts[] = {"é", "É", "ß", "İ", "я", "漢", "٣", "😀", "e\u0301"};
static const char signs[] = "./\\-_,:;=&?#%+*@'\"()[]{}<>$!|~^01aAzZ";

/* A part of a text that starts and ends between letters. */
typedef struct {
    size_t start, end;
} Span;

static size_t align(const char *text, size_t at)
{
    while ((text[at] & 0xc0) == 0x80)
        at++;
    return at;
}

static int class_of(char byte)
{
    return g_ascii_isdigit(byte) ? 1 : g_ascii_isalpha(byte) || (byte & 0x80) != 0 ? 2 : 0;
}

/* A word, a number or one other sign. */
static Span pick_token(const Material *material, const char *text)
{
    size_t start = material_pick(material, strlen(text));
    size_t end = start + (text[start] != '\0');
    int class = class_of(text[start]);
    while (class != 0 && start > 0 && class_of(text[start - 1]) == class)
        start--;
    while (class != 0 && class_of(text[end]) == class)
        end++;
    return (Span){start, end};
}

static size_t pick_place(const Material *material, const char *text)
{
    switch (material_pick(material, 6)) {
    case 0:
        return 0;
    case 1 ... 2:
        return strlen(text);
    case 3:
        return align(text, material_pick(material, strlen(text) + 1));
    default:
        return pick_token(material, text).start;
    }
}

/* One of the constants, in any case, and perhaps the word after it. Empty if it has none. */
static Span pick_constant(const Material *material, const char *text)
{
    for (int i = 0; i < CONSTANT_TRIES; i++) {
        const char *constant = json_string_value(material_pick_from(material, material->texts));
        if (text_empty(constant))
            continue;
        const char *found = strcasestr(text + material_pick(material, strlen(text)), constant)
                                ?: strcasestr(text, constant);
        if (found == NULL)
            continue;
        Span span = {found - text, found - text + strlen(constant)};
        int class = material_chance(material, 30) ? class_of(text[span.end]) : 0;
        while (class != 0 && class_of(text[span.end]) == class)
            span.end++;
        return span;
    }
    return (Span){0};
}

static Span pick_span(const Material *material, const char *text)
{
    size_t one = pick_place(material, text);
    if (material_chance(material, 40))
        return pick_token(material, text);
    size_t other = material_chance(material, 30) ? align(text, one + (text[one] != '\0'))
                                                 : pick_place(material, text);
    return (Span){MIN(one, other), MAX(one, other)};
}

static char *pick_part(const Material *material, const json_t *texts, unsigned percent_whole)
{
    const char *text = json_string_value(material_pick_from(material, texts));
    if (text == NULL || material_chance(material, percent_whole))
        return g_strdup(text);
    const Span span = pick_span(material, text);
    return g_strndup(text + span.start, span.end - span.start);
}

static char *pick_piece(const Material *material, const char *position)
{
    const char *pattern = json_string_value(material_pick_from(material, material->patterns));
    char *piece = NULL;
    switch (material_pick(material, 20)) {
    case 0 ... 6:
        piece = pick_part(material, material->texts, 85);
        break;
    case 7 ... 9:
        piece = pattern != NULL ? vary_match(material, pattern) : NULL;
        break;
    case 10 ... 11:
        piece = pick_part(material, pool_get(material->pool, position), 20);
        break;
    case 12 ... 13:
        piece = pick_part(material, material->own_texts, 40);
        break;
    case 14 ... 15:
        return g_strdup(MATERIAL_PICK(material, spaces));
    case 16:
        return g_strdup(MATERIAL_PICK(material, scripts));
    default:
        break;
    }
    return piece ?: g_strnfill(1, signs[material_pick(material, strlen(signs))]);
}

static char *vary_digits(const Material *material, const char *digits)
{
    if (material_chance(material, 12))
        return g_strconcat("0", digits, NULL);
    g_autoptr(Value) number = json_integer(g_ascii_strtoll(digits, NULL, 10));
    g_autoptr(Value) varied = vary_number(material, number);
    return g_strdup_printf("%.15g", json_number_value(varied));
}

static char *repeat(const Material *material, const char *part)
{
    double constant = json_number_value(material_pick_from(material, material->numbers));
    size_t count = material_chance(material, 70) ? 2
                   : constant > 2 && constant < TEXT_LIMIT
                       ? (size_t)constant - 1 + material_pick(material, 3)
                       : 3 + material_pick(material, 70);
    GString *text = g_string_new(NULL);
    while (count-- > 0 && text->len <= TEXT_LIMIT)
        g_string_append(text, part);
    return g_string_free(text, false);
}

static char *change_case(const char *part)
{
    g_autofree char *upper = g_utf8_strup(part, -1);
    return text_equal(upper, part) ? g_utf8_strdown(part, -1) : g_steal_pointer(&upper);
}

/* What takes the place of `*span`, which it may move. */
static char *choose_edit(const Material *material, const char *text, const char *position,
                         Span *span)
{
    size_t choice = material_pick(material, 24);
    if (choice < 3)
        *span = (Span){0, strlen(text)};
    else if (choice >= 20)
        *span = pick_token(material, text);
    g_autofree char *part = g_strndup(text + span->start, span->end - span->start);
    switch (choice) {
    case 0:
        return g_strdup(material_chance(material, 50) ? "" : "a");
    case 3 ... 5:
        return g_strdup("");
    case 2:
    case 6:
        return change_case(part);
    case 7 ... 8:
        return repeat(material, part);
    case 9 ... 16:
        span->start = span->end = pick_place(material, text);
        return pick_piece(material, position);
    default:
        return g_ascii_isdigit(*part) && choice >= 20 ? vary_digits(material, part)
                                                      : pick_piece(material, position);
    }
}

/* The code looks for this part, so its case, its count and its neighbours matter. */
static char *edit_constant(const Material *material, const char *text, const char *position,
                           Span span)
{
    g_autofree char *part = g_strndup(text + span.start, span.end - span.start);
    g_autofree char *piece = pick_piece(material, position);
    switch (material_pick(material, 6)) {
    case 0 ... 1:
        return change_case(part);
    case 2:
        return repeat(material, part);
    case 3:
        return g_strconcat(piece, part, NULL);
    case 4:
        return g_strconcat(part, piece, NULL);
    default:
        return g_steal_pointer(&piece);
    }
}

Value *vary_text(const Material *material, const char *text, const char *position)
{
    Span span = material_chance(material, 25) ? pick_constant(material, text) : (Span){0};
    bool is_constant = span.end > 0;
    if (!is_constant)
        span = pick_span(material, text);
    g_autofree char *edit = is_constant ? edit_constant(material, text, position, span)
                                        : choose_edit(material, text, position, &span);
    g_autofree char *varied =
        g_strdup_printf("%.*s%s%s", (int)span.start, text, edit, text + span.end);
    return json_text(strlen(varied) <= MAX(TEXT_LIMIT, strlen(text)) ? varied : text);
}
