"""For each runner, a project that doubles a number, or squares it by mistake."""

import json
from pathlib import Path


def python(test):
    return {
        "source": ("calc.py", "def double(n):\n    return n * n\n"),
        "file": "tests/test_calc.py",
        "test": test,
        "others": {"tests/__init__.py": ""},
    }


def javascript(script, head, test, module="module.exports = "):
    return {
        "source": ("calc.js", module + "(n) => n * n;\n"),
        "file": "test/calc.test.js",
        "test": lambda cases: head + "".join(test.format(*case) for case in cases),
        "others": {"package.json": json.dumps({"scripts": {"test": script}})},
    }


REQUIRE = "const assert = require('assert');\nconst double = require('../calc');\n"
IT = "it('{}', () => {{\n  assert.equal(double({}), {});\n}});\n"
GO_TEST = '\nfunc Test_{}(t *testing.T) {{\n\tif Double({}) != {} {{\n\t\tt.Fatal("no")\n\t}}\n}}\n'
RUST_TEST = "    #[test]\n    fn {}() {{\n        assert_eq!(super::double({}), {});\n    }}\n"
C_MAIN = (
    "#include <stdlib.h>\nint twice(int);\n"
    "int main(int c, char **v) { return twice(atoi(v[1])) != atoi(v[2]); }\n"
)
MANAGE = """
    import os, sys
    from django.core.management import execute_from_command_line
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "settings")
    execute_from_command_line(sys.argv)
"""
SETTINGS = """
    SECRET_KEY = "x"
    INSTALLED_APPS = ["django.contrib.auth", "django.contrib.contenttypes"]
    DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3"}}
"""
RUBY_SOURCE = ("lib/calc.rb", "def twice(n)\n  n * n\nend\n")
RAKEFILE = (
    "require 'rake/testtask'\nRake::TestTask.new do |t|\n  t.pattern = 'test/*_test.rb'\nend\n"
)
RAILS = {
    "bin/rails": """
        #!/usr/bin/env ruby
        APP_PATH = File.expand_path('../config/application', __dir__)
        require 'pathname'
        require 'rails/commands'
    """,
    "config.ru": "",
    "config/application.rb": """
        require 'rails'
        require 'action_controller/railtie'
        require 'rails/test_unit/railtie'
        class Shop < Rails::Application
          config.eager_load = false
        end
    """,
    "config/environment.rb": "require_relative 'application'\nRails.application.initialize!\n",
}
PHPUNIT = """
    <phpunit bootstrap="src/calc.php">
      <testsuites><testsuite name="all"><directory>./tests</directory></testsuite></testsuites>
    </phpunit>
"""
# Debian keeps these in a repository of its own.
MAVEN_PLUGINS = "/usr/share/maven-repo/org/apache/maven/plugins"
MAVEN_CONFIG = "-Dmaven.repo.local=/usr/share/maven-repo\n"
PLUGINS = "".join(
    f"<plugin><artifactId>{found.parent.name}</artifactId><version>{found.name}</version></plugin>"
    for name in ("resources", "compiler", "surefire")
    for found in sorted(Path(MAVEN_PLUGINS, f"maven-{name}-plugin").glob("*.*.*"))[-1:]
)
POM = f"""
    <project>
      <modelVersion>4.0.0</modelVersion>
      <groupId>shop</groupId><artifactId>calc</artifactId><version>1</version>
      <properties>
        <maven.compiler.source>8</maven.compiler.source>
        <maven.compiler.target>8</maven.compiler.target>
      </properties>
      <dependencies><dependency>
        <groupId>junit</groupId><artifactId>junit</artifactId><version>4.x</version>
      </dependency></dependencies>
      <build><plugins>{PLUGINS}</plugins></build>
    </project>
"""
BUILD_GRADLE = """
    plugins { id 'java' }
    dependencies {
        testImplementation files('/usr/share/java/junit4.jar', '/usr/share/java/hamcrest.jar')
    }
    test { failFast = true }
"""


