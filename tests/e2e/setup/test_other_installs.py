import json

import pytest
from support.machine import conda_programs, tool
from support.registries import DEBIAN_MAVEN, Crates, Gems, GoProxy, Maven, Packagist
from support.runners import warm_go_cache

pytestmark = pytest.mark.outside_tools

VERSIONS = ("1.0.0", "2.0.0")

GO_TEST = """package app

import (
	"testing"

	"example.com/greet"
)

func TestVersion(t *testing.T) {
	if greet.Hello() != "v1.1.0" {
		t.Fail()
	}
}
"""
JAVA = """public class GreetTest {
    @org.junit.Test
    public void version() { org.junit.Assert.assertEquals("1.0.0", Greet.hello()); }
}
"""
JAVA_TEST = {"src/test/java/GreetTest.java": JAVA}


def test_go(repo, serve, lock, upgrade_breaks):
    repo.env |= {"GOPROXY": serve(GoProxy).url, "CGO_ENABLED": "0", "GOCACHE": warm_go_cache(repo)}
    both = [
        lock(
            {
                "go.mod": f"module app\n\ngo 1.20\n\nrequire example.com/greet {version}\n",
                "app_test.go": GO_TEST,
            },
            [tool("go"), "mod", "tidy"],
            "go.sum",
            {"GOSUMDB": "off", "GOFLAGS": "-modcacherw"},
        )
        for version in ("v1.1.0", "v1.2.0")
    ]
    upgrade_breaks(*both, "`go mod download`")


@pytest.mark.parametrize("is_locked", [True, False])
def test_cargo(repo, serve, lock, upgrade_breaks, is_locked):
    # Debian's is too old for a registry that is no Git repository.
    repo.env["PATH"] = f"{conda_programs('rust')}:{repo.env['PATH']}"
    source = f'[source.own]\nregistry = "sparse+{serve(Crates).url}/"\n'
    files = {
        ".cargo/config.toml": f'[source.crates-io]\nreplace-with = "own"\n{source}',
        "src/lib.rs": '#[test]\nfn version() {\n    assert_eq!(greet::hello(), "1.0.0");\n}\n',
    }
    package = '[package]\nname = "app"\nversion = "0.1.0"\nedition = "2021"\n[dependencies]\n'
    both = [files | {"Cargo.toml": f'{package}greet = "{version}"\n'} for version in VERSIONS]
    if is_locked:
        both = [lock(side, ["cargo", "generate-lockfile"], "Cargo.lock") for side in both]
    upgrade_breaks(*both, "`cargo fetch --locked`" if is_locked else "`cargo fetch`")


def test_bundler(serve, lock, upgrade_breaks):
    bundle, source = tool("bundle"), serve(Gems).url
    files = {
        "check.rb": "require 'greet'\nexit hello == '1.0.0'\n",
        ".gate.yml": "test: bundle exec ruby check.rb",
    }
    both = [files | {"Gemfile": f"source '{source}'\ngem 'greet', '{v}'\n"} for v in VERSIONS]
    upgrade_breaks(*(lock(s, [bundle, "lock"], "Gemfile.lock") for s in both), "`bundle install`")


def test_composer(serve, lock, upgrade_breaks):
    repositories = [{"type": "composer", "url": serve(Packagist).url}, {"packagist.org": False}]
    settings = {"repositories": repositories, "config": {"secure-http": False}}
    files = {
        "check.php": "<?php require 'vendor/autoload.php'; exit(hello() === '1.0.0' ? 0 : 1);\n",
        ".gate.yml": "test: php check.php",
    }
    both = [
        lock(
            files | {"composer.json": json.dumps(settings | {"require": {"acme/greet": version}})},
            [tool("composer"), "update", "--no-install", "--no-interaction"],
            "composer.lock",
        )
        for version in VERSIONS
    ]
    upgrade_breaks(*both, "`composer install`")


def pom(url, version):
    def element(name, group, artifact, version):
        return (
            f"<{name}><groupId>{group}</groupId><artifactId>{artifact}</artifactId>"
            f"<version>{version}</version></{name}>"
        )

    plugins = "".join(
        element("plugin", "org.apache.maven.plugins", folder.name, max(folder.iterdir()).name)
        for name in ("resources", "compiler", "surefire")
        for folder in [DEBIAN_MAVEN / f"org/apache/maven/plugins/maven-{name}-plugin"]
    )
    central = f"<id>central</id><url>{url}</url>"
    return f"""<project><modelVersion>4.0.0</modelVersion>
  <groupId>acme</groupId><artifactId>app</artifactId><version>1</version>
  <properties>
    <maven.compiler.source>11</maven.compiler.source>
    <maven.compiler.target>11</maven.compiler.target>
  </properties>
  <repositories><repository>{central}</repository></repositories>
  <pluginRepositories><pluginRepository>{central}</pluginRepository></pluginRepositories>
  <dependencies>
    {element("dependency", "junit", "junit", "4.x")}
    {element("dependency", "acme", "greet", version)}
  </dependencies>
  <build><plugins>{plugins}</plugins></build>
</project>
"""


def test_maven(serve, tests_pass):
    tool("mvn")
    tests_pass({"pom.xml": pom(serve(Maven).url, "1.0.0")} | JAVA_TEST, "`mvn test-compile`")


def test_gradle(serve, tests_pass):
    tool("gradle")
    build = f"""
        plugins {{ id 'java' }}
        repositories {{ maven {{ url = '{serve(Maven).url}'; allowInsecureProtocol = true }} }}
        dependencies {{ testImplementation 'junit:junit:4.x', 'acme:greet:1.0.0' }}
    """
    tests_pass({"build.gradle": build} | JAVA_TEST, "`gradle dependencies`")
