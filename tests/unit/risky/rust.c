#include "tests/unit/risky/twins.h"

static const Twins cases[] = {
    {RISK_SHELL, "Command::new(\"sh\").arg(\"-c\").arg(format!(\"ls {name}\"));",
     "Command::new(\"sh\").arg(\"-c\").arg(\"ls $0\").arg(name);"},
    {RISK_SHELL, "Command::new(\"cmd\").args([\"/C\", name]);",
     "Command::new(\"git\").args([\"-c\", name]);"},
    {RISK_SQL, "sqlx::query(&format!(\"SELECT a FROM t WHERE a = '{}'\", name));",
     "sqlx::query(\"SELECT a FROM t WHERE a = $1\").bind(name);"},
    {RISK_SQL, "let q = format!(\"DELETE FROM t WHERE a = {name}\"); db.execute(&q, []);",
     "let q = format!(\"DELETE FROM t WHERE a = {id}\"); db.execute(&q, []);"},
    {RISK_SQL, "diesel::dsl::sql::<Bool>(&format!(\"a = {name}\"));",
     "diesel::dsl::sql::<Bool>(\"a = \").bind(name);"},
    {RISK_TLS, "b.danger_accept_invalid_certs(true);",
     "b.danger_accept_invalid_certs(options.insecure);"},
    {RISK_TLS, "b.min_protocol_version(Some(Protocol::Tlsv10));",
     "b.min_protocol_version(Some(Protocol::Tlsv12));"},
    {RISK_TLS, "}\nfn verify_server_cert() -> R { Ok(ServerCertVerified::assertion())",
     "}\nfn verify_server_cert() -> R { check()?; Ok(ServerCertVerified::assertion())"},
    {RISK_CRYPTO, "md5::compute(password);", "md5::compute(name);"},
    {RISK_CRYPTO, "Nonce::from_slice(b\"unique nonce\");",
     "let mut n = [0u8; 12]; rng.fill(&mut n); Nonce::from_slice(&n);"},
    {RISK_FILE, "Permissions::from_mode(0o777);", "Permissions::from_mode(0o755);"},
    {RISK_FILE, "}\n#[cfg(unix)]\nfn g() { File::create(\"/tmp/a\");",
     "}\n#[cfg(test)]\n#[inline]\nfn g() { File::create(\"/tmp/a\");"},
    {RISK_TEST_AWARE, "if cfg!(test) { return; }", "if cfg!(unix) { return; } // cfg!(test)"},
    {RISK_TEST_AWARE, "}\nfn eq(&self, b: &A) -> bool { true",
     "}\nfn eq(&self, b: &A) -> bool { b.on == true"},
};

Test(risky_rust, risky_code_is_found_and_its_twin_is_not)
{
    EXPECT_TWINS("a.rs", "use std::process::Command;\nfn f(name: &str, id: u32) {\n@@\n}\n", cases);
}
