#include "checks/secrets/scrub.h"

#include <criterion/criterion.h>

#include "gate/base/text.h"

#define REDACTED "[redacted]"
#define DASHES "-----"

static char *random_text(unsigned seed, size_t length)
{
    static const char digits[] = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
    g_autoptr(GRand) generator = g_rand_new_with_seed(seed);
    char *text = g_malloc0(length + 1);
    for (size_t i = 0; i < length; i++)
        text[i] = digits[g_rand_int_range(generator, 0, (int)strlen(digits))];
    return text;
}

static char *scrub_in_pieces(const Scrubber *scrubber, const char *text, size_t piece)
{
    g_autoptr(ScrubStream) stream = scrub_stream_new(scrubber);
    GString *out = g_string_new(NULL);
    for (size_t at = 0, size = strlen(text); at < size; at += piece)
        scrub_stream_feed(stream, text + at, MIN(piece, size - at), out);
    scrub_stream_finish(stream, out);
    return g_string_free(out, FALSE);
}

/* However the text arrives, it comes out the same. */
static void expect_scrubbed(const Scrubber *scrubber, const char *text, const char *expected)
{
    g_autoptr(GString) whole = g_string_new(NULL);
    scrubber_append(scrubber, text, strlen(text), whole);
    cr_expect_str_eq(whole->str, expected);
    static const size_t pieces[] = {1, 7, 64, 4096};
    for (size_t i = 0; i < G_N_ELEMENTS(pieces); i++) {
        g_autofree char *streamed = scrub_in_pieces(scrubber, text, pieces[i]);
        cr_expect_str_eq(streamed, expected, "in pieces of %zu: %.300s", pieces[i], streamed);
    }
}

static char *fill(const char *template, const char *value)
{
    GString *text = g_string_new(template);
    g_string_replace(text, "VALUE", value, 0);
    return g_string_free(text, FALSE);
}

static void expect_value_scrubbed(const Scrubber *scrubber, const char *template, const char *value)
{
    g_autofree char *text = fill(template, value);
    g_autofree char *expected = fill(template, REDACTED);
    expect_scrubbed(scrubber, text, expected);
}

static const Policy plain_policy;

Test(scrub, tokens_go_and_their_surroundings_stay)
{
    g_autoptr(Scrubber) scrubber = scrubber_new(&plain_policy, NULL);
    g_autofree char *body = random_text(1, 36);
    g_autofree char *token = g_strconcat("ghp_", body, NULL);
    FOR_EACH_STRING(template, STRINGS("VALUE", "a VALUE, VALUE\r\nb\n", "\033[31mVALUE\033[0m\n",
                                      "one\\nVALUE", "\xFF VALUE \xC3", "no secret\n\n"))
        expect_value_scrubbed(scrubber, template, token);
    FOR_EACH_STRING(template, STRINGS("password=VALUE\n", "amqp://a:VALUE@localhost/",
                                      "kind: Secret\nstringData:\n  signing: VALUE\n",
                                      "data:\n  signing: VALUE\nkind: Secret\n"))
        expect_value_scrubbed(scrubber, template, body);
}

Test(scrub, what_a_test_runner_leaves_of_a_token_goes_too)
{
    g_autoptr(Scrubber) scrubber = scrubber_new(&plain_policy, NULL);
    for (unsigned seed = 0; seed < 20; seed++) {
        g_autofree char *body = random_text(seed, 36);
        FOR_EACH_STRING(gap, STRINGS("...", "…", "[15 chars]")) {
            g_autofree char *value = g_strdup_printf("ghp_%.8s%s%s", body, gap, body + 23);
            expect_value_scrubbed(scrubber, "assert 'VALUE' == 'x'\n", value);
        }
    }
    FOR_EACH_STRING(plain, STRINGS("a1b2c3d4...e4f5a6b7\n", "Building x86_64-linux-gnu...\n",
                                   "f(...selectedItems2)\n", "'calculateTot...untForOrders'\n",
                                   "....F...\n", "[1234567890, 12...34567890123]\n"))
        expect_scrubbed(scrubber, plain, plain);
}

Test(scrub, a_token_is_found_at_any_offset_of_an_endless_line)
{
    g_autoptr(Scrubber) scrubber = scrubber_new(&plain_policy, NULL);
    g_autofree char *body = random_text(2, 36);
    g_autofree char *token = g_strconcat("npm_", body, NULL);
    g_autoptr(GString) template = g_string_new(NULL);
    while (template->len < 60 * KIB)
        g_string_append(template, "VALUE, ");
    expect_value_scrubbed(scrubber, template->str, token);
}