def each(head, test, tail=""):
    return lambda cases: head + "".join(test.format(*case) for case in cases) + tail


def ruby(library, parent):
    return {
        "source": RUBY_SOURCE,
        "file": "test/calc_test.rb",
        "test": each(
            f"require '{library}'\nrequire 'calc'\nclass CalcTest < {parent}\n",
            "  def test_{0}\n    assert_equal {2}, twice({1})\n  end\n",
            "end\n",
        ),
        "others": {"Rakefile": RAKEFILE},
        "runner": "rake",
    }


JAVA = {
    "source": (
        "src/main/java/shop/Calc.java",
        "package shop;\nclass Calc {\n  static int twice(int n) { return n * n; }\n}\n",
    ),
    "file": "src/test/java/shop/CalcTest.java",
    "test": each(
        "package shop;\nimport org.junit.Test;\npublic class CalcTest {\n",
        "  @Test public void {0}() {{\n"
        "    org.junit.Assert.assertEquals({2}, Calc.twice({1}));\n  }}\n",
        "}\n",
    ),
}

PROJECTS = {
    "pytest": python(
        lambda cases: (
            "from calc import double\n"
            + "".join("\ndef test_{}():\n    assert double({}) == {}\n".format(*c) for c in cases)
        )
    ),
    "unittest": python(
        lambda cases: (
            "import unittest\nfrom calc import double\nclass T(unittest.TestCase):\n"
            + "".join(
                "    def test_{}(self):\n        self.assertEqual(double({}), {})\n".format(*c)
                for c in cases
            )
        )
    ),
    "jest": javascript("jest", REQUIRE, IT),
    "mocha": javascript("NODE_ENV=test mocha --bail", REQUIRE, IT),
    "node": javascript("node --test", REQUIRE + "const { it } = require('node:test');\n", IT),
    "vitest": javascript(
        "vitest",
        "import assert from 'assert';\nimport { it } from 'vitest';\n"
        "import double from '../calc';\n",
        IT,
        module="export default ",
    ),
    "go": {
        "source": ("calc/calc.go", "package calc\n\nfunc Double(n int) int { return n * n }\n"),
        "file": "calc/calc_test.go",
        "test": lambda cases: (
            'package calc\n\nimport "testing"\n' + "".join(GO_TEST.format(*case) for case in cases)
        ),
        "others": {"go.mod": "module shop.example/m\n\ngo 1.19\n"},
    },
    "cargo": {
        "source": ("src/lib.rs", "pub fn double(n: i32) -> i32 { n * n }\n"),
        "file": "src/lib.rs",
        "test": lambda cases: (
            "\n#[cfg(test)]\nmod tests {\n"
            + "".join(RUST_TEST.format(*case) for case in cases)
            + "}\n"
        ),
        "others": {
            "Cargo.toml": '[package]\nname = "calc"\nversion = "0.1.0"\n[lib]\ndoctest = false\n'
        },
    },
    "ctest": {
        "source": ("calc.c", "int twice(int n) { return n * n; }\n"),
        "file": "CMakeLists.txt",
        "test": lambda cases: (
            "cmake_minimum_required(VERSION 3.21)\n"
            "set(CMAKE_C_COMPILER_FORCED ON)\nproject(calc C)\nenable_testing()\n"
            "add_executable(check calc.c tests/main.c)\n"
            + "".join("add_test(NAME {} COMMAND check {} {})\n".format(*case) for case in cases)
        ),
        "others": {"tests/main.c": C_MAIN},
    },
    "django": {
        "source": ("shop/calc.py", "def double(n):\n    return n * n\n"),
        "file": "shop/tests.py",
        "test": each(
            "from django.contrib.auth.models import Group\nfrom django.test import TestCase\n"
            "from .calc import double\nclass T(TestCase):\n",
            "    def test_{}(self):\n"
            "        self.assertEqual(Group.objects.create(id=double({})).id, {})\n",
        ),
        "others": {"manage.py": MANAGE, "settings.py": SETTINGS, "shop/__init__.py": ""},
    },
    "ava": javascript(
        "ava --fail-fast",
        "const test = require('ava');\nconst double = require('../calc');\n",
        "test('{}', (t) => {{\n  t.is(double({}), {});\n}});\n",
    ),
    "node-tap": javascript(
        "tap --bail",
        "const t = require('tap');\nconst double = require('../calc');\n",
        "t.test('{}', async (t) => {{\n  t.equal(double({}), {});\n}});\n",
    )
    | {"run": "npm test"},
    "minitest": ruby("minitest/autorun", "Minitest::Test"),
    "test-unit": ruby("test/unit", "Test::Unit::TestCase"),
    "rails": {
        "source": RUBY_SOURCE,
        "file": "test/calc_test.rb",
        "test": each(
            "require_relative '../config/environment'\nrequire 'rails/test_help'\nrequire 'calc'\n"
            "class CalcTest < ActiveSupport::TestCase\n  parallelize(workers: 2)\n",
            "  test 'doubles {0}' do\n    assert_equal {2}, twice({1})\n  end\n",
            "end\n",
        ),
        "others": RAILS,
    },
    "rspec": {
        "source": RUBY_SOURCE,
        "file": "spec/calc_spec.rb",
        "test": each(
            "require 'calc'\nRSpec.describe 'twice' do\n",
            "  it '{}' do\n    expect(twice({})).to eq({})\n  end\n",
            "end\n",
        ),
        "others": {".rspec": "--fail-fast\n", "Gemfile": "gem 'rspec'\n"},
    },
    "phpunit": {
        "source": ("src/calc.php", "<?php\nfunction twice($n) { return $n * $n; }\n"),
        "file": "tests/CalcTest.php",
        "test": each(
            "<?php\nnamespace Shop;\nclass CalcTest extends \\PHPUnit\\Framework\\TestCase {\n",
            "  function test_{0}() {{\n    $this->assertSame({2}, twice({1}));\n  }}\n",
            "}\n",
        ),
        "others": {"phpunit.xml.dist": PHPUNIT},
    },
    "bats": {
        "source": ("twice.sh", "n=$1\necho $((n * n))\n"),
        "file": "test/twice.bats",
        "test": each("", "@test '{}' {{\n  [ \"$(sh twice.sh {})\" = {} ]\n}}\n"),
        "others": {},
    },
    "meson": {
        "source": ("calc.c", "int twice(int n) { return n * n; }\n"),
        "file": "meson.build",
        "test": each(
            "project('calc', 'c')\ncheck = executable('check', 'calc.c', 'tests/main.c')\n",
            "test('{}', check, args: ['{}', '{}'], suite: 'unit')\n",
        ),
        "others": {"tests/main.c": C_MAIN},
    },
    "maven": JAVA
    | {"run": "mvn -o test", "others": {"pom.xml": POM, ".mvn/maven.config": MAVEN_CONFIG}},
    "gradle": JAVA
    | {
        "run": "gradle --offline --no-daemon test",
        "others": {"build.gradle": BUILD_GRADLE, "settings.gradle": ""},
    },
}
TWO, THREE = ("two", 2, 4), ("three", 3, 6)


def files(project, operator, *cases):
    path, source = project["source"]
    made = project["others"] | {path: source.replace(" * ", f" {operator} ")}
    made[project["file"]] = made.get(project["file"], "") + project["test"](cases)
    return made


def with_second_file(project, made):
    """Adds a copy of the test file, which is not named after the source."""
    folder, _, name = project["file"].rpartition("/")
    other = "test_more.py" if name == "tests.py" else name.replace("alc", "opy").replace("tw", "n")
    return made | {f"{folder}/{other}": made[project["file"]].replace("CalcTest", "CopyTest")}
