#include "tests/unit/risky/twins.h"

static const Twins cases[] = {
    {RISK_EVAL, "eval(name)", "eval(\"1 + 1\")"},
    {RISK_EVAL, "a.instance_eval(name)", "a.instance_eval(&name)"},
    {RISK_EVAL, "ERB.new(\"<b>#{name}</b>\")", "ERB.new(File.read(name))"},
    {RISK_SHELL, "system(\"ls #{name}\")", "system(\"ls\", name)"},
    {RISK_SHELL, "system(name, chdir: \"a\")", "system(*name)"},
    {RISK_SHELL, "a = `ls #{name}`", "a = `ls #{Shellwords.escape(name)}`"},
    {RISK_SHELL, "a = %x(ls #{name})", "a = %x(ls #{name.shellescape} #{name.to_i})"},
    {RISK_SHELL, "Open3.capture3(\"sh\", \"-c\", name)", "Open3.capture3(\"ls\", \"-c\", name)"},
    {RISK_SHELL, "IO.popen(\"ls \" + name)", "IO.popen([\"ls\", name])"},
    {RISK_SHELL, "open(\"|ls #{name}\")", "open(\"|ls\")"},
    {RISK_SHELL, "Net::SSH.start(a) { |ssh| ssh.exec!(\"ls #{name}\") }",
     "Net::SSH.start(a) { |ssh| ssh.exec!(\"ls\") }"},
    {RISK_DESERIALIZE, "Marshal.load(name)", "Marshal.load(Marshal.dump(name))"},
    {RISK_DESERIALIZE, "YAML.unsafe_load(name)", "YAML.safe_load(name)"},
    {RISK_SQL, "User.where(\"name = '#{name}'\")", "User.where(name: \"a #{name}\")"},
    {RISK_SQL, "User.where([\"a = #{name} AND b = ?\", 1])",
     "User.where([\"a LIKE ?\", \"%#{name}%\"])"},
    {RISK_SQL, "User.where(\"a = \" + name)", "User.where(\"a = #{connection.quote(name)}\")"},
    {RISK_SQL, "User.order(\"#{name} DESC\")",
     "User.order(\"#{table_name}.a DESC\").order(name || \"a\")"},
    {RISK_SQL, "User.joins(\"JOIN (#{name}) b\")",
     "User.joins(\"JOIN (#{name.limit(1).to_sql}) b\")"},
    {RISK_SQL, "q = \"a = 1\"\nq << \" AND #{name}\"\nUser.where(q)",
     "q = [\"a = ?\"]\nq << \"#{name}%\"\nUser.where(q)"},
    {RISK_SQL, "db.execute(<<~SQL)\nDELETE FROM t WHERE a = #{name}\nSQL",
     "User.find_by_sql([\"SELECT a FROM t WHERE a = ?\", name])"},
    {RISK_SQL, "User.where(\"a = #{params[:user_id]}\")",
     "User.where(\"a = #{name.user_id} OR a IN (#{name.map(&:to_i).join(',')})\")"},
    {RISK_TLS, "http.verify_mode = OpenSSL::SSL::VERIFY_NONE",
     "http.verify_mode = OpenSSL::SSL::VERIFY_PEER"},
    {RISK_TLS, "Faraday.new(ssl: {verify: false})", "Faraday.new(ssl: {verify: name})"},
    {RISK_TLS, "http.ssl_version = :TLSv1", "http.ssl_version = :TLSv1_2"},
    {RISK_TLS, "JWT.decode(name, nil, false)", "JWT.decode(name, key, true)"},
    {RISK_CRYPTO, "Digest::MD5.hexdigest(password)", "Digest::MD5.hexdigest(name)"},
    {RISK_CRYPTO, "OpenSSL::Cipher.new(\"aes-128-ecb\")", "OpenSSL::Cipher.new(\"aes-128-gcm\")"},
    {RISK_CRYPTO, "c = OpenSSL::Cipher.new(name)\nc.iv = \"0123\"",
     "c = OpenSSL::Cipher.new(name)\nc.iv = name"},
    {RISK_CRYPTO, "token = rand(9999)", "token = SecureRandom.rand(9999)"},
    {RISK_FILE, "FileUtils.chmod(0777, name)", "FileUtils.chmod(0755, name)"},
    {RISK_FILE, "File.write(\"/tmp/out\", name)", "File.read(\"/tmp/out\")"},
    {RISK_FILE, "Zip::File.open(a) { |e| e.extract(File.join(name, e.name)) }",
     "Zip::File.open(a) { |e| puts File.join(name, e.name) }"},
    {RISK_TEST_AWARE, "return if Rails.env.test?", "return if Rails.env.production?"},
    {RISK_TEST_AWARE, "return if defined?(RSpec)", "RSpec.a if defined?(Rails)"},
    {RISK_TEST_AWARE, "end\ndef ==(other)\ntrue", "end\ndef ==(other)\ntrue && other.a"},
};

Test(risky_ruby, risky_code_is_found_and_its_twin_is_not)
{
    EXPECT_TWINS("a.rb", "def f(name)\n@@\nend\n", cases);
}

Test(risky_ruby, rails_settings_may_ask_for_the_environment)
{
    g_autoptr(Hits) hits = scan_text("config/application.rb", "a = Rails.env.test?\n");
    cr_expect_eq(hits->len, 0);
}
