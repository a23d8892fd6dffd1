#include "checks/risky/flow/table.h"

static const Part request[] = {
    {"params query_parameters request_parameters GET POST", DANGERS_OF_TEXT, .is_collection = true},
    {"headers", DANGERS_OF_TEXT & ~DANGER(RISK_REDIRECT), .is_collection = true},
    {"body raw_post query_string user_agent", DANGERS_OF_TEXT},
    {"path fullpath path_info", DANGERS_OF_OWN_URL},
    {0},
};

#define IS_HANDLER "Controller\\b|[sS]inatra|Grape|\\b(get|post) [\"']/|\\bparams\\[:"

static const Source sources[] = {
    {{ON_REFERENCE, "params cookies", .only_with = IS_HANDLER},
     {.dangers = DANGERS_OF_TEXT, .is_collection = true}},
    {{ON_REFERENCE, "request", .only_with = IS_HANDLER}, {.parts = request}},
    {{0}},
};

static const Sink sinks[] = {
    {{ON_CALL,
      "Dir.open Dir.mkdir Dir.foreach Dir.children IO.open IO.write File.chmod FileUtils.touch "
      "FileUtils.remove",
      &sink_path},
     "0"},
    {{ON_CALL,
      "File.open File.new File.read File.binread File.readlines File.foreach File.write "
      "File.binwrite File.delete File.unlink "
      "IO.read IO.readlines Dir.entries Dir.glob FileUtils.rm FileUtils.rm_f FileUtils.rm_r "
      "FileUtils.rm_rf FileUtils.mkdir_p send_file open",
      &sink_path},
     "0"},
    {{ON_CALL, "File.rename FileUtils.cp FileUtils.mv", &sink_path}, "1"},
    {{ON_CALL, "render", &sink_path}, "file"},

    {{ON_CALL,
      "Net.HTTP.get Net.HTTP.get_response Net.HTTP.post Net.HTTP.post_form Net.HTTP.start "
      "Net.HTTP.new URI.open HTTParty.get HTTParty.post "
      "Faraday.get Faraday.post Faraday.new RestClient.get RestClient.post HTTP.get HTTP.post",
      &sink_request},
     "0 url"},

    {{ON_CALL, "Net.FTP.open Net.FTP.new TCPSocket.new", &sink_request}, "0"},

    {{ON_CALL, "*.html_safe", &sink_html}, "receiver"},
    {{ON_CALL, "raw", &sink_html}, "0"},
    {{ON_DEFINITION, "sinatra Sinatra", &sink_html, {{function_lacks, NULL, "content_type"}}},
     "\\A(get|post|put|delete)\\b"},
    {{ON_CALL, "render", &sink_template}, "inline"},
    {{ON_CALL, "ERB.new", &sink_template}, "0"},

    /* Rails refuses another host only where the application has opted in. */
    {{ON_CALL,
      "redirect_to redirect",
      &sink_redirect,
      {{lacks_argument, NULL, "allow_other_host: false|only_path"}}},
     "0"},

    {{ON_CALL,
      "Nokogiri.XML Nokogiri.XML.parse",
      &sink_xml,
      {{function_has, NULL, "(?i)noent|dtdload"}}},
     "0"},
    {{ON_CALL, "*.search", &sink_ldap, .only_with = "LDAP"}, "filter"},
    {{ON_CALL, "Net.LDAP.Filter.construct", &sink_ldap}, "0"},
    {{ON_CALL, "*.xpath *.at_xpath", &sink_xpath}, "0"},
    {{ON_CALL, "*.find_by_sql *.exec_query *.connection.execute *.where *.having *.joins *.group",
      &sink_sql},
     "0"},
    {{ON_CALL, "*.constantize *.safe_constantize", &sink_code}, "receiver"},
    {{0}},
};

const FlowTable flow_ruby = {sources, sinks, .returns_last_value = true};
