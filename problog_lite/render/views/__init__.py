"""The families whose answers do not yet show themselves."""

from problog_lite.questions.answer import Answer
from problog_lite.render.document import Line
from problog_lite.render.parts import part_text


def footnotes(answer: Answer) -> list[str]:
    lines = [b for b in answer.blocks() if isinstance(b, Line) and b.tone == "faint"]
    return ["".join(map(part_text, each.parts)) for each in lines if not each.indent]
