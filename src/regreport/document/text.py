"""What an outline knows as `text`: the paragraphs, the worked steps, the questions and the listings."""

from collections.abc import Sequence
from functools import cached_property

from regreport import listings
from regreport.classroom.answers import Asked
from regreport.classroom.questions import Examiner
from regreport.classroom.steps import Steps
from regreport.listings import command as commands
from regreport.wording.paragraphs import Paragraphs


class DocumentText(Paragraphs):
    @cached_property
    def command(self) -> str:
        return commands.command_line(self._file_name, commands.arguments_of(commands.pasteable_options(self._study)))

    @cached_property
    def remedy_command(self) -> str:
        arguments = commands.remedy_arguments(self._study)
        return commands.command_line(self._file_name, arguments) if arguments else ""

    @cached_property
    def r_code(self) -> str:
        return listings.r_code(self._study)

    @cached_property
    def python_code(self) -> str:
        return listings.python_code(self._study)

    @cached_property
    def code_source(self) -> str:
        return self._words.say.data.code_source(
            listings.reads_augmented(self._study), listings.augmented_name(self._study)
        )

    @cached_property
    def steps(self) -> Steps:

        return Steps(self._words)

    def questions(self, names: Sequence[str] = ()) -> list[Asked]:
        """Those that suit the model: all of them, or these in this order."""
        return self._examiner.ask(names)

    @cached_property
    def _examiner(self) -> Examiner:

        return Examiner(self._words, self, self.steps)

    @property
    def _file_name(self) -> str:
        return self._study.table.source.name or "data.csv"
