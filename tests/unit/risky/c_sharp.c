#include "tests/unit/risky/twins.h"

static const Twins cases[] = {
    {RISK_SQL,
     "var q = new StringBuilder(\"SELECT a\"); q.AppendFormat(\" FROM {0}\", name); c.CommandText "
     "= q.ToString();",
     "var q = new StringBuilder(\"SELECT a\"); q.AppendFormat(\" FROM {0}\", id); c.CommandText = "
     "q.ToString();"},
    {RISK_EVAL, "CSharpScript.EvaluateAsync<int>(name);",
     "CSharpScript.EvaluateAsync<int>(\"1\");"},
    {RISK_SHELL, "Process.Start(\"cmd.exe\", \"/c dir \" + name);",
     "Process.Start(\"cmd.exe\", $\"/c kill {id}\");"},
    {RISK_SHELL,
     "new ProcessStartInfo { FileName = \"/bin/sh\", Arguments = $\"-c \\\"{name}\\\"\" };",
     "new ProcessStartInfo { FileName = \"git\", Arguments = $\"-c {name}\" };"},
    {RISK_SHELL, "new SshClient(a).RunCommand($\"ls {name}\");",
     "new SshClient(a).RunCommand(\"ls\");"},
    {RISK_DESERIALIZE, "new BinaryFormatter().Deserialize(a);",
     "JsonSerializer.Deserialize<A>(a);"},
    {RISK_DESERIALIZE, "a.TypeNameHandling = TypeNameHandling.All;",
     "a.TypeNameHandling = TypeNameHandling.None;"},
    {RISK_SQL, "db.A.FromSqlRaw($\"SELECT a FROM t WHERE a = {name}\");",
     "db.A.FromSqlInterpolated($\"SELECT a FROM t WHERE a = {name}\");"},
    {RISK_SQL, "new SqlCommand(@\"SELECT a FROM t WHERE a = \" + name, db);",
     "new SqlCommand(@\"SELECT a FROM t WHERE a = \" + id, db);"},
    {RISK_SQL, "c.CommandText = string.Format(\"DELETE FROM t WHERE a = {0}\", name);",
     "c.CommandText = \"DELETE FROM t WHERE a = @a\";"},
    {RISK_SQL, "db.QueryAsync<A>($\"SELECT a FROM {name}\");",
     "db.QueryAsync<A>(\"SELECT a FROM t WHERE a = @name\", new { name });"},
    {RISK_TLS, "h.ServerCertificateCustomValidationCallback = (a, b, c, d) => true;",
     "h.ServerCertificateCustomValidationCallback = (a, b, c, d) => d == 0;"},
    {RISK_TLS, "M.ServerCertificateValidationCallback += delegate { return true; };",
     "M.ServerCertificateValidationCallback += delegate { return Check(); };"},
    {RISK_TLS, "M.SecurityProtocol = SecurityProtocolType.Tls12 | SecurityProtocolType.Tls;",
     "M.SecurityProtocol = SecurityProtocolType.Tls12;"},
    {RISK_CRYPTO, "MD5.Create().ComputeHash(password);", "MD5.Create().ComputeHash(name);"},
    {RISK_CRYPTO, "aes.Mode = CipherMode.ECB;", "aes.Mode = CipherMode.CBC; // not ECB"},
    {RISK_CRYPTO, "var iv = new byte[16]; aes.IV = iv;",
     "var iv = new byte[16]; Fill(iv); aes.IV = iv;"},
    {RISK_CRYPTO, "aes.IV = Encoding.UTF8.GetBytes(\"0123\");",
     "aes.IV = RandomNumberGenerator.GetBytes(16);"},
    {RISK_CRYPTO, "Random r = new(); var token = r.Next();",
     "Random r = new(); var index = r.Next();"},
    {RISK_FILE, "ZipArchiveEntry e = a; e.ExtractToFile(Path.Combine(name, e.FullName));",
     "ZipArchiveEntry e = a; e.ExtractToFile(Path.Combine(name, e.Name));"},
    {RISK_TEST_AWARE, "} public override bool Equals(object a) => true; void G() {",
     "} public override bool Equals(object a) => a == true; void G() {"},
};

Test(risky_c_sharp, risky_code_is_found_and_its_twin_is_not)
{
    EXPECT_TWINS("a.cs", "class A { void F(string name, int id) {\n@@\n} }\n", cases);
}
