"""One bug in a place that a whole Django site shares."""

import pytest
from support.calculators import MANAGE
from support.comments import comment_on
from support.machine import tool

pytestmark = pytest.mark.outside_tools

PAGES = ["home", "about", "stock", "prices"]
MODELS = """\
from django.db import models


class Product(models.Model):
    name = models.CharField(max_length=20)
"""
MIDDLEWARE = """\
from django.http import HttpResponseRedirect


def language(respond):
    def handle(request):
        request.language = request.GET.get("lang", "en")
        return respond(request)

    return handle
"""
VIEW = """
def {0}(request):
    return render(request, "page.html", {{"count": Product.objects.filter(name="{0}").first()}})
"""
PAGE_TESTS = """
    def test_{0}_opens(self):
        response = self.client.get("/{0}/")
        self.assertEqual(response.status_code, 200)

    def test_{0}_opens_with_a_product(self):
        Product.objects.create(name="{0}")
        response = self.client.get(reverse("{0}"))
        self.assertEqual(response.status_code, 200)
"""
TESTS = (
    "from django.test import TestCase\nfrom django.urls import reverse\n\n"
    "from shop.models import Product\n\n\nclass Pages(TestCase):"
)
SITE = {
    ".gate.yml": "lint: []\n",
    "manage.py": MANAGE,
    "settings.py": """
        SECRET_KEY = "x"
        ROOT_URLCONF = "urls"
        INSTALLED_APPS = ["shop"]
        MIDDLEWARE = ["shop.middleware.language"]
        DEFAULT_AUTO_FIELD = "django.db.models.AutoField"
        DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3"}}
        TEMPLATES = [
            {"BACKEND": "django.template.backends.django.DjangoTemplates", "APP_DIRS": True}
        ]
    """,
    "urls.py": "from django.urls import path\n\nfrom shop import views\n\nurlpatterns = [\n"
    + "".join(f'    path("{page}/", views.{page}, name="{page}"),\n' for page in PAGES)
    + "]\n",
    "shop/__init__.py": "",
    "shop/models.py": MODELS,
    "shop/middleware.py": MIDDLEWARE,
    "shop/views.py": "from django.shortcuts import render\n\nfrom shop.models import Product\n"
    + "".join(VIEW.format(page) for page in PAGES),
    "shop/templates/page.html": '{% extends "base.html" %}\n',
    "shop/templates/base.html": "<a href=\"{% url 'home' %}\">{{ count }}</a>\n",
    "shop/migrations/__init__.py": "",
    "shop/migrations/0001_initial.py": """
        from django.db import migrations, models

        class Migration(migrations.Migration):
            operations = [
                migrations.CreateModel(
                    "Product",
                    [
                        ("id", models.AutoField(primary_key=True)),
                        ("name", models.CharField(max_length=20)),
                    ],
                )
            ]
    """,
    "shop/tests/__init__.py": "",
    "shop/tests/test_front.py": TESTS + "".join(PAGE_TESTS.format(page) for page in PAGES[:2]),
    "shop/tests/test_back.py": TESTS + "".join(PAGE_TESTS.format(page) for page in PAGES[2:]),
}
BUGS = {
    "an error in middleware": (
        {"shop/middleware.py": MIDDLEWARE.replace('.get("lang", "en")', '["lang"]')},
        "all in `handle` at `shop/middleware.py:6`",
    ),
    "a redirect in middleware": (
        {"shop/middleware.py": MIDDLEWARE.replace("respond(request)", 'HttpResponseRedirect("/")')},
        "302 != 200",
    ),
    "a wrong link in the base template": (
        {"shop/templates/base.html": "{% url 'start' %}\n"},
        "Reverse for 'start' not found",
    ),
    "a renamed field": (
        {"shop/views.py": SITE["shop/views.py"].replace("filter(name", "filter(title")},
        "Cannot resolve keyword 'title'",
    ),
}


@pytest.mark.parametrize("bug", BUGS)
def test_it_is_one_item(repo, bug):
    tool("django-admin")
    head, words = BUGS[bug]
    repo.change(SITE, head)
    comment = comment_on(repo, "--only", "broad")
    assert comment.heading == "### ⛔ Blocked: 8 tests broken, with one cause", comment
    assert len(comment.items) == 1 and words in comment.unfolded, comment
    assert len(comment.unfolded.splitlines()) < 25, comment


def test_a_class_that_cannot_be_set_up_joins_the_tests_with_its_error(repo):
    tool("django-admin")
    set_up = "\n    @classmethod\n    def setUpTestData(cls):\n        Product.objects.create()\n"
    save = "\n    def save(self, **options):\n        return self.title\n"
    base = SITE | {"shop/tests/test_back.py": SITE["shop/tests/test_back.py"] + set_up}
    repo.change(base, {"shop/models.py": MODELS + save})
    assert comment_on(repo, "--only", "broad").titles == [
        "1. **2 tests pass on `main` and fail here, and 1 more like them**, "
        "all in `save` at `shop/models.py:8`"
    ]
