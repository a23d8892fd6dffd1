/* The shorthand that formats/table.c is written in. */
#pragma once

#include "checks/secrets/formats/names.h"
#include "checks/secrets/formats/validators.h"

#define CRITICAL SEVERITY_CRITICAL
#define HIGH SEVERITY_HIGH
#define MEDIUM SEVERITY_MEDIUM
#define LOW SEVERITY_LOW

/* A run of an alphabet: HEX(32) is exactly 32 digits, and HEX(32, 64) from 32 to 64. */
#define RUN(alphabet, least, ...) "[" alphabet "]{" #least __VA_OPT__("," #__VA_ARGS__) "}"
#define DIGITS(...) RUN("0-9", __VA_ARGS__)
#define HEX(...) RUN("0-9a-f", __VA_ARGS__)
#define UPPER_HEX(...) RUN("0-9A-F", __VA_ARGS__)
#define LOWER(...) RUN("a-z0-9", __VA_ARGS__)
#define UPPER(...) RUN("A-Z0-9", __VA_ARGS__)
#define B32(...) RUN("A-Z2-7", __VA_ARGS__)
#define B62(...) RUN("A-Za-z0-9", __VA_ARGS__)
#define B64(...) RUN("A-Za-z0-9+/", __VA_ARGS__)
#define B64URL(...) RUN("A-Za-z0-9_-", __VA_ARGS__)
#define PADDING "={0,2}"
#define UUID HEX(8) "-" HEX(4) "-" HEX(4) "-" HEX(4) "-" HEX(12)
#define OPTIONAL(pattern) "(?:" pattern ")?"
#define EITHER(first, second) "(?:" first "|" second ")"

/* Each of these gives a row its shape, anchors and pattern. A validator may follow. */
#define PREFIXED(prefixes, rest) SHAPE_PREFIXED, prefixes, rest
#define KEYWORD(keywords, whole) SHAPE_KEYWORD, keywords, whole
#define INTRODUCED(openings, rest) SHAPE_INTRODUCED, openings, rest
#define INFIX(markers, before, whole, validator)                                                   \
    SHAPE_INFIX, markers, whole, validator, .lead = before

/* PREFIXED, for a format that is newer than the first release. See SecretFormat.refines. */
#define REFINING(prefixes, rest) SHAPE_PREFIXED, prefixes, rest, .refines = true

#define KEY .kind = SECRET_KEY
#define PASSWORD .kind = SECRET_PASSWORD

/* Pieces that several rows share. */
#define GITLAB_ROUTABLE B64URL(27, 300) "\\." OPTIONAL(LOWER(2) "\\.") LOWER(9)
#define AWS_KEY_ID "A[KS]IA" B32(16) "\\b"
#define AWS_GAP "(?s:.{1,200}?)"
#define ARMOUR(kind) kind "PRIVATE KEY-----"
#define URL_LOGIN(password) "[^\\s:/,\"'<>]{0,128}+:\\K" password "(?=@[\\w\\[$<{%])"
#define URL_PASSWORD "[^\\s/\"'<>\\\\]{1,256}"
/* A slash should be escaped, but database drivers take base64 as it is. */
#define DATABASE_PASSWORD EITHER(URL_PASSWORD, "(?!\\d{1,5}/)" B64(16, 128) PADDING)
#define KEY_NAMED(word) "|" word "_key|" word "-key|" word "key"
#define HEADER_VALUE "[\"'\\]]{0,2}[ \\t]{0,8}(?:=>|[:=,])?[ \\t]{0,8}[\"'`]?"

