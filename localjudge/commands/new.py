"""Create solutions/NAME.py and testdata/NAME/. Never overwrites."""

import os

from localjudge import find
from localjudge.commands.options import Arguments, Parser
from localjudge.errors import JudgeError
from localjudge.find import saving, scaffold
from localjudge.find.archive import Archive
from localjudge.report import added
from localjudge.settings import Settings


def parser() -> Parser:
    parser = Parser("new", __doc__, "[FOLDER/]NAME...")
    add = parser.add_argument
    add("names", metavar="NAME", nargs="+", help="letters, digits, _ and -, after any folders")
    add("--language", metavar="NAME", help="such as cpp; default: the template's, or python")
    add("--template", metavar="FILE", type=os.path.abspath, help="the file to start from")
    return parser


def main(arguments: Arguments, home: str | None) -> int:
    archive = Archive(find.choose_root([], home, creating=True))
    names = [name.replace(os.sep, "/") for name in arguments.names]
    keys, drafts = Settings(time_limit=0, memory_limit=0, template=arguments.template), []
    for index, name in enumerate(names):
        if objection := scaffold.objection(archive, name, names[:index]):
            raise JudgeError(objection)
        titled = keys._replace(title=name.rpartition("/")[2])
        drafts.append(scaffold.draft(archive, name, titled, [], arguments.language))
    saving.write_new({path: data for draft in drafts for path, data in draft.files.items()})
    for draft in drafts:
        added.created(draft, has_samples=False)
    return 0
