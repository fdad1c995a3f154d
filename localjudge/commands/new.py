"""Create solutions/NAME.py and testdata/NAME/. Never overwrites."""

from localjudge import find, scaffold
from localjudge.commands.options import Arguments, Parser
from localjudge.errors import JudgeError
from localjudge.report import added
from localjudge.settings import Settings


def parser() -> Parser:
    parser = Parser("new", __doc__)
    parser.add_argument("name", metavar="NAME", help="letters, digits, _ and -")
    return parser


def main(arguments: Arguments, home: str | None) -> int:
    root, name = find.choose_root(None, home, creating=True), arguments.name
    if objection := scaffold.objection(root, name):
        raise JudgeError(objection)
    added.created(*scaffold.create(root, name, Settings(title=name), []), has_samples=False)
    return 0
