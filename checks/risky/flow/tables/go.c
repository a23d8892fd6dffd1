#include "checks/risky/flow/table.h"

static const Part url[] = {
    {"Query", DANGERS_OF_TEXT, .is_collection = true},
    {"RawQuery", DANGERS_OF_TEXT},
    {"Path RawPath String RequestURI", DANGERS_OF_OWN_URL},
    {0},
};

static const Part request[] = {
    {"FormValue PostFormValue PathValue Body Cookie Cookies UserAgent", DANGERS_OF_TEXT},
    /* Go has cut the folders off an upload's name. */
    {"FormFile MultipartForm", DANGERS_OF_TEXT & ~DANGER(RISK_PATH)},
    {"Form PostForm", DANGERS_OF_TEXT, .is_collection = true},
    {"Header", DANGERS_OF_TEXT & ~DANGER(RISK_REDIRECT), .is_collection = true},
    {"RequestURI", DANGERS_OF_OWN_URL},
    {"URL", .parts = url},
    {0},
};

/* Gin's, Echo's and Fiber's. */
static const Part context[] = {
    {"Query DefaultQuery GetQuery QueryParam Param Params PostForm DefaultPostForm FormValue "
     "FormFile "
     "GetHeader Cookie Cookies Body GetRawData Bind BindJSON ShouldBind ShouldBindJSON "
     "ShouldBindQuery BodyParser",
     DANGERS_OF_TEXT},
    {"FormFile", DANGERS_OF_TEXT & ~DANGER(RISK_PATH)},
    {"Request", .parts = request},
    {0},
};

static const Source sources[] = {
    {{ON_DEFINITION, "http.Request"},
     {.parts = request},
     "\\A.* \\*http\\.Request\\n(?!(?s:.*)\\*http\\.Response\\b)"},
    {{ON_DEFINITION, "gin.Context echo.Context fiber.Ctx"},
     {.parts = context},
     "\\A.*\\b(gin\\.Context|echo\\.Context|fiber\\.Ctx)\\n"},
    {{ON_CALL, "*.mux.Vars"}, {.dangers = DANGERS_OF_TEXT, .is_collection = true}},
    {{ON_CALL, "*.chi.URLParam"}, {.dangers = DANGERS_OF_TEXT}},
    {{ON_DEFINITION, "httprouter.Params"},
     {.dangers = DANGERS_OF_TEXT},
     "\\A.*httprouter\\.Params\\n"},
    {{0}},
};

#define TO_RESPONSE(call)                                                                          \
    {                                                                                              \
        is_beside, NULL, call "\\(\\s*(w|rw|res|resp|writer|c\\.Writer)\\b"                        \
    }
#define IS_PAGE                                                                                    \
    {                                                                                              \
        function_lacks, NULL, IS_NO_PAGE                                                           \
    }
#define HAS_CONTEXT "gin\\.Context|echo\\.Context|fiber\\.Ctx"