/* From a secret-sounding word to the start of the value that its name is given. */
#define SPACE "[ \\t]{0,40}+"
#define NAME_CLOSE "[\"'`\\]]{0,2}+" SPACE
#define STRING_TYPE "(?:Optional\\[)?(?:str|[sS]tring|SecretStr|bytes)(?:[?\\]]| \\| None)?"
#define OTHER_TYPE "\\[u8(?:; \\d{1,4})?\\]|As String|(?i:n?varchar\\(\\w{1,4}\\))"
#define DECLARED_TYPE ":? ?(?:&(?:'static )?)?" EITHER(STRING_TYPE, OTHER_TYPE)
#define TYPE OPTIONAL("(?:" DECLARED_TYPE "|\\[\\d{0,4}\\]|\\{ get;[a-z; ]{1,20}+\\})" SPACE)
#define BEFORE_QUOTE "(?:[,(]|\\|\\||\\?\\?)(?= ?[\"'])"
#define SIGN "(?::{1,3}=|:-|=>|<-|[?:=]=?|\\.=|[!=]==?|" BEFORE_QUOTE "|(?<= ))" SPACE

/* The same where the value is a member of its own: after the name, or in what the name heads. */
#define NAMED(names) "[\"']?(?:" names ")[\"']?" SPACE "[:=]" SPACE
#define MEMBER NAMED("(?:[pP]arameter|default_?|plaintext_|android:)?(?:[vV]alue|[dD]efault)")
#define REMARK NAMED("[tT]ype|[dD]escription|sensitive|overwrite") "[^\\n{}]{1,200}+\\s{1,80}+"
#define NEXT_MEMBER ",?\\s{0,80}+(?:" REMARK "){0,3}"
#define IN_BRACES "[:=]?\\s{0,80}+\\{(?:[^{}]|\\{[^{}]{0,200}+\\}){0,400}?(?<![\\w\"'])"
#define IN_INDENTED ":(?:\\r?\\n[^\\n]{0,200}+){0,8}?\\r?\\n" SPACE
#define IN_ARGUMENTS ",[^()]{0,160}?[ ,]"
#define APART "(?:" NEXT_MEMBER "|" IN_BRACES "|" IN_INDENTED "|" IN_ARGUMENTS ")" MEMBER
/* Formatters move a long string to the next line. */
#define WRAPPED "(?:(?<=[:=]|[:=] )\\(?\\r?\\n\\s{0,80}+)?"
/* Calls that only give a string another type. */
#define CONVERSION                                                                                 \
    "(?:(?:String::from|Some|\\[\\]byte|Buffer\\.from|new TextEncoder\\(\\)\\.encode|"             \
    "Secret(?:Str|String::from|::new)?|Field)\\((?:default=)?)?"
#define TO_ELEMENT                                                                                 \
    "(?:</key>\\s{0,80}+<string|(?:</"                                                             \
    "\\w{1,16}|\\w{1,24}+=\"\\w{1,24}+\")?>\\s{0,80}+<[vV]alue)?>\\s{0,80}+"

/* What follows a name, given the forms that a value takes in quotes, without and in an element. */
#define ASSIGNED(quoted, bare, element)                                                            \
    NAME_CLOSE EITHER(TO_ELEMENT "\\K" element "(?=\\s{0,80}+</)",                                 \
                      EITHER(APART, TYPE SIGN) EITHER(WRAPPED CONVERSION "[bruN@]?" quoted, bare))

/* It holds no sign, so that no text is read again from each name within it. */
#define LONG_LITERAL "[\\w+/.-]{199,4000}+" PADDING
#define VISIBLE(excluded) "[^\\s\\\\\\x00-\\x1f\\x7f-\\xff" excluded "]"
#define LITERAL(excluded) EITHER(VISIBLE(excluded) "{12,200}+", LONG_LITERAL)
#define QUOTED_VALUE "(?:['\"](?=\"))?([\"'`])\\K" LITERAL("\"'`") "(?=\\1)"
#define BARE_VALUE "\\K" LITERAL("\"'`,;&<>(){}\\[\\]") "(?=[\\s\\x00\"'`&;,}]|$)"
/* In a .env file, a value may hold what would end it in code. */
#define LINE_VALUE "(?<=[A-Z]=)\\K" LITERAL("\"'`") "(?=\\r?\\n|$)"
#define FOLDED_VALUE "[>|]-?\\r?\\n" SPACE "\\K" LITERAL("\"'`") "(?=\\r?\\n|$)"
#define ASSIGNED_VALUE                                                                             \
    "[\\w-]{0,32}+" ASSIGNED(QUOTED_VALUE, "(?:" BARE_VALUE "|" LINE_VALUE "|" FOLDED_VALUE ")",   \
                             LITERAL("<"))