Test(scrub, a_private_key_goes_whole_even_without_its_last_line)
{
    g_autoptr(Scrubber) scrubber = scrubber_new(&plain_policy, NULL);
    g_autoptr(GString) key = g_string_new("before\n" DASHES "BEGIN PRIVATE KEY" DASHES);
    for (unsigned i = 0; i < 25; i++) {
        g_autofree char *line = random_text(i, 64);
        g_string_append_printf(key, "\nE   %s", line);
    }
    expect_scrubbed(scrubber, key->str, "before\n" REDACTED);
    g_string_append(key, "\nE   k3Zq==\n" DASHES "END PRIVATE KEY" DASHES "\nafter\n");
    expect_scrubbed(scrubber, key->str,
                    "before\n" REDACTED DASHES "END PRIVATE KEY" DASHES "\nafter\n");
}

Test(scrub, a_long_key_goes_whole_from_a_log_of_json_lines)
{
    g_autoptr(Scrubber) scrubber = scrubber_new(&plain_policy, NULL);
    g_autoptr(GString) log = g_string_new("{\"text\": \"" DASHES "BEGIN PRIVATE KEY" DASHES);
    for (unsigned i = 0; i < 50; i++) {
        g_autofree char *line = random_text(i, 64);
        g_string_append_printf(log, "\"}\n{\"level\": \"debug\", \"text\": \"%s", line);
    }
    g_string_append(log, "\"}\n{\"text\": \"" DASHES "END PRIVATE KEY" DASHES "\"}\n");
    expect_scrubbed(scrubber, log->str,
                    "{\"text\": \"" REDACTED DASHES "END PRIVATE KEY" DASHES "\"}\n");
}

Test(scrub, literals_go_in_any_encoding)
{
    const char *literal = "open/the+pod bay doors";
    g_autoptr(Scrubber) scrubber =
        scrubber_new(&plain_policy, STRINGS(literal, "", "first line\nsecond line", "ab"));
    expect_value_scrubbed(scrubber, "xVALUEx ab\n", literal);
    expect_value_scrubbed(scrubber, "?q=VALUE&r\n", "open%2Fthe%2Bpod%20bay%20doors");
    expect_value_scrubbed(scrubber, "VALUE!", "open/\033[1mthe\033[0m+pod bay doors");
    expect_value_scrubbed(scrubber, "> VALUE\r\n", "second line");
    g_autofree char *encoded = g_base64_encode((const guchar *)literal, strlen(literal));
    expect_scrubbed(scrubber, encoded, REDACTED "==");
}

Test(scrub, a_short_literal_goes_in_base64_too)
{
    g_autoptr(Scrubber) scrubber = scrubber_new(&plain_policy, STRINGS("tulip-42x"));
    g_autofree char *encoded = g_base64_encode((const guchar *)"tulip-42x", strlen("tulip-42x"));
    expect_value_scrubbed(scrubber, "got VALUE\n", encoded);
}

Test(scrub, redact_patterns_take_out_personal_data)
{
    const Policy policy = {.redact = STRINGS("\\b\\d{12}\\b", "^Name: \\K.+")};
    g_autoptr(Scrubber) scrubber = scrubber_new(&policy, NULL);
    expect_value_scrubbed(scrubber, "id VALUE, not 1234567890123\nName: VALUE\n", "839201746552");
}

Test(scrub, text_on_which_a_pattern_gives_up_is_withheld)
{
    const Policy policy = {.redact = STRINGS("(a+)+\\d")};
    g_autoptr(Scrubber) scrubber = scrubber_new(&policy, NULL);
    g_autofree char *run = g_strnfill(80, 'a');
    g_autofree char *text = g_strconcat(run, "!1", NULL);
    expect_scrubbed(scrubber, text, REDACTED);
}

Test(scrub, a_stream_passes_whole_lines_on_at_once)
{
    g_autoptr(Scrubber) scrubber = scrubber_new(&plain_policy, NULL);
    g_autoptr(ScrubStream) stream = scrub_stream_new(scrubber);
    g_autoptr(GString) out = g_string_new(NULL);
    scrub_stream_feed(stream, "one\ntw", strlen("one\ntw"), out);
    cr_assert_str_eq(out->str, "one\n");
}

Test(scrub, variables_are_secret_by_name_or_by_looks)
{
    g_autofree char *random = random_text(3, 32);
    cr_expect(scrubber_variable_is_secret("DB_PASSWORD", "tulips"));
    cr_expect(scrubber_variable_is_secret("deploy_key", "1234"));
    cr_expect(scrubber_variable_is_secret("LICENCE", random));
    cr_expect_not(scrubber_variable_is_secret("TZ", "America/Argentina/Buenos_Aires"));
    cr_expect_not(scrubber_variable_is_secret("USE_TOKEN", "false"));
    cr_expect_not(scrubber_variable_is_secret("TOKENIZERS_PARALLELISM", "always"));
    cr_expect_not(scrubber_variable_is_secret("KEYBOARD", "dvorak"));
    cr_expect_not(scrubber_variable_is_secret("API_TOKEN", ""));
}
