#include "checks/risky/flow/table.h"

static const Part request[] = {
    {"Query QueryString Form Params Cookies RouteValues", DANGERS_OF_TEXT, .is_collection = true},
    {"Headers", DANGERS_OF_TEXT & ~DANGER(RISK_REDIRECT), .is_collection = true},
    {"Body InputStream UserAgent", DANGERS_OF_TEXT},
    {"Path RawUrl", DANGERS_OF_OWN_URL},
    {0},
};

static const Part upload[] = {{"FileName OpenReadStream", DANGERS_OF_TEXT}, {0}};

static const Source sources[] = {
    {{ON_REFERENCE, "*.Request",
      .only_with = "\\bRequest\\.(Query|Form|Params|Cookies|RouteValues|Headers|Body|InputStream|"
                   "UserAgent|Path|RawUrl)"},
     {.parts = request}},
    {{ON_DEFINITION, "HttpRequest"}, {.parts = request}, "\\AHttpRequest \\w+\\n"},
    {{ON_DEFINITION, "IFormFile"}, {.parts = upload}, "\\A.*\\bIFormFile\\?? \\w+\\n"},
    {{ON_DEFINITION, "FromQuery FromRoute FromBody FromForm FromHeader"},
     {.dangers = DANGERS_OF_TEXT},
     "\\A\\[From(Query|Route|Body|Form|Header)\\b(?!.*\\b(int|long|bool|double|decimal|Guid|"
     "DateTime)\\?? )"},
    /* Model binding fills the plain parameters of an action. */
    {{ON_DEFINITION, "Controller ControllerBase PageModel MapGet MapPost MapPut MapDelete"},
     {.dangers = DANGERS_OF_TEXT},
     "\\Astring\\?? "
     ".*\\n.*\\n(Map(Get|Post|Put|Delete)\\b|(?s:.*)(\\[Http(Get|Post|Put|Delete)|public "
     ".*(Result\\b| On(Get|Post))))"},
    {{0}},
};

#define FILES(method) "*.File." method " *.File." method "Async "

static const Sink sinks[] = {
    {{ON_CALL,
      FILES("ReadAllText") FILES("ReadAllBytes") FILES("ReadAllLines") FILES("WriteAllText")
          FILES("WriteAllBytes")
              FILES("AppendAllText") "*.File.Open *.File.OpenRead *.File.OpenWrite *.File.Create "
                                     "*.File.Delete *.FileStream *.PhysicalFile "
                                     "*.Directory.GetFiles *.Directory.Delete "
                                     "*.Directory.CreateDirectory *.Response.WriteFile "
                                     "*.Response.TransmitFile",
      &sink_path},
     "0"},
    {{ON_CALL, "*.File.Copy *.File.Move", &sink_path}, "0 1"},

    {{ON_CALL,
      "*.GetAsync *.GetStringAsync *.GetStreamAsync *.GetByteArrayAsync *.PostAsync "
      "*.PostAsJsonAsync *.GetFromJsonAsync *.DownloadString "
      "*.DownloadData *.WebRequest.Create",
      &sink_request,
      {{is_beside, NULL, "(?i)(client|http\\w*|WebRequest)(\\(\\))?\\."}},
      .only_with = "HttpClient|WebClient|WebRequest"},
     "0"},
    {{ON_CALL, "*.HttpRequestMessage", &sink_request}, "1"},

    {{ON_CALL, "*.Html.Raw *.HtmlString *.MarkupString *.Response.Write", &sink_html}, "0"},
    {{ON_CALL, "*.Content *.Response.WriteAsync", &sink_html, {{function_has, NULL, "text/html"}}},
     "0"},

    {{ON_CALL, "*.Redirect *.RedirectPermanent *.RedirectResult", &sink_redirect}, "0"},

    {{ON_CALL, "*.LoadXml *.Load *.XmlReader.Create *.XmlTextReader", &sink_xml,
      .only_with = "DtdProcessing\\.Parse|XmlUrlResolver"},
     "0"},

    {{ON_CALL, "*.BsonDocument.Parse", &sink_nosql_code}, "0"},
    {{ON_SETTING, "*.Filter", &sink_ldap, .only_with = "DirectorySearcher"}},
    {{ON_CALL, "*.DirectorySearcher", &sink_ldap}, "0 1"},
    {{ON_CALL, "*.SelectNodes *.SelectSingleNode *.XPathSelectElements", &sink_xpath}, "0"},
    {{ON_CALL, "*.SqlCommand *.FromSqlRaw *.ExecuteSqlRaw", &sink_sql}, "0"},
    {{ON_CALL, "*.Process.Start *.ProcessStartInfo", &sink_program}, "0"},
    {{0}},
};

const FlowTable flow_c_sharp = {sources, sinks};