/* A password that a person chose may be short, and may hold any sign. */
#define QUOTED_PASSWORD "(?:\"\\K[!#-~]{5,128}+(?=\")|'\\K[!-&(-~]{5,128}+(?='))"
#define BARE_PASSWORD                                                                              \
    "\\K" VISIBLE("\"'`,;&|<>(){}\\[\\]") "{5,128}+(?=[\\s\\x00\"'`&;]|,\\w+\\.[\\w.]+=|$)"
/* The fallback in `${NAME:-value}`, or Spring's `${name:value}`. */
#define FALLBACK_PASSWORD "(?<=\\w:|:-)\\K" VISIBLE("\"'`${}") "{5,128}+(?=\\})"
/* Google shows an app password in groups, and takes it so. */
#define GROUPED_PASSWORD "[\"']?\\K[a-z]{4}(?: [a-z]{4}){3}(?=[\"'\\r\\n]|$)"
#define LINE_PASSWORD "(?<=[A-Z]=)\\K" VISIBLE("\"'`") "{5,128}+(?=\\r?\\n|$)"
#define OTHER_PASSWORD                                                                             \
    "(?:" GROUPED_PASSWORD "|" BARE_PASSWORD "|" FALLBACK_PASSWORD "|" LINE_PASSWORD ")"
#define ASSIGNED_PASSWORD                                                                          \
    "(?i:w(?:or)?d|phrase|_?key|[_-]?string)?" NAME_VARIANT                                        \
    "(?: is(?= [\"']))?" ASSIGNED(QUOTED_PASSWORD, OTHER_PASSWORD, VISIBLE("<") "{5,128}+")

/* From a program's name to one of its options, over continued lines or in a list of strings. */
#define GAP "(?: {1,8}+|[\"'], ?+)"
#define BLANK "(?:(?<=[\\\\`^])\\r?\\n[ \\t]{0,80}+|[ \\t]{1,80}+)"
#define ARGUMENTS "(?:\\.exe)?(?:[\"'],)?(?:" BLANK "(?!&&)[^\\s|]{1,1000}+(?<!;)){0,32}?" BLANK
#define ARGUMENT EITHER(QUOTED_PASSWORD, BARE_PASSWORD)
#define WORD "[^\\s|]{1,128}+ {1,8}+"
#define OPTION(names) ARGUMENTS "[\"']?(?:" names ")" ARGUMENT
#define LOGIN_OPTION(names, separator)                                                             \
    ARGUMENTS "(?:" names ")[ =]{0,8}+[\"']?[^\\s" separator "]{0,128}+" separator ARGUMENT
/* From a column's name to its value in the first row, where so many columns follow it. */
#define COLUMN ",\\s{0,80}+[\\w`\"]{1,64}+"
#define CELL "\\s{0,80}+(?:'[^']{0,200}+'|[\\w.?$%:]{1,64}+(?:\\(\\))?)"
#define INSERTED(others)                                                                           \
    "(?:" COLUMN "){" #others "}\\s{0,80}+\\)\\s{0,80}+(?i:values)\\s{0,80}+\\((?:" CELL           \
    ",){0,16}?"                                                                                    \
    "\\s{0,80}+'\\K(?!" HEX(32) ")[!-&(-~]{5,128}+(?='(?:," CELL "){" #others "}\\s{0,80}+\\))"
/* From a function's name to the argument that has so many others before it. */
#define CALL(others)                                                                               \
    "s? ?\\(\\s{0,80}+(?:[^,()\\n]{1,200}+,\\s{0,80}+){" #others "}" QUOTED_PASSWORD