static const Sink sinks[] = {
    {{ON_CALL,
      "os.Open os.OpenFile os.Create os.ReadFile os.WriteFile os.ReadDir os.Remove os.RemoveAll "
      "os.Mkdir os.MkdirAll "
      "os.Chmod io.ioutil.ReadFile io.ioutil.WriteFile io.ioutil.ReadDir *.template.ParseFiles",
      &sink_path},
     "0"},
    {{ON_CALL, "*.SaveUploadedFile *.SaveFile", &sink_path}, "1"},
    {{ON_CALL, "os.Rename os.Symlink", &sink_path}, "0 1"},
    /* It refuses a request whose own path climbs. */
    {{ON_CALL,
      "net.http.ServeFile",
      &sink_path,
      {{function_has, NULL, "Query|FormValue|Header|Decode"}}},
     "2"},
    {{ON_CALL, "*.File *.FileAttachment *.Attachment *.SendFile *.Download", &sink_path,
      .only_with = HAS_CONTEXT},
     "0"},

    {{ON_CALL,
      "net.http.Get net.http.Post net.http.Head net.http.PostForm net.http.DefaultClient.Get",
      &sink_request},
     "0"},
    {{ON_CALL,
      "*.Get *.Post *.Head",
      &sink_request,
      {{is_beside, NULL, "[cC]lient\\.(Get|Post|Head)\\("}},
      .only_with = "http\\.Client\\b"},
     "0"},
    {{ON_CALL, "net.http.NewRequest net.Dial net.DialTimeout", &sink_request}, "1"},
    {{ON_CALL, "net.http.NewRequestWithContext", &sink_request}, "2"},

    /* With no type given, a browser takes for a page what starts as one. */
    {{ON_CALL,
      "fmt.Fprintf fmt.Fprint fmt.Fprintln io.WriteString",
      &sink_html,
      {TO_RESPONSE("(Fprint\\w*|WriteString)"), IS_PAGE}},
     "*",
     .needs_markup = true},
    {{ON_CALL,
      "fmt.Fprintf fmt.Fprint fmt.Fprintln io.WriteString",
      &sink_html,
      {TO_RESPONSE("(Fprint\\w*|WriteString)"),
       IS_PAGE,
       {is_beside, NULL, "\\w,\\s*(\"%[sv]|[a-z])"}}},
     "*"},
    {{ON_CALL,
      "fmt.Fprintf fmt.Fprint fmt.Fprintln io.WriteString",
      &sink_html,
      {TO_RESPONSE("(Fprint\\w*|WriteString)"), {function_has, NULL, "text/html"}},
      .only_with = "text/html"},
     "*"},
    {{ON_CALL,
      "*.Write *.WriteString",
      &sink_html,
      {{is_beside, NULL,
        "\\b(w|rw|res|resp|writer|Writer)\\.Write(String)?\\((?!(\\[\\]byte\\()?\"[^<])"},
       IS_PAGE}},
     "0"},
    {{ON_CALL,
      "*.Write *.WriteString",
      &sink_html,
      {{is_beside, NULL, "\\b(w|rw|res|resp|writer|Writer)\\.Write"},
       {function_has, NULL, "text/html"}},
      .only_with = "text/html"},
     "0"},
    {{ON_CALL, "html.template.HTML html.template.JS html.template.URL html.template.HTMLAttr",
      &sink_html},
     "0"},
    {{ON_CALL,
      "*.Data *.HTML",
      &sink_html,
      {{is_beside, NULL, "text/html|\\.HTML\\("}},
      .only_with = HAS_CONTEXT},
     "1 2",
     .needs_markup = true},
    {{ON_CALL, "*.template.New().Parse", &sink_template}, "0"},
    {{ON_CALL,
      "*.Execute *.ExecuteTemplate",
      &sink_html,
      {TO_RESPONSE("Execute\\w*"), IS_PAGE},
      .only_with = "\"text/template\""},
     "1 2"},

    {{ON_CALL, "net.http.Redirect", &sink_redirect}, "2"},
    {{ON_CALL, "*.Redirect", &sink_redirect, .only_with = HAS_CONTEXT}, "0 1"},

    {{ON_SETTING, "*.$where", &sink_nosql_code, .only_with = "\\$where"}},
    {{ON_CALL, "*.ldap.NewSearchRequest", &sink_ldap}, "0 6"},

    {{ON_CALL, "*.Query *.QueryRow *.Exec *.Prepare *.Raw", &sink_sql,
      .only_with = "\"database/sql\"|gorm|sqlx"},
     "0"},
    {{ON_CALL, "*.Order *.Where *.Group *.Having *.Joins", &sink_sql, .only_with = "gorm"}, "0"},
    {{ON_CALL, "*.QueryContext *.QueryRowContext *.ExecContext *.PrepareContext", &sink_sql}, "1"},
    {{ON_CALL, "os.exec.Command os.StartProcess syscall.Exec", &sink_program}, "0"},
    {{ON_CALL, "os.exec.CommandContext", &sink_program}, "1"},
    {{0}},
};

const FlowTable flow_go = {sources, sinks};
