/* Each anchor is filed under a hash of its rarest three bytes, whatever their case. The pass hashes
 * three bytes at every offset, and nearly always finds an empty slot. */
#include "checks/secrets/engine/prefilter.h"

#define CASE_BITS 0x202020U
#define HASH_MULTIPLIER 0x9E3779B1U

enum { GRAM = 3, HASH_BITS = 15, ANCHOR_LIMIT = 1024, STRIDE = 8 };

typedef struct {
    const SecretFormat *format;
    const char *text;
    guint8 length;
    guint8 gram_offset;
    bool any_case;
    guint16 next; /* in the same slot; 0 ends the chain */
} Anchor;

typedef struct {
    guint16 slots[1 << HASH_BITS];
    Anchor anchors[ANCHOR_LIMIT];
    guint16 count;
} AnchorIndex;

/* The top byte of `word` plays no part. */
static inline size_t slot_of_word(guint32 word)
{
    return ((word | CASE_BITS) * (HASH_MULTIPLIER << CHAR_BIT)) >> (32 - HASH_BITS);
}

static size_t slot_of(const char *gram)
{
    guint32 word = 0;
    memcpy(&word, gram, GRAM);
    return slot_of_word(GUINT32_FROM_LE(word));
}

/* Reads one byte past the gram, which is quicker. */
static inline size_t slot_within(const char *gram)
{
    guint32 word;
    memcpy(&word, gram, sizeof word);
    return slot_of_word(GUINT32_FROM_LE(word));
}

static size_t rarity(const char *gram)
{
    static const char commonest_first[] = " -etsrinao_lcdpfum0.hg/\"'=:b1yvxw2k";
    size_t sum = 0;
    for (size_t i = 0; i < GRAM; i++)
        sum += strchrnul(commonest_first, g_ascii_tolower(gram[i])) - commonest_first;
    return sum;
}

static void add_anchor(AnchorIndex *index, const SecretFormat *format, const char *text,
                       size_t length)
{
    g_assert(length >= GRAM && length <= G_MAXUINT8 && index->count + 1 < ANCHOR_LIMIT);
    size_t rarest = 0;
    for (size_t offset = 1; offset + GRAM <= length; offset++) {
        if (rarity(text + offset) > rarity(text + rarest))
            rarest = offset;
    }
    guint16 *slot = &index->slots[slot_of(text + rarest)];
    bool any_case = format->shape == SHAPE_KEYWORD || format->shape == SHAPE_INTRODUCED;
    index->anchors[++index->count] = (Anchor){format, text, length, rarest, any_case, *slot};
    *slot = index->count;
}

static const AnchorIndex *the_index(void)
{
    static AnchorIndex index;
    static size_t built;
    if (g_once_init_enter(&built)) {
        for (size_t i = 0; i < secret_format_count; i++) {
            for (const char *text = secret_formats[i].anchors; !text_empty(text);) {
                size_t length = strcspn(text, "|");
                add_anchor(&index, &secret_formats[i], text, length);
                text += length + (text[length] == '|');
            }
        }
        g_once_init_leave(&built, 1);
    }
    return &index;
}

static bool anchor_is_at(const Anchor *anchor, const char *bytes)
{
    for (size_t i = 0; i < anchor->length; i++) {
        bool folds = anchor->any_case && g_ascii_isupper(bytes[i]);
        if ((folds ? bytes[i] - 'A' + 'a' : bytes[i]) != anchor->text[i])
            return false;
    }
    return true;
}

static void report(const AnchorIndex *index, guint16 first, const Blob *text, size_t gram,
                   AnchorHandler handler, void *data)
{
    for (guint16 i = first; i != 0; i = index->anchors[i].next) {
        const Anchor *anchor = &index->anchors[i];
        size_t start = gram - anchor->gram_offset;
        if (gram >= anchor->gram_offset && start + anchor->length <= text->size &&
            anchor_is_at(anchor, text->bytes + start))
            handler(data, anchor->format, start, start + anchor->length);
    }
}

void prefilter_run(const Blob *text, AnchorHandler handler, void *data)
{
    const AnchorIndex *index = the_index();
    const char *bytes = text->bytes;
    const size_t size = text->size;
    size_t at = 0;
    for (; at + STRIDE + GRAM <= size; at += STRIDE) {
#pragma GCC unroll 8
        for (size_t i = at; i < at + STRIDE; i++) {
            guint16 first = index->slots[slot_within(bytes + i)];
            if (G_UNLIKELY(first != 0))
                report(index, first, text, i, handler, data);
        }
    }
    for (; at + GRAM <= size; at++)
        report(index, index->slots[slot_of(bytes + at)], text, at, handler, data);
}
