#include "checks/risky/flow/effects.h"

#include "gate/base/regex.h"

/* The last word of a dotted name, in any case. */
#define CALLED(words) "(?i)(?:^|\\.)(?:" words ")[?!]?$"

/* The first row that matches counts. */
static const Effect effects[] = {
    {EFFECT_CHECKS,
     CALLED("starts?_?with|hasprefix|is_?relative_?to|relative_to|commonpath|commonprefix|rel|"
            "relative|islocal|validpath|str_starts_with|strncmp|is_?abs(olute)?|"
            "url_has_allowed_host_and_scheme|url_is_\\w+|islocalurl|ip_address"),
     DANGERS_OF_PLACE},
    {EFFECT_CHECKS,
     CALLED("gethostbyname|getaddrinfo|dns\\.(promises\\.)?lookup|lookup(ip|host)|getbyname|ends?_?"
            "with|hassuffix|str_ends_with"),
     DANGERS_OF_URL},
    {EFFECT_CHECKS, CALLED("equals|equalsignorecase|equalfold|strcmp"), DANGERS_OF_PLACE},
    {EFFECT_CHECKS, CALLED("isinstance|is_string|is_a|isstring"), DANGER_OPERATORS},
    {EFFECT_CHECKS,
     CALLED("fullmatch|matches|in_array|"
            "array_key_exists|ctype_\\w+|is_?(digit|alnum|alpha|numeric|decimal|"
            "identifier|int|uuid|objectid)|isnan|tryparse|safeparse|"
            "_?(is_?)?(safe|valid|allowed|trusted|permitted|whitelisted|inside|within)(?!_?(join|"
            "load|file))\\w*|"
            "_?(validate|assert|ensure|check)\\w*|\\w+_?is_?(safe|valid|allowed)|\\w+_?allowed"),
     DANGERS_ALL},
    {EFFECT_MATCHES, CALLED("(is|preg_)?match(string)?|test|re\\.search")},
    {EFFECT_SEARCHES,
     CALLED(
         "includes?|contains(key|any)?|has(_key)?|key|str_contains|stri?pos|(last)?indexof|find")},
    {EFFECT_CLEANS,
     CALLED(
         "len|size|length|count|r?index|rfind|to_?[if]|as_?(int|long)|to_?(int|long|bool)\\w*|"
         "get_?(int|long|double|bool)\\w*|integer|boolean|(hex)?digest|hashcode|exists|is_?empty|"
         "blank|present|nil|empty|any|some|every|parse_?(int|float)|strftime|isoformat|save|"
         "parameterize|signed|encrypted|getrealpath|hashname|store|html_escape|to_json|model_dump_"
         "json"),
     0},

    {EFFECT_PASSES,
     CALLED(
         "unquote(_plus)?|decodeuri(component)?|(raw)?urldecode|(query|path|html)?_?unescape\\w*|"
         "html_?(entity_)?decode|stripslashes")},
    {EFFECT_SPLITS,
     CALLED("basename|base|getname|getfilename|file_name|getfilenamewithoutextension"),
     DANGERS_OF_PLACE},
    {EFFECT_PASSES, "(?i)ldap.*(escape|encode)|escape_?(filter|rdn|dn)|(filter|ldap)encode",
     DANGER(RISK_QUERY)},
    {EFFECT_PASSES, CALLED("shlex\\.quote|escapeshell\\w+|shell_?escape|shellwords\\.escape"),
     DANGER(RISK_SHELL)},
    {EFFECT_PASSES, CALLED("addslashes|\\w*real_escape_string|pg_escape_\\w+"), DANGER(RISK_SQL)},
    {EFFECT_PASSES,
     CALLED("(html|markupsafe|flask|saxutils)\\.escape(string)?|(conditional_)?escape_?html\\d?|"
            "html_?(escape|encode)\\w*|"
            "htmlspecialchars|htmlentities|strip_tags|esc_(html|attr)|encodeforhtml\\w*|forhtml|"
            "bleach\\.clean|dompurify\\.sanitize|sanitize_?-?html"),
     DANGER(RISK_HTML) | DANGER(RISK_XML)},

    {EFFECT_DECODES,
     CALLED("json\\.(loads?|parse)|json_decode|unmarshal|parse_qsl?|(querystring|qs)\\.parse|"
            "(should)?bind\\w*|bodyparser|newdecoder\\(\\)\\.decode|safe_load|permit")},
    {EFFECT_REPLACES, CALLED("(str_|preg_)?replace(all(string)?)?|g?sub")},
    {EFFECT_SPLITS, CALLED("r?split|r?partition|explode")},
    {EFFECT_MAPS, CALLED("map|flatmap|collect|select|then")},
    {EFFECT_FORMATS, CALLED("v?sprintf|format|formatted")},
    {EFFECT_JOINS, CALLED("concat|stringbuilder|stringbuffer|sprint|sprintln")},
    {EFFECT_APPENDS, CALLED("append|writestring|push_str")},
    {EFFECT_STORES, CALLED("add|push|unshift|put|set|insert|extend|update|setdefault")},
    {EFFECT_PASSES, CALLED("paths\\.get|path\\.of")},
    {EFFECT_READS,
     CALLED("get|getall|getlist|getfirst|getordefault|fetch|dig|require|pop|shift|at|first|last|"
            "next|nextelement|remove")},
    {EFFECT_KEEPS,
     CALLED(
         "filter|slice|copy|to_?(dict|h|unsafe_h|array|list)|merge|"
         "dict|model_dump|items|values|keys|entries|fromentries|assign|list|sorted|aslist|of|array|"
         "iterator|stream|enumerate|unwrap|into_inner")},
    {EFFECT_PASSES,
     CALLED(
         "str|string|strval|tostring|to_s|to_string|valueof|bytes|(get)?bytes|from|getstring|"
         "decode|encode|join|implode|"
         "[lr]?trim\\w*|(strto|to)?(lower|upper)(case)?|substr|dedent|"
         "(urlsafe_)?b64decode|base64_decode|decode_?(base)?64|decodestring|atob|frombase64string|"
         "path|purepath|pathname(\\.new)?|file|pathbuf|path\\.new|joinpath|combine|"
         "resolve|normalize|clean|fromslash|"
         "abs|(abs|real|norm|expand_|storage_|public_|base_|getfull|map)path|expanduser|dirname|"
         "ur[li]|ur[li]\\.(create|parse)|url(parse|split|join)|parse_url|parserequesturi|"
         "urlsearchparams|request\\.request|"
         "(bytes|string)io|bytearrayinputstream|inputsource|streamsource|(string|stream|buffered|"
         "inputstream)reader|"
         "new(reader|buffer|bufferstring|decoder)|readall|ioutils\\.tostring|requirenonnull\\w*")},
    {EFFECT_UNKNOWN},
};

const Effect *effect_of(const char *name)
{
    const Effect *effect = effects;
    while (effect->names != NULL && !pattern_finds(effect->names, name))
        effect++;
    return effect;
}
