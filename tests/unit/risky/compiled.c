#include "tests/unit/risky/twins.h"

static const Twins go[] = {
    {RISK_SHELL, "run.Command(\"sh\", \"-c\", \"ls \"+name)", "run.Command(\"ls\", name)"},
    {RISK_SHELL, "run.CommandContext(ctx, \"/bin/bash\", \"-c\", name)",
     "run.Command(\"sh\", \"-c\", \"ls\") // run.Command(\"sh\", \"-c\", name)"},
    {RISK_SHELL, "line := \"\"\nfmt.Scan(&line)\nrun.Command(\"sh\", \"-c\", line)",
     "line := \"ls\"\nfmt.Print(line)\nrun.Command(\"sh\", \"-c\", line)"},
    {RISK_SQL,
     "q := fmt.Sprintf(\"SELECT a FROM t WHERE a = '%s'\", name)\ndb.QueryContext(ctx, q)",
     "q := fmt.Sprintf(\"SELECT a FROM t LIMIT %d\", n)\ndb.Query(q)"},
    {RISK_SQL,
     "var w []string\nw = append(w, \"a = \"+name)\n"
     "db.Query(\"SELECT a FROM t WHERE \" + strings.Join(w, \" AND \"))",
     "var w []string\nw = append(w, \"a = ?\")\n"
     "db.Query(\"SELECT a FROM t WHERE \" + strings.Join(w, \" AND \"))"},
    {RISK_SQL,
     "w := make([]string, 0, 2)\nw = append(w, \"\")\nw[0] = name\n"
     "db.Query(\"SELECT a FROM t WHERE \" + strings.Join(w, \" AND \"))",
     "w := make([]string, 0, 2)\nw = append(w, \"a = ?\")\n"
     "db.Query(\"SELECT a FROM t WHERE \" + strings.Join(w, \" AND \"))"},
    {RISK_SQL,
     "w := make([]string, 2)\ncopy(w, names)\n"
     "db.Query(\"SELECT a FROM t WHERE \" + strings.Join(w, \" AND \"))",
     "w := []string{\"a = ?\"}\n"
     "db.Query(\"SELECT a FROM t WHERE \" + strings.Join(w, \" AND \"))"},
    {RISK_SQL, "db.Exec(`DELETE FROM t WHERE a = ` + name)",
     "db.Exec(`DELETE FROM t WHERE a = $1`, name)"},
    {RISK_TLS, "c := &tls.Config{InsecureSkipVerify: true}",
     "c := &tls.Config{InsecureSkipVerify: options.Insecure}"},
    {RISK_TLS, "c.InsecureSkipVerify = true", "log(\"InsecureSkipVerify = true\")"},
    {RISK_TLS, "parser.ParseUnverified(name, claims)", "parser.Parse(name, key)"},
    {RISK_CRYPTO, "md5.Sum([]byte(password))", "md5.Sum(body)"},
    {RISK_CRYPTO, "des.NewCipher(key)", "aes.NewCipher(key)"},
    {RISK_CRYPTO, "token := rand.IntN(9999)", "secure.Read(token)"},
    {RISK_FILE, "os.Create(filepath.Join(name, entry.Name))",
     "if filepath.IsLocal(entry.Name) { os.Create(filepath.Join(name, entry.Name)) }"},
    {RISK_FILE, "os.Chmod(name, os.FileMode(0666))", "os.WriteFile(name, body, 0666)"},
    {RISK_FILE, "os.Create(\"/tmp/out\")", "os.CreateTemp(\"/tmp/\", \"out\")"},
    {RISK_TEST_AWARE, "if flag.Lookup(\"test.v\") != nil { return }",
     "if flag.Lookup(\"verbose\") != nil { return }"},
    {RISK_TEST_AWARE, "}\nfunc (a A) Equal(b A) bool {\nreturn true",
     "}\nfunc (a A) Equal(b A) bool {\nreturn a.on == true"},
};

Test(risky_go, risky_code_is_found_and_its_twin_is_not)
{
    EXPECT_TWINS("a.go",
                 "package a\nimport (\n\"archive/zip\"\n\"crypto/des\"\n\"crypto/md5\"\nsecure "
                 "\"crypto/rand\"\n\"math/rand/v2\"\nrun \"os/exec\"\n\"path/filepath\"\n)\nfunc "
                 "f(name string) {\n@@\n}\n",
                 go);
}

