#include "checks/ci/import/variables.h"

#include "checks/ci/files/document.h"
#include "gate/base/regex.h"

/* They steer the CI system, an installer or the output, or the sandbox sets them. */
static const char ignored[] =
    "(?i)^(CI|PATH|HOME|TERM|TMPDIR|SHELL|USER|CC|CXX|VIRTUAL_ENV|GOPATH|GOPROXY|GOTOOLCHAIN|"
    "GO111MODULE|RUST_BACKTRACE|RUSTDOCFLAGS|RUSTC_WRAPPER|MAKEFLAGS|HUSKY|DEBIAN_FRONTEND|"
    "PYTHON(UNBUFFERED|DONTWRITEBYTECODE|HASHSEED)|(MAVEN|GRADLE)_\\w+|XDEBUG_MODE|TOXENV|"
    "(GITHUB|GH|GIT|GATE|CI|RUNNER|ACTIONS|LD|TOX|NOX|UV|PIP|POETRY|PDM|COMPOSER|BUNDLE|YARN|NPM|"
    "CARGO|"
    "RUSTUP|"
    "S?CCACHE|COVERAGE|COVERALLS|CODECOV|TURBO|DOCKER|SSL)_\\w+|\\w*(COLORS?|_PROXY|_VERSION|_"
    "LATEST)"
    "|CLICOLOR\\w*|COVERAGE)$";

json_t *ci_variables_of(const CiCommand *command)
{
    json_t *variables = json_object();
    const GRegex *top = REGEX("\\$\\{?(GITHUB_WORKSPACE|CI_PROJECT_DIR|PWD)\\b}?");
    FOR_EACH_MEMBER(name, member, command->env) {
        if (pattern_finds(ignored, name) || !regex_finds(REGEX("^[A-Za-z_]\\w*+\\z"), name))
            continue;
        const char *written = json_is_null(member) ? "" : ci_text(member) ?: CI_UNKNOWN;
        g_autofree char *value =
            text_equal(command->dir, ".") ? regex_replace(top, written, ".") : g_strdup(written);
        /* With a newer compiler these would fail the base, and no test could run. */
        if (g_str_has_suffix(name, "FLAGS")) {
            g_autofree char *rest =
                regex_remove(REGEX("(-D ?|--deny[ =])warnings|-Werror\\S*"), value);
            text_set(&value, g_strstrip(rest));
            if (*value == '\0')
                continue;
        }
        bool is_plain = ci_text_is_plain(value) && strchr(value, '$') == NULL;
        json_object_set_new(variables, name, is_plain ? json_text(value) : json_null());
    }
    return variables;
}
