#include "checks/risky/config/containers.h"
#include "checks/risky/hazards.h"
#include "checks/risky/shell/shell.h"
#include "gate/base/regex.h"

typedef struct {
    const char *regex; /* for a whole instruction */
    const char *subject;
    const Hazard *hazard;
} InstructionPattern;

#define RUN_FLAGS "(?i)^\\s*RUN(\\s|\\\\\\n|--\\S+)*"

static const InstructionPattern patterns[] = {
    {RUN_FLAGS "--security=insecure", "RUN --security=insecure", &hazard_privileged},
    {RUN_FLAGS "--network=host", "RUN --network=host", &hazard_host_namespace},
    {RUN_FLAGS "--mount=\\S*" RUNTIME_SOCKET, "RUN --mount", &hazard_docker_socket},
    {"(?is)^\\s*VOLUME\\s.*" RUNTIME_SOCKET, "VOLUME", &hazard_docker_socket},
    {"(?i)^\\s*(COPY|ADD)\\s.*--chmod=0?[0-7][0-7][2367]\\b", "--chmod", &hazard_writable},
    {"(?is)^\\s*ENV\\s.*\\bNODE_TLS_REJECT_UNAUTHORIZED[= ][\"']?0", "NODE_TLS_REJECT_UNAUTHORIZED",
     &hazard_certificate},
};

static bool line_matches(const char *regex, const Line *line)
{
    return pattern_finds_in(regex, line->start, line->length);
}

static void read_heredoc(const Blob *file, Line *line, GString *instruction)
{
    g_autofree char *name =
        regex_capture(REGEX("(?<!<)<<-?[\"']?([A-Za-z_]\\w*)"), instruction->str);
    while (name != NULL && text_next_line(file, line)) {
        g_autofree char *text = g_strndup(line->start, line->length);
        g_string_append_printf(instruction, "\n%s", text);
        if (text_equal(g_strstrip(text), name))
            return;
    }
}

/* The instruction that starts on `line`, with as many lines as it has in the file. */
static char *read_instruction(const Blob *file, Line *line)
{
    GString *instruction = g_string_new_len(line->start, (gssize)line->length);
    for (bool continues = line_matches("\\\\\\s*$", line);
         continues && text_next_line(file, line);) {
        g_string_append_c(instruction, '\n');
        if (line_matches("^\\s*(#|$)", line)) {
            g_string_append_c(instruction, '\\');
            continue;
        }
        g_string_append_len(instruction, line->start, (gssize)line->length);
        continues = line_matches("\\\\\\s*$", line);
    }
    read_heredoc(file, line, instruction);
    return g_string_free(instruction, FALSE);
}

/* Leaves only the script of a RUN instruction, in its place. False for any other instruction. */
static bool blank_to_script(char *instruction)
{
    g_autofree char *prefix = regex_capture(
        REGEX("(?i)^(\\s*RUN(\\s|\\\\\\n|--\\S+)+(<<-?[\"']?\\w+[\"']?(?=\\n))?)"), instruction);
    for (size_t i = 0; prefix != NULL && prefix[i] != '\0'; i++)
        instruction[i] = prefix[i] == '\n' ? '\n' : ' ';
    /* The list form, `["sh", "-c", "..."]`, reads as a command once its punctuation is gone. */
    if (prefix != NULL && g_str_has_prefix(instruction + strlen(prefix), "[\""))
        g_strdelimit(instruction, "[],", ' ');
    return prefix != NULL;
}

static bool wants_dockerfile(const char *path)
{
    return pattern_finds("(?i)(^|/|\\.)(docker|container)file([.-](?!md$|py$|go$|[jt]s$)[^/]*)?$",
                         path);
}

static bool scan_dockerfile(Scan *scan, GError **error)
{
    if (!parser_check_size(scan->file, error))
        return false;
    for (Line line = {0}; text_next_line(scan->file, &line);) {
        if (line_matches("^\\s*(#|$)", &line))
            continue;
        unsigned first_line = line.number;
        g_autofree char *instruction = read_instruction(scan->file, &line);
        for (size_t i = 0; i < G_N_ELEMENTS(patterns); i++) {
            if (pattern_finds(patterns[i].regex, instruction))
                hits_add(scan->hits, patterns[i].hazard, patterns[i].subject, first_line)
                    ->last_line = line.number;
        }
        if (blank_to_script(instruction) &&
            !shell_scan_embedded(scan, instruction, first_line, error))
            return false;
    }
    return scan_may_continue(scan, error);
}

const Scanner scanner_dockerfile = {wants_dockerfile, scan_dockerfile};