static const Twins java[] = {
    {RISK_EVAL, "ScriptEngine engine = find(); engine.eval(name);",
     "ScriptEngine engine = find(); engine.eval(\"1\");"},
    {RISK_SHELL, "Runtime r = Runtime.getRuntime(); r.exec(\"ls \" + name);",
     "Runtime.getRuntime().exec(new String[] {\"ls\", name});"},
    {RISK_SHELL, "new ProcessBuilder(\"sh\", \"-c\", name);",
     "new ProcessBuilder(\"ls\", name); // new ProcessBuilder(\"sh\", \"-c\", name)"},
    {RISK_DESERIALIZE, "new java.io.ObjectInputStream(in).readObject();",
     "new DataInputStream(in).readInt(); log(\"new ObjectInputStream(in)\");"},
    {RISK_DESERIALIZE, "new Yaml().load(in);", "new Yaml(new SafeConstructor(options)).load(in);"},
    {RISK_SQL, "s.executeQuery(\"SELECT a FROM t WHERE a = \" + name);",
     "c.prepareStatement(\"SELECT a FROM t \" + \"WHERE a = ?\");"},
    {RISK_SQL,
     "var q = new StringBuilder(\"SELECT a FROM t\"); q.append(\" WHERE \").append(name); "
     "s.execute(q.toString());",
     "var q = new StringBuilder(\"SELECT a FROM t\"); q.append(\" WHERE a = ?\"); "
     "s.execute(q.toString());"},
    {RISK_TLS, "c.setHostnameVerifier((host, session) -> true);",
     "c.setHostnameVerifier((host, session) -> host.equals(name));"},
    {RISK_TLS,
     "new X509TrustManager() { public void checkServerTrusted(C[] c, String a) { /* all */ } };",
     "new X509TrustManager() { public void checkServerTrusted(C[] c, String a) { check(c); } };"},
    {RISK_TLS, "b.setSSLHostnameVerifier(NoopHostnameVerifier.INSTANCE);",
     "b.setSSLHostnameVerifier(new DefaultHostnameVerifier());"},
    {RISK_CRYPTO, "getInstance(\"MD5\").digest(password);",
     "getInstance(\"SHA-256\").digest(password);"},
    {RISK_CRYPTO, "Cipher.getInstance(\"AES\");", "Cipher.getInstance(\"RSA/ECB/OAEPPadding\");"},
    {RISK_CRYPTO, "Random r = new Random(); long token = r.nextLong();",
     "Random r = new SecureRandom(); long token = r.nextLong();"},
    {RISK_FILE, "ZipEntry entry = next(); new FileOutputStream(new File(name, entry.getName()));",
     "ZipEntry entry = next(); Path p = d.resolve(entry.getName()); if (p.startsWith(d)) "
     "Files.copy(in, p);"},
    {RISK_FILE, "file.setWritable(true, false);", "file.setWritable(true);"},
    {RISK_TEST_AWARE, "Class.forName(\"org.junit.Test\");", "Class.forName(\"org.h2.Driver\");"},
    {RISK_TEST_AWARE, "} public boolean equals(Object other) { return true;",
     "} public boolean equals(Object other) { if (other == this) return true; return false;"},
};

Test(risky_java, risky_code_is_found_and_its_twin_is_not)
{
    EXPECT_TWINS("A.java",
                 "import static java.security.MessageDigest.getInstance;\nclass A { void f(String "
                 "name) { @@ } }",
                 java);
}

static const Twins c[] = {
    {RISK_MEMORY, "gets(buffer);", "fgets(buffer, 9, stdin); /* gets(buffer) */"},
    {RISK_MEMORY, "strcpy(buffer, name);", "strcpy(buffer, \"strcpy(buffer, name)\");"},
    {RISK_MEMORY, "sprintf(buffer, \"%s\", name);", "sprintf(buffer, \"%02x\", byte);"},
    {RISK_MEMORY, "sscanf(name, \"%s\", buffer);", "sscanf(name, \"%63s %*s\", buffer);"},
    {RISK_SHELL, "char line[99] = \"\"; fgets(line, 99, stdin); system(line);",
     "const char *line = \"ls\"; system(line);"},
    {RISK_SHELL, "snprintf(buffer, 99, \"ls %s\", name); popen(buffer, \"r\");",
     "snprintf(buffer, 99, \"kill %d\", pid); popen(buffer, \"r\");"},
    {RISK_SQL,
     "snprintf(buffer, 99, \"SELECT a FROM %s\", name); sqlite3_exec(db, buffer, 0, 0, 0);",
     "sqlite3_exec(db, \"SELECT a FROM \" TABLE, 0, 0, 0);"},
    {RISK_TLS, "curl_easy_setopt(c, CURLOPT_SSL_VERIFYPEER, 0L);",
     "curl_easy_setopt(c, CURLOPT_SSL_VERIFYPEER, 1L);"},
    {RISK_TLS, "SSL_CTX_set_verify(c, SSL_VERIFY_NONE, 0);",
     "SSL_CTX_set_verify(c, SSL_VERIFY_PEER, 0);"},
    {RISK_CRYPTO, "nonce[i] = rand();", "dice[i] = rand();"},
    {RISK_FILE, "chmod(name, 0777);", "chmod(name, 0700);"},
    {RISK_FILE, "mktemp(buffer);", "mkstemp(buffer);"},
};

Test(risky_c, risky_code_is_found_and_its_twin_is_not)
{
    EXPECT_TWINS("a.c", "void f(char *name) { @@ }", c);
}
