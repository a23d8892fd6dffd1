#include "checks/output/noise.h"

#include "gate/base/regex.h"

static const struct {
    LineKind kind;
    const char *pattern;
} kinds[] = {
    /* Blanks, rulers, pointers at a column, and the edge of quoted source. */
    {LINE_NOISE, "^\\s*+(?:[\\d>| ]*\\|)?[\\s~^]*+$|^\\W{0,2}+[-=_*⎯ ]{8,}+$|^\\s*+\\?[\\s^+-]*+$"},
    /* Passing and skipped rows. */
    {LINE_NOISE,
     "^\\s*+(?:✓|✔|√|○|ok\\b|PASS(?:ED)?\\b|SKIP\\b|--- (?:PASS|SKIP)|=== [A-Z]++ |"
     "\\[ *+(?:RUN|OK|PASS|PASSED|SKIPPED|-++|=++) *+]|# Subtest: |[.FEsxS]++(?: ++\\[ "
     "*+\\d++%])?$)|"
     "(?:\\.\\.\\.? *+(?:ok|OK|ignored|skipped.*)|[:\\s](?:PASS(?:ED)?|SKIPPED|IGNORE))(?: ++\\[ "
     "*+\\d++%])?$|"
     "\\.\\.\\. ++Passed ++[\\d.]++ sec$"},
    /* Progress, and the commands that a build echoes. */
    {LINE_NOISE,
     "^(?:\\[ *+\\d++(?:%|/\\d++)] |\\[(?:INFO|DEBUG)]|-- [A-Z]|> Task :|FAILED: \\S++$|"
     "\\S*make(?:\\[\\d++])?: (?:Entering|Leaving)|ninja: Entering|> \\S+?@\\S++ \\S++$|"
     " ++(?:Compiling|Finished|Running|Downloaded|Start ++\\d++:) |# [\\w.-]++/\\S++(?: "
     "\\[\\S+])?$|"
     "(?:\\S*/)?(?:cc|c\\+\\+|gcc|g\\+\\+|clang(?:\\+\\+)?|ccache|g?make) (?!.*error:)|"
     "\\S+?: (?:In (?:\\w++ )?(?:function|instantiation)|At top level))"},
    /* Advice, and headings that say only that something failed. */
    {LINE_NOISE,
     "^\\s*+(?:note: run with|• |● Test suite failed|Jest (?:encountered|failed to parse)|"
     "\\(compared using |Use -v|Omitting \\d++ identical|Skipping \\d++ identical|"
     "\\[ERROR] COMPILATION ERROR|throw (?:new \\w++\\(\\w++\\)|err);$|Error$|"
     "FAIL, with status|[\\w\\\\]++::test\\w*+$)"},
    {LINE_FRAME, "^\\s*+(?:at \\S.*(?::\\d++|<anonymous>|Native Method|Unknown Source|index "
                 "\\d++)\\)?(?: \\{)?$|"
                 "❯ \\S.*:\\d++$|(?:from|#) \\S+?:\\d++:in |\\.\\.\\. \\d++ (?:more|common frames)|"
                 "stack backtrace:|goroutine \\d++ \\[|#\\d++ (?:0x|/|\\{main})|Stack trace:|"
                 "Shadow bytes around|stack: [|>]|\\S+\\.php:\\d++$|Require stack:)"},
    {LINE_FOOTER,
     "^(?:\\S*make(?:\\[\\d++])?: (?:\\*\\*\\* (?:\\[.*] Error \\d|Waiting)|Target .* not remade)|"
     "ninja: build stopped|"
     "npm (?:ERR!|error)(?:$| ++(?:code|errno|path|command|workspace|location|in workspace|at "
     "location|"
     "Lifecycle|Error: command failed|Exit status|Failed at|Test failed|This is probably|A "
     "complete log|\\S+@\\S+ \\S+: |\\S+\\.log$))|\\W*+(?:ELIFECYCLE|ERR_PNPM_RECURSIVE)|"
     "error Command failed|info Visit |error: script \"|collect2: error|"
     "clang\\S*: error: linker command|compilation terminated|Could not rebuild|"
     "error: (?:could not compile|aborting due|test failed|\\d++ targets? failed)|"
     "For more information about |Some errors have detailed|rake aborted|Command failed with "
     "status|"
     "\\[ERROR] *+(?:$|-> \\[Help|\\[Help|To see the full|Re-run Maven|For more information|"
     "After correcting|Please refer to|Failed to execute goal .*(?:Compilation failure|test "
     "failures))|"
     "FAILURE: Build failed|\\* Try:|BUILD FAILED|Node\\.js v\\d|exit status \\d|FAIL(?:\\t.*)?$|"
     "Errors while running CTest|Found \\d++ errors?\\b|"
     "(?:\\d++ warnings? and )?\\d++ (?:errors?|warnings?)(?: generated\\.)?$|"
     "\\d++ (?:Tests|examples?,|runs,) \\d|Ran \\d++ tests? in|FAILED \\(|test result: |failures:$|"
     "Finished in \\d|No examples found|Test(?:s| Suites): |\\W*+Looks like you "
     "failed|1\\.\\.\\d++$)"},
    {LINE_WARNING,
     "^(?:\\S+?:\\d++(?::\\d++)?: (?:warning|note):|warning(?:\\[\\w++])?: |\\[WARN(?:ING)?] |"
     "npm (?:WARN|warn) |w: )|^\\S++ \\w*Warning: "},
};

LineKind line_kind_of(const char *line)
{
    static GRegex *compiled[G_N_ELEMENTS(kinds)];
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        if (regex_finds(regex_once(&compiled[i], kinds[i].pattern), line))
            return kinds[i].kind;
    }
    return LINE_TEXT;
}
