"""The smallest changes that pass, need review and block, for tests about what happens next."""

POLICY = "lint: []\ntest: []\nrules:\n  risky/shell: block\n"
BASE = {".gate.yml": POLICY, "app.py": "def main():\n    pass\n"}

HARMLESS = {"notes.txt": "Nothing to see.\n"}
DOUBTFUL = {"calc.py": "def calc(text):\n    return eval(text)\n"}
BLOCKED = {"run.py": "import os\n\n\ndef run(name):\n    os.system('ls ' + name)\n"}


def base_with(policy):
    return BASE | {".gate.yml": POLICY + policy}
