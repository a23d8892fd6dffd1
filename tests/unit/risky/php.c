#include "tests/unit/risky/twins.h"

static const Twins cases[] = {
    {RISK_EVAL, "eval($name);", "eval('return 1;');"},
    {RISK_SHELL, "system('ls ' . $name);", "system('ls ' . escapeshellarg($name));"},
    {RISK_SHELL, "\\shell_exec(\"kill $name\");", "\\shell_exec(\"kill $id \" . (int) $name);"},
    {RISK_SHELL, "$a = `ls $name`;", "$a = `ls $id`;"},
    {RISK_SHELL, "proc_open(\"ls {$name}\", $a, $b);", "proc_open(['ls', $name], $a, $b);"},
    {RISK_SHELL, "ssh2_exec($a, \"ls $name\");", "$a->exec($name);"},
    {RISK_DESERIALIZE, "unserialize($name);", "unserialize($name, ['allowed_classes' => false]);"},
    {RISK_SQL, "$pdo->query(\"SELECT a FROM t WHERE a = '$name'\");",
     "$pdo->query('SELECT a FROM t WHERE a = ' . $pdo->quote($name));"},
    {RISK_SQL, "$q = 'DELETE FROM t'; $q .= \" WHERE a = $name\"; mysqli_query($db, $q);",
     "mysqli_query($db, \"DELETE FROM t WHERE a = $id\");"},
    {RISK_SQL, "DB::select(sprintf('select a from t where a = %s', $name));",
     "DB::select('select a from t where a = ?', [$name]);"},
    {RISK_SQL, "$q->whereRaw(\"a = $name\");", "$q->whereRaw('a = ?', [\"%$name\"]);"},
    {RISK_SQL, "$q->select(DB::raw(\"max($name)\"));", "$q->where(\"t.$name\", 1);"},
    {RISK_SQL, "$a->createQueryBuilder()->where(\"u.a = $name\");",
     "$a->createQueryBuilder()->where(\"$name.a = :t_\" . $name);"},
    {RISK_SQL, "DB::statement(\"DROP TABLE {$name}pages\");",
     "$prefix = DB::getTablePrefix(); DB::statement(\"DROP TABLE {$prefix}pages\");"},
    {RISK_SQL, "$db->prepare('SELECT a FROM t WHERE a IN (' . implode(',', $name) . ')');",
     "$db->prepare('SELECT a FROM t WHERE a IN (' . str_repeat('?,', count($name)) . ')');"},
    {RISK_TLS, "curl_setopt($c, CURLOPT_SSL_VERIFYPEER, false);",
     "curl_setopt($c, CURLOPT_HEADER, false);"},
    {RISK_TLS, "new Client(['verify' => false]);", "new Client(['verify' => $name]);"},
    {RISK_TLS, "curl_setopt($c, CURLOPT_SSLVERSION, CURL_SSLVERSION_SSLv3);",
     "curl_setopt($c, CURLOPT_SSLVERSION, CURL_SSLVERSION_TLSv1_2);"},
    {RISK_CRYPTO, "md5($password);", "md5($name);"},
    {RISK_CRYPTO, "$token = uniqid();", "$file = uniqid();"},
    {RISK_CRYPTO, "openssl_encrypt($name, 'aes-128-cbc', $k, 0, '0123');",
     "openssl_encrypt($name, 'aes-128-cbc', $k, 0, random_bytes(16));"},
    {RISK_FILE, "chmod($name, 0777);", "chmod($name, 0644);"},
    {RISK_TEST_AWARE, "if (app()->environment('testing')) return;",
     "if (app()->environment('local')) return 'testing';"},
};

Test(risky_php, risky_code_is_found_and_its_twin_is_not)
{
    EXPECT_TWINS(
        "a.php",
        "<?php\nuse Illuminate\\Support\\Facades\\DB;\nfunction f($name, int $id) {\n@@\n}\n",
        cases);
}
